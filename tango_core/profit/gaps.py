"""How much of each cost is actual, estimated and missing, and what would close the largest gap.

An order needs no fee if it was free or paid in cash, and no postage if it has nothing to ship, was sold in
person or was shipped by Amazon. After a table's bill for either that names no order, none is missing in its
month.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tango_core.accounts.coded import Flags
from tango_core.domain.advice import GIVE_RATE, IMPORT, LIST_COSTS, argument, cost_rule
from tango_core.domain.cost_rules import COST_LINES, in_force
from tango_core.domain.fields import Totals
from tango_core.domain.money import nearest, percent
from tango_core.domain.periods import Period, day_from, day_number
from tango_core.domain.text import some_of
from tango_core.profit.models import CostCoverage, LineCoverage
from tango_core.sales.query import Grouping, Overheads, Selection, add_up, overheads_in
from tango_core.store.snapshot import Snapshot

# What `Gaps` reads of the totals.
FOR_GAPS = (
    *("net_sales", "known_cost", "sales_without_cost", "has_profit", "net_profit", "adjustments"),
    *("stray_costs", "estimated_cost_of_goods", "sales_with_fees", "sales_with_shipping_cost"),
    *(name for line in COST_LINES.values() for name in (line, f"estimated_{line}")),
)
COST_WORDS = {"fees": "fees", "shipping": "postage", "ads": "advertising", "other": "other expenses"}
# As shares of sales, roughly. They only decide which gap is named first.
_USUAL = {"shipping": 0.08, "fees": 0.05, "ads": 0.04, "other": 0.01}


def share_of(sales: int, whole: int) -> float | None:
    """In percent, and never rounded to none or to all."""
    # Refunds that name no product can make the whole smaller than its part.
    share = percent(min(sales, whole), whole)
    return min(max(share, 0.1), 99.9) if share is not None and 0 < sales < whole else share


class Months:
    """The days that a bill, an ad export or a rule speaks for, where orders do not say it themselves."""

    def __init__(self, snapshot: Snapshot, stored: Overheads) -> None:
        days = (snapshot.extent.last_day or 0) + 1
        self.covered: dict[str, Flags] = {}
        for category in COST_LINES:
            covered = self.covered[category] = np.zeros(days, np.bool_)
            months = np.array(stored.months.get(category, []), "M8[M]")
            for start, end in zip(
                *((months + x).astype("M8[D]").astype(int).tolist() for x in (0, 1)), strict=True
            ):
                covered[start:end] = True
        for rule, period in in_force(stored.rules):
            # A subscription does not say what each payment costs.
            if rule.category in ("ads", "other") or (
                rule.category == "shipping" and rule.per_month is not None
            ):
                self.covered[rule.category][self.span(period)] = True

    def span(self, period: Period) -> slice:
        return slice(max(day_number(period.start), 0), max(day_number(period.end), 0))


class Gaps:
    def __init__(
        self, snapshot: Snapshot, stored: Overheads, months: Months, selection: Selection, totals: Totals
    ) -> None:
        self._snapshot, self._stored, self._selection, self._totals = snapshot, stored, selection, totals
        self._apart = {name: int(each.sum()) for name, each in overheads_in(snapshot, selection).items()}
        self.missing = dict(self._missing(months))

    @property
    def are_closed(self) -> bool:
        return bool(
            self._totals["has_profit"]
            and self._snapshot.order_days
            and not (any(self.missing.values()) or self._stored.without_rate or self._totals["stray_costs"])
        )

    def coverage(self) -> CostCoverage:
        totals, money = self._totals, self._snapshot.money

        def line(name: str, whole: int, missing: int) -> LineCoverage:
            return LineCoverage(
                actual=money(whole - totals[f"estimated_{name}"]),
                estimated=money(totals[f"estimated_{name}"]),
                unallocated=money(self._apart.get(name, 0)),
                missing_sales=money(missing),
                missing_percent=self._share(missing),
            )

        lacking = totals["sales_without_cost"] if totals["lines_without_cost"] else 0
        return CostCoverage(
            cost_of_goods=line("cost_of_goods", totals["known_cost"], self._within_sales(lacking)),
            **{
                name: line(name, totals[name], self.missing[category])
                for category, name in COST_LINES.items()
            },
        )

    def next_step(self) -> str | None:
        if not self._snapshot.order_days:
            return f"Import the shop's orders with {IMPORT}."
        if self._totals["lines_without_cost"]:
            rule = cost_rule("goods", percent=round(100 * (self._cost_share() or 0.4)))
            return f"Import a table of `sku, cost`, or estimate the missing costs with {rule}."
        if not any(self.missing.values()):
            return None
        match max(self.missing, key=lambda category: self.missing[category] * _USUAL[category]):
            case "fees":
                files, rule = (
                    "your payment or marketplace statements",
                    cost_rule("fees", percent=2.9, per_order=0.3),
                )
            case "shipping":
                files, rule = "a table of what postage cost", cost_rule("shipping", per_order=5)
            case "ads":
                files, rule = "Meta's or Google's daily spend", cost_rule("ads", per_month=0)
            case _:
                files, rule = (
                    "a table of `date, category, amount`",
                    cost_rule("other", name="rent", per_month=900),
                )
        return f"Import {files}, or give your own figures, for example with {rule}."

    def notes(self) -> Iterator[str]:
        totals, priced = self._totals, self._snapshot.priced
        if totals["stray_costs"] and (days := self._snapshot.order_days):
            yield (
                f"Profit is unknown, as {priced(totals['stray_costs'])} of the costs are from months without "
                f"sales data. Ask for days from {days[0]} through {days[1]}."
            )
        if totals["lines_without_cost"]:
            yield self._of_goods()
        if gaps := [
            f"{COST_WORDS[name]} ({self._part(sales)})" for name, sales in self.missing.items() if sales
        ]:
            yield f"Unknown, and so not taken off any profit shown: {', '.join(gaps)}."
        if step := self.next_step():
            yield step
        if codes := self._stored.without_rate:
            step = str(GIVE_RATE.of(f"{codes[0]} RATE"))
            yield f"Costs in {some_of(codes)} are left out for want of a rate. {step} gives one."
        if (estimated := sum(totals[f"estimated_{x}"] for x in ("cost_of_goods", *COST_LINES.values()))) > 0:
            yield f"Rules estimate {priced(estimated)} of the costs. {LIST_COSTS} lists them."
        if self._snapshot.order_days and (unknown := self._apart.get("of_unknown_orders")):
            yield f"Costs of {priced(unknown)} name orders that the shop lacks, so their sales are not here."
        yield from self._of_bills()
        yield from self._of_filters()
        yield from self._of_ad_exports()
        if totals["adjustments"]:
            yield f"Adjustments of {priced(totals['adjustments'])}, such as duties, are in no line."

    def _missing(self, months: Months) -> Iterator[tuple[str, int]]:
        """The net sales for which each category is unknown."""
        by_day: Any = None
        for category, line in COST_LINES.items():
            covered = months.covered[category]
            start = max(self._snapshot.extent.first_day or 0, months.span(self._selection.period).start)
            within = covered[start : months.span(self._selection.period).stop]
            sales = self._totals
            if within.any() and not within.all():
                names = "net_sales", "sales_with_fees", "sales_with_shipping_cost"
                by_day = by_day or add_up(
                    self._snapshot, self._selection, names, Grouping(len(covered), "day")
                )
                sales = by_day.total(~covered)
            known = sales[f"sales_with_{line}"] if category in ("fees", "shipping") else 0
            missing = 0 if len(within) and within.all() else sales["net_sales"] - known
            yield category, self._within_sales(missing)

    def _within_sales(self, part: int) -> int:
        """Returns of the rest can make a part larger than the whole, and its own can make it negative."""
        return max(min(part, int(self._totals["net_sales"])), 0)

    def _share(self, sales: int) -> float | None:
        return share_of(sales, self._totals["net_sales"])

    def _part(self, sales: int) -> str:
        return "all sales" if sales >= self._totals["net_sales"] else f"{self._share(sales)}% of sales"

    def _cost_share(self) -> float | None:
        costed = self._totals["net_sales"] - self._totals["sales_without_cost"]
        return self._totals["known_cost"] / costed if 0 < self._totals["known_cost"] < costed else None

    def _of_goods(self) -> str:
        totals, priced = self._totals, self._snapshot.priced
        lacking, share = totals["sales_without_cost"], self._cost_share()
        if not totals["known_cost"]:
            return "Profit is unknown, as what was sold has no cost."
        said = (
            f"Profit is unknown, as goods that sold for {priced(lacking)} have no cost. The other "
            f"{priced(totals['net_sales'] - lacking)} made a gross profit of "
            f"{priced(totals['known_gross_profit'])}."
        )
        if share is None or 2 * lacking > totals["net_sales"] or totals["unpriced"]:
            return said
        alike = totals["net_profit"] - nearest(share * lacking)
        return f"{said} At the same margin on all, net profit would be about {priced(alike)}."

    def _of_bills(self) -> Iterator[str]:
        for category in ("shipping", "ads"):
            line = COST_LINES[category]
            by_month = self._apart.get(f"estimated_{line}", 0)
            is_billed = category in self._stored.months and self._apart.get(line, 0) > by_month
            if is_billed and self._totals[f"estimated_{line}"] > by_month:
                yield (
                    f"Both a bill and a rule for each order give {COST_WORDS[category]}. If they are the "
                    f"same cost, end the rule with {argument('to')}."
                )

    def _of_filters(self) -> Iterator[str]:
        every = overheads_in(self._snapshot, Selection(self._selection.period))
        if left_out := sum(int(every[line].sum()) - self._apart.get(line, 0) for line in COST_LINES.values()):
            yield f"The filters leave out {self._snapshot.priced(left_out)} of costs that belong to no order."

    def _of_ad_exports(self) -> Iterator[str]:
        period = self._selection.period
        for platform, last in self._stored.last_days.items():
            if period.start <= day_from(last) < min(period.last_day, self._snapshot.last_covered_day):
                yield f"{platform.title()}'s ad spend is known up to {day_from(last)}."
