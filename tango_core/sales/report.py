"""Sales for any period, filtered, grouped and compared."""

from collections.abc import Iterator

from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import DIMENSIONS, MEASURES, Totals
from tango_core.domain.money import percent_change
from tango_core.domain.pages import PageFields
from tango_core.domain.periods import Period
from tango_core.sales.breakdown import Breakdown, shown
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, figure_notes
from tango_core.sales.filters import NO_MARKDOWNS, Filtered, check_known
from tango_core.sales.likeness import LikeForLike, cut_alike
from tango_core.sales.models.report import (
    ALWAYS_COMPARED,
    Changes,
    Comparison,
    Figures,
    SalesReport,
    SalesReportQuery,
    SalesRow,
)
from tango_core.sales.periods import Compared, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.query import totals_of
from tango_core.store.snapshot import Snapshot


def sales_report(snapshot: Snapshot, query: SalesReportQuery) -> SalesReport:
    _check(snapshot, query)
    asked, filtered = asked_period(snapshot, query), Filtered(snapshot, query.where or (), query)
    against = compared(snapshot, asked, query.compare) if query.compare else None
    for_totals = [*FOR_NOTES, *(ALWAYS_COMPARED if against else ())]
    if any(MEASURES[name].shown == "known" for name in query.shown_measures):
        for_totals += ["has_margin", "cost_coverage_percent"]
    rows: list[SalesRow] = []
    row_notes: list[str] = []
    paging, sort_by = PageFields(count=0, total_matches=0, next_cursor=None), None
    if query.group_by:
        breakdown = Breakdown(snapshot, query, filtered, asked.period, against, for_totals)
        rows, paging = breakdown.page()
        totals, sort_by, row_notes = breakdown.totals, breakdown.sort_by, breakdown.notes
    else:
        totals = totals_of(snapshot, filtered.during(asked.period), [*query.shown_measures, *for_totals])
    comparison, change_notes = (
        _comparison(snapshot, query, filtered, asked.period, against, totals) if against else (None, [])
    )

    def notes() -> Iterator[str]:
        yield from change_notes
        yield from coverage_notes(snapshot, asked.period)
        if against:
            yield from comparison_notes(snapshot, asked.period, against.elapsed, against.earlier)
        yield from figure_notes(snapshot, totals)
        yield from _measure_notes(snapshot, query, totals)

    return SalesReport(
        **snapshot.header(filtered.notes, notes(), row_notes),
        **paging,
        period=covered(snapshot, asked.period),
        filters=filtered.echo,
        where=query.where,
        group_by=query.group_by,
        then_by=query.then_by,
        sort_by=sort_by,
        totals=Figures(**shown(totals, query.shown_measures)),
        comparison=comparison,
        rows=rows,
    )


def _check(snapshot: Snapshot, query: SalesReportQuery) -> None:
    tested = [each.field for each in query.where or ()]
    if query.group_by is None and (query.sort_by or query.order or query.cursor or query.then_by):
        raise BadRequest(
            f"Without {argument('group_by')} there are no rows to sort, page or group again. Add it."
        )
    if query.group_by is None and (measure := next((name for name in tested if name in MEASURES), None)):
        raise BadRequest(f"A condition on {measure} chooses rows, so it needs {argument('group_by')}.")
    if query.then_by and query.then_by == query.group_by:
        raise BadRequest(f"{argument('then_by')} must differ from {argument('group_by')}.")

    def periods(*names: str | None) -> int:
        return sum(name in DIMENSIONS and DIMENSIONS[name].of == "period" for name in filter(None, names))

    if query.compare and (periods(*tested) or periods(query.group_by, query.then_by) > 1):
        raise BadRequest(
            f"With {argument('compare')}, give the days as {argument('from')} and {argument('to')}, and "
            "group by one period at most."
        )
    if query.sort_by in MEASURES:
        check_known(snapshot, query.sort_by)
    if query.sort_by == "change" and not query.compare:
        raise BadRequest(f"Sorting by change needs {argument('compare')}.")
    groupings = [DIMENSIONS[name] for name in (query.group_by, query.then_by) if name]
    if query.sort_by == "date" and not any(each.is_time for each in groupings):
        raise BadRequest(f"Sorting by date needs {argument('group_by')} day, week, month or year.")


def _measure_notes(snapshot: Snapshot, query: SalesReportQuery, totals: Totals) -> Iterator[str]:
    measures = query.shown_measures
    if any(MEASURES[name].shown == "known" for name in measures):
        if totals["has_margin"]:
            yield "Margin uses each product's current cost and leaves out shipping and fees."
        elif query.measures:
            yield "Cost and margin are unknown here, so they are left out. Import costs first."
        if (known := totals.shown("cost_coverage_percent")) is not None:
            yield f"Cost is missing for {100 - known:.1f}% of the units sold. Margin covers only the rest."
    if "markdowns" in measures and not totals["shop_has_compare_at"]:
        yield NO_MARKDOWNS


def _comparison(
    snapshot: Snapshot,
    query: SalesReportQuery,
    filtered: Filtered,
    period: Period,
    against: Compared,
    totals: Totals,
) -> tuple[Comparison, list[str]]:
    """With the notes on its change."""
    assert query.compare
    measures = [*query.shown_measures, *ALWAYS_COMPARED]
    then = cut_alike(snapshot, period, filtered.during(against.earlier))
    earlier = totals_of(snapshot, then, measures)
    like = LikeForLike(snapshot, filtered.during(period), then)
    now, before = totals, earlier
    if like.on != "net_sales":
        now, before = (totals_of(snapshot, side, measures) for side in like.sides)
    fair = comparable(snapshot, against.elapsed, against.earlier)
    changes = {
        name: percent_change(now.shown(name), before.shown(name)) if fair else None
        for name in (*ALWAYS_COMPARED, *(query.measures or ()))
        if name in Changes.model_fields
    }
    is_known = fair and now["has_prices"] and before["has_prices"]
    comparison = Comparison(
        basis=query.compare,
        period=covered(snapshot, against.earlier),
        totals=Figures(**shown(earlier, query.shown_measures)),
        measured_on=like.on,
        change=snapshot.money(now["net_sales"] - before["net_sales"]) if is_known else None,
        change_percent=Changes(**changes),
    )
    return comparison, list(like.notes(now["net_sales"], before["net_sales"])) if is_known else []
