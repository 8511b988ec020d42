"""Sales for any period, filtered, grouped and compared."""

from collections.abc import Iterator

from tango_core.domain.errors import BadRequest
from tango_core.domain.money import percent_change
from tango_core.domain.paging import PageFields
from tango_core.domain.periods import Period
from tango_core.sales.breakdown import Breakdown, report_figures, report_sums
from tango_core.sales.caveats import coverage_notes, figure_notes
from tango_core.sales.comparing import Compared, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.figures import Totals, group_of, has_prices
from tango_core.sales.filters import Filtered
from tango_core.sales.likeness import LikeForLike, cut_alike
from tango_core.sales.margins import margin_notes
from tango_core.sales.models.report import Basis, Changes, Comparison, SalesReport, SalesReportQuery, SalesRow
from tango_core.store.snapshot import Snapshot


def sales_report(snapshot: Snapshot, query: SalesReportQuery) -> SalesReport:
    if query.group_by is None and (query.sort_by or query.order or query.cursor):
        raise BadRequest("Without `group_by` there are no rows to sort or page. Add it.")
    asked, filtered = asked_period(snapshot, query), Filtered(snapshot, query)
    against = compared(snapshot, asked, query.compare) if query.compare else None
    rows: list[SalesRow] = []
    paging, sort_by, row_notes = PageFields(count=0, total_matches=0, next_cursor=None), None, []
    if query.group_by:
        breakdown = Breakdown(snapshot, query, filtered, asked.period, against)
        rows, paging = breakdown.page()
        totals, sort_by, row_notes = breakdown.totals(), breakdown.sort_by, breakdown.notes
    else:
        totals = group_of(report_sums(snapshot, filtered.during(asked.period)), 0)

    comparison: Comparison | None = None
    change_notes: list[str] = []
    if query.compare and against:
        comparison, change_notes = _comparison(
            snapshot, query.compare, filtered, asked.period, against, totals
        )

    def notes() -> Iterator[str]:
        yield from change_notes
        yield from coverage_notes(snapshot, asked.period)
        if against:
            yield from comparison_notes(snapshot, asked.period, against.elapsed, against.earlier)
        yield from figure_notes(snapshot, totals)
        yield from margin_notes(snapshot, totals)

    return SalesReport(
        **snapshot.header(filtered.notes, notes(), row_notes),
        **paging,
        period=covered(snapshot, asked.period),
        filters=filtered.echo,
        group_by=query.group_by,
        sort_by=sort_by,
        totals=report_figures(snapshot, totals),
        comparison=comparison,
        rows=rows,
    )


def _comparison(
    snapshot: Snapshot, basis: Basis, filtered: Filtered, period: Period, against: Compared, totals: Totals
) -> tuple[Comparison, list[str]]:
    """With the notes on its change."""
    then = cut_alike(snapshot, period, filtered.during(against.earlier))
    earlier = group_of(report_sums(snapshot, then), 0)
    like = LikeForLike(snapshot, filtered.during(period), then)
    now, before = totals, earlier
    if like.on != "net_sales":
        now, before = (group_of(report_sums(snapshot, side), 0) for side in like.sides)
    fair = comparable(snapshot, against.elapsed, against.earlier)
    figures = [report_figures(snapshot, side) for side in (now, before)]
    changes = {
        name: percent_change(*(getattr(side, name) for side in figures)) if fair else None
        for name in Changes.model_fields
    }
    is_known = fair and has_prices(now) and has_prices(before)
    comparison = Comparison(
        basis=basis,
        period=covered(snapshot, against.earlier),
        totals=report_figures(snapshot, earlier),
        measured_on=like.on,
        change=snapshot.money(now["net"] - before["net"]) if is_known else None,
        change_percent=Changes(**changes),
    )
    return comparison, list(like.notes(now["net"], before["net"])) if is_known else []
