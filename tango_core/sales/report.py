"""Sales for any period, filtered, grouped and compared."""

from collections.abc import Iterator

from tango_core.domain.errors import BadRequest
from tango_core.domain.money import percent_change
from tango_core.domain.paging import PageFields
from tango_core.sales.breakdown import Breakdown, report_figures, report_sums
from tango_core.sales.caveats import coverage_notes, figure_notes
from tango_core.sales.comparing import Compared, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.figures import Totals, group_of, has_prices
from tango_core.sales.filters import Filtered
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

    def notes() -> Iterator[str]:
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
        comparison=query.compare
        and against
        and _comparison(snapshot, query.compare, filtered, against, totals),
        rows=rows,
    )


def _comparison(
    snapshot: Snapshot, basis: Basis, filtered: Filtered, against: Compared, totals: Totals
) -> Comparison:
    earlier = group_of(report_sums(snapshot, filtered.during(against.earlier)), 0)
    now, before = report_figures(snapshot, totals), report_figures(snapshot, earlier)
    fair = comparable(snapshot, against.elapsed, against.earlier)
    changes = {
        name: percent_change(getattr(now, name), getattr(before, name)) if fair else None
        for name in Changes.model_fields
    }
    priced = has_prices(totals) and has_prices(earlier)
    return Comparison(
        basis=basis,
        period=covered(snapshot, against.earlier),
        totals=before,
        change=snapshot.money(totals["net"] - earlier["net"]) if fair and priced else None,
        change_percent=Changes(**changes),
    )
