"""Profit for any period, filtered, grouped and compared as sales are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tango_core.domain.cost_rules import COST_LINES
from tango_core.domain.fields import MEASURES, PROFIT_LINES, Totals
from tango_core.domain.periods import Period
from tango_core.domain.quantities import MILLIONTHS
from tango_core.profit.gaps import FOR_GAPS, Gaps, Months
from tango_core.profit.models import (
    EarlierProfit,
    ProfitChanges,
    ProfitComparison,
    ProfitFigures,
    ProfitQuery,
    ProfitReport,
    ProfitRow,
)
from tango_core.profit.overheads import days_near_sales, with_overheads
from tango_core.sales.caveats import coverage
from tango_core.sales.form import Form
from tango_core.sales.periods import asked_period
from tango_core.sales.query import Selection, Sums
from tango_core.sales.report import Tabulated
from tango_core.store.snapshot import Snapshot


class Profit(Form):
    figures, row, earlier = ProfitFigures, ProfitRow, EarlierProfit
    comparison, changes = ProfitComparison, ProfitChanges
    headline, ranked_by, compared = "net_profit", "contribution", PROFIT_LINES
    room = 2_000
    needed = (
        "net_sales",
        "stray_costs",
        "has_profit",
        "known_cost",
        "sales_with_fees",
        "sales_with_shipping_cost",
    )

    def __init__(self, snapshot: Snapshot, period: Period) -> None:
        self.snapshot, self._stored = with_overheads(snapshot, period)
        self.months = Months(self.snapshot, self._stored)
        self._has_sales = coverage(snapshot, period) != "none"
        self._near = days_near_sales(snapshot)

    def gaps(self, selection: Selection, totals: Totals) -> Gaps:
        return Gaps(self.snapshot, self._stored, self.months, selection, totals)

    def shown(self, totals: Totals, measures: Sequence[str], days: Period) -> dict[str, Any]:
        """A cost of zero is shown only where something says so."""
        figures = super().shown(totals, measures, days)
        if "cost_of_goods" in figures and totals["has_profit"]:
            figures["cost_of_goods"] = self.snapshot.money(totals["known_cost"])
        for category, line in COST_LINES.items():
            if figures.get(line) == 0 and not self._is_known(category, totals, days):
                figures[line] = None
        # Costs from months whose sales are unknown would pass for a loss.
        lacks_sales = not self._has_sales or days.end <= self._near.start or days.start >= self._near.end
        if lacks_sales or totals["stray_costs"]:
            unknown = {name for name in figures if MEASURES[name].needs == "has_profit"}
            figures |= dict.fromkeys(unknown if lacks_sales else unknown - {"gross_profit"})
        return figures

    def settled(self, rows: Sums) -> Sums:
        """With each row's cost of goods in whole minor units that add up to the total's."""
        whole = rows["whole_cost"]
        if rows["cost_millionths"].any():
            exact = whole + rows["cost_millionths"] / MILLIONTHS
            whole = np.rint(exact).astype(np.int64)
            if over := int(rows.total()["known_cost"] - whole.sum()):
                whole[np.argsort((whole - exact) * over, kind="stable")[: abs(over)]] += np.sign(over)
        rounded = {"whole_cost": whole, "cost_millionths": np.zeros_like(whole)}
        settled = Sums(rows.stored | rounded, rows.constants, rows.cells)
        settled["known_cost"] = whole
        return settled

    def _is_known(self, category: str, totals: Totals, days: Period) -> bool:
        if self.months.covered[category][self.months.span(days)].any():
            return True
        if category in ("fees", "shipping") and totals["net_sales"]:
            return bool(totals[f"sales_with_{COST_LINES[category]}"] == totals["net_sales"])
        return self._has_any(category)

    def _has_any(self, category: str) -> bool:
        stored = self._stored
        if category in ("ads", "other"):
            return category in stored.on_orders
        kinds = {*stored.on_orders, *(name.partition("/")[0] for name in stored.months)}
        return category in kinds or any(rule.category == category for rule in stored.rules)


def profit_report(snapshot: Snapshot, query: ProfitQuery) -> ProfitReport:
    form = Profit(snapshot, asked_period(snapshot, query).period)
    report = Tabulated(form.snapshot, query, form, FOR_GAPS)
    gaps = form.gaps(report.selection, report.totals)
    return ProfitReport(
        **report.fields(first=gaps.notes()),
        cost_coverage=gaps.coverage(),
        complete=gaps.are_closed,
        next_step=gaps.next_step(),
    )
