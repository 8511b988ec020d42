"""Sales for any period, filtered, grouped and compared."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tango_core.domain.advice import PROFIT_REPORT, argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import DIMENSIONS, MEASURES, Totals
from tango_core.domain.money import percent_change
from tango_core.domain.pages import PageFields
from tango_core.domain.periods import Period
from tango_core.sales.breakdown import Breakdown
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, figure_notes
from tango_core.sales.filters import NO_MARKDOWNS, Filtered, check_known
from tango_core.sales.form import Form
from tango_core.sales.likeness import LikeForLike, as_compared, cut_alike
from tango_core.sales.models.report import SalesReport, SalesReportQuery
from tango_core.sales.periods import Compared, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.query import totals_of
from tango_core.store.snapshot import Snapshot


def sales_report(snapshot: Snapshot, query: SalesReportQuery) -> SalesReport:
    has_margin = any(MEASURES[name].shown == "known" for name in query.shown_measures)
    report = Tabulated(snapshot, query, Form(), ["has_margin", "cost_coverage_percent"] * has_margin)
    reply = SalesReport(**report.fields(last=_measure_notes(snapshot, query, report.totals)))
    # A margin on part of the units never stands without that part.
    if has_margin and (known := report.totals.shown("cost_coverage_percent")) is not None:
        reply.totals = reply.totals.model_copy(update={"cost_coverage_percent": known})
    return reply


class Tabulated:
    """A report's totals, rows and comparison."""

    def __init__(self, snapshot: Snapshot, query: SalesReportQuery, form: Form, more: Sequence[str]) -> None:
        """`totals` has `more` measures than are shown."""
        _check(snapshot, query)
        self._snapshot, self._query, self._form = snapshot, query, form
        asked, self._filtered = asked_period(snapshot, query), Filtered(snapshot, query.where or (), query)
        self._against = against = compared(snapshot, asked, query.compare) if query.compare else None
        self._period, self.selection = asked.period, self._filtered.during(asked.period)
        for_rows, for_totals = [*form.needed, *(form.compared if against else ())], [*FOR_NOTES, *more]
        self._breakdown = None
        if query.group_by:
            self._breakdown = Breakdown(
                snapshot, query, form, self._filtered, asked.period, against, for_rows, for_totals
            )
            self.totals = self._breakdown.totals
        else:
            self.totals = totals_of(snapshot, self.selection, [*query.shown_measures, *for_rows, *for_totals])

    def fields(self, first: Iterable[str] = (), last: Iterable[str] = ()) -> dict[str, Any]:
        """Of the reply, with more notes before and after the usual ones."""
        snapshot, query, period, against, breakdown = (
            self._snapshot,
            self._query,
            self._period,
            self._against,
            self._breakdown,
        )
        rows, paging = (
            breakdown.page() if breakdown else ([], PageFields(count=0, total_matches=0, next_cursor=None))
        )
        comparison, change_notes = self._comparison(against) if against else (None, [])
        header = snapshot.header(
            self._filtered.notes,
            first,
            change_notes,
            coverage_notes(snapshot, period),
            comparison_notes(snapshot, period, against.elapsed, against.earlier) if against else [],
            figure_notes(snapshot, self.totals),
            last,
            breakdown.notes if breakdown else [],
        )
        return {
            **header,
            **paging,
            **{name: getattr(query, name) for name in ("where", "group_by", "then_by")},
            "period": covered(snapshot, period),
            "filters": self._filtered.echo,
            "sort_by": breakdown and breakdown.sort_by,
            "totals": self._figures(self.totals, period),
            "comparison": comparison,
            "rows": rows,
        }

    def _figures(self, totals: Totals, days: Period) -> Any:
        return self._form.figures(**self._form.shown(totals, self._query.shown_measures, days))

    def _comparison(self, against: Compared) -> tuple[Any, list[str]]:
        """With the notes on its change."""
        snapshot, query, form = self._snapshot, self._query, self._form
        measures = [*query.shown_measures, *form.compared, *form.needed]
        then = cut_alike(snapshot, self._period, self._filtered.during(against.earlier))
        selection = as_compared(snapshot, self.selection, against.elapsed)
        earlier, like = totals_of(snapshot, then, measures), LikeForLike(snapshot, selection, then)
        now, before = self.totals, earlier
        if like.sides[0] is not self.selection:
            now, before = (totals_of(snapshot, side, measures) for side in like.sides)
        fair = comparable(snapshot, against.elapsed, against.earlier)
        names = [
            name for name in (*form.compared, *(query.measures or ())) if MEASURES[name].type != "percent"
        ]
        shown = form.shown(now, names, self._period), form.shown(before, names, against.earlier)
        is_known = fair and None not in (each[form.headline] for each in shown)
        sides = int(now[form.headline]), int(before[form.headline])
        comparison = form.comparison(
            basis=query.compare,
            period=covered(snapshot, against.earlier),
            totals=self._figures(earlier, against.earlier),
            measured_on=like.on,
            change=snapshot.money(sides[0] - sides[1]) if is_known else None,
            change_percent=form.changes(
                **{name: percent_change(shown[0][name], shown[1][name]) if fair else None for name in names}
            ),
        )
        return comparison, list(like.notes(*sides, form.headline == "net_sales")) if is_known else []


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
            by_rule = " A rule estimates any missing cost." * snapshot.extent.estimates_costs
            yield f"Margin is before postage, fees and ads, which {PROFIT_REPORT} takes off.{by_rule}"
        elif query.measures:
            yield "Cost and margin are unknown here, so they are left out. Import costs first."
        if (known := totals.shown("cost_coverage_percent")) is not None:
            yield f"Cost is missing for {100 - known:.1f}% of the units sold. Margin covers only the rest."
    if "markdowns" in measures and not totals["shop_has_compare_at"]:
        yield NO_MARKDOWNS
