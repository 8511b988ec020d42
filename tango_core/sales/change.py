"""Splits the change in net sales between two periods into parts that add up to it."""

import numpy as np

from tango_core.domain.advice import SALES_REPORT, argument
from tango_core.domain.calendar import Step
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import Totals
from tango_core.domain.money import divide, percent_change, rounded
from tango_core.domain.periods import Period
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, left_out_notes, refund_notes
from tango_core.sales.filters import Filtered
from tango_core.sales.groups import Groups, groups_of
from tango_core.sales.likeness import LikeForLike, cut_alike
from tango_core.sales.models.change import ChangeQuery, Driver, Drivers, Parts, PriceParts, SalesChange, Side
from tango_core.sales.periods import Asked, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.query import Selection, Sums, add_up, totals_of
from tango_core.sales.ranks import rankable, ranked
from tango_core.store.snapshot import Snapshot

_USUAL_DAYS = 30
_DRIVERS_BUDGET = 6_000
_MEASURES = ("orders", "selling_orders", "net_sales", "gross_sales", "discounts", "returns", "average_price")


class Explained:
    """Of a change in profit, it gives the parts that are sales."""

    def __init__(
        self, snapshot: Snapshot, query: ChangeQuery, period: Period, elapsed: Period, earlier: Period
    ) -> None:
        self._snapshot, self._query, self._periods = snapshot, query, (period, elapsed, earlier)
        self._filtered = filtered = Filtered(snapshot, (), query)
        self.whole_sides = [filtered.during(period), cut_alike(snapshot, period, filtered.during(earlier))]
        self._left_out = [totals_of(snapshot, side, FOR_NOTES) for side in self.whole_sides]
        if not all(totals["has_prices"] for totals in self._left_out):
            raise BadRequest(
                "The orders of one of the periods have no prices, so the change in sales is not known. "
                f"{SALES_REPORT} gives the change in orders and units."
            )
        # Orders without prices would pass for a fall in price.
        self._sides = [side.only(is_unpriced=[0]) for side in self.whole_sides]
        self.like = LikeForLike(snapshot, *self._sides)

    def reply(self) -> SalesChange:
        snapshot, like, measure, (period, elapsed, earlier) = (
            self._snapshot,
            self.like,
            self._query.measure,
            self._periods,
        )
        current, previous = now, before = [
            totals_of(snapshot, side, [*_MEASURES, measure]) for side in self._sides
        ]
        if like.on != "net_sales":
            now, before = (totals_of(snapshot, side, [*_MEASURES, measure]) for side in like.sides)
        unpriced = sum(totals["unpriced"] for totals in self._left_out)

        by_product, fair = groups_of(snapshot, "product"), comparable(snapshot, elapsed, earlier)
        parts, fees = _parts(now, before)
        same_products = _same_products(snapshot, by_product, like.sides)
        change = int(now[measure] - before[measure])
        return SalesChange(
            **snapshot.header(
                self._filtered.notes,
                [f"Left out: {unpriced:,} of the orders, which have no prices."] * bool(unpriced),
                like.notes(now[measure], before[measure], measure == "net_sales") if fair else [],
                coverage_notes(snapshot, period),
                comparison_notes(snapshot, period, elapsed, earlier),
                left_out_notes(snapshot, sum(totals["foreign_currency"] for totals in self._left_out), 0),
                refund_notes(snapshot) if current["returns"] or previous["returns"] else [],
            ),
            filters=self._filtered.echo,
            measure=measure,
            current=_side(snapshot, period, current),
            previous=_side(snapshot, earlier, previous),
            measured_on=like.on,
            change=snapshot.money(change),
            change_percent=percent_change(now[measure], before[measure]) if fair else None,
            parts=Parts(**{name: snapshot.money(part) for name, part in parts.items()}),
            price_parts=PriceParts(
                same_products=snapshot.money(same_products),
                product_mix=snapshot.money(parts["price"] - same_products),
            ),
            fees_in_mix=snapshot.money(fees),
            products=self._drivers(by_product, change),
            countries=self._drivers(groups_of(snapshot, "country"), change),
            customers=self._drivers(groups_of(snapshot, "customer"), change),
        )

    def _drivers(self, by: Groups, whole_change: int) -> Drivers:
        snapshot, measure = self._snapshot, self._query.measure

        def sums(sides: list[Selection]) -> list[Sums]:
            return [add_up(snapshot, side, ["net_sales", measure], by.grouping) for side in sides]

        now, before = shown = sums(self._sides)
        change = np.subtract(
            *(each[measure] for each in (shown if self.like.on == "net_sales" else sums(self.like.sides)))
        )
        movers = rankable(by, change != 0)
        top = ranked(by.describe, movers, [np.abs(change), change], slice(self._query.limit))
        drivers = (
            Driver(
                key=label.key or "",
                label=label.label,
                net_sales=snapshot.money(now["net_sales"][group]),
                previous_net_sales=snapshot.money(before["net_sales"][group]),
                change=snapshot.money(change[group]),
            )
            for group, label in top
        )
        listed = snapshot.fitting(drivers, _DRIVERS_BUDGET)
        named = sum(int(change[group]) for group, _ in top[: len(listed)])
        return Drivers(
            top=listed,
            others=snapshot.money(change.take(movers).sum() - named),
            unranked=snapshot.money(whole_change - change.take(movers).sum()),
        )


def periods_compared(snapshot: Snapshot, query: ChangeQuery) -> tuple[Period, Period, Period]:
    """The period, the part of it that is compared, and the earlier one."""
    asked = asked_period(snapshot, query)
    if not (query.period or query.start or query.end):
        asked = Asked(Period.ending_on(snapshot.last_covered_day, _USUAL_DAYS), Step(days=_USUAL_DAYS))
    elapsed, earlier, _ = compared(snapshot, asked, query.compare or "previous_period")
    if not (query.compare_from or query.compare_to):
        return asked.period, elapsed, earlier
    if query.compare or not (
        query.compare_from and query.compare_to and query.compare_from < query.compare_to
    ):
        raise BadRequest(
            f"Give both {argument('compare_from')} and a later {argument('compare_to')}, and no "
            f"{argument('compare')} with them."
        )
    earlier = Period(query.compare_from, query.compare_to)
    if elapsed.end < asked.period.end and earlier.days > elapsed.days:
        earlier = Period(earlier.start, earlier.start + (elapsed.end - elapsed.start))
    return asked.period, elapsed, earlier


def _parts(now: Totals, before: Totals) -> tuple[dict[str, int], int]:
    """Goods' gross sales are orders times basket size times price. Each is moved to its new value in turn.

    Fees move with the number of orders. The rest of their change, given apart too, is in the price.
    """
    goods, fees = before["gross_sales"] - before["other_sales"], before["other_sales"]
    with_new_orders = with_new_baskets = now["gross_sales"] - now["other_sales"]
    fees_with_new_orders = now["other_sales"]
    if orders := before["selling_orders"]:
        with_new_orders = divide(goods * now["selling_orders"], orders)
        fees_with_new_orders = divide(fees * now["selling_orders"], orders)
    if orders and before["units_sold"]:
        with_new_baskets = divide(goods * _millionths(now["units_sold"]), _millionths(before["units_sold"]))
    parts = {
        "orders": with_new_orders + fees_with_new_orders - before["gross_sales"],
        "basket_size": with_new_baskets - with_new_orders,
        "price": now["gross_sales"] - with_new_baskets - fees_with_new_orders,
        "discounts": before["discounts"] - now["discounts"],
        "returns": before["returns"] - now["returns"],
    }
    return parts, now["other_sales"] - fees_with_new_orders


def _millionths(units: float) -> int:
    return round(units * float(MILLIONTHS))


def _same_products(snapshot: Snapshot, by: Groups, sides: list[Selection]) -> int:
    """What the products sold in both periods fetched, less what they would have at their earlier prices."""
    now, before = (add_up(snapshot, side, ["gross_sales", "units_sold"], by.grouping) for side in sides)
    both = (now["units_sold"] > 0) & (before["units_sold"] > 0)
    at_earlier_prices = before["gross_sales"][both] / before["units_sold"][both] * now["units_sold"][both]
    return int(now["gross_sales"][both].sum()) - round(float(at_earlier_prices.sum()))


def _side(snapshot: Snapshot, period: Period, totals: Totals) -> Side:
    orders, sold = totals["selling_orders"], totals["units_sold"]
    return Side(
        period=covered(snapshot, period),
        basket_size=rounded(sold / orders, 2) if orders else None,
        fees=totals.shown("other_sales"),
        **{name: totals.shown(name) for name in ("units_sold", *_MEASURES) if name in Side.model_fields},
    )
