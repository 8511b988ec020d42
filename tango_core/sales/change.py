"""Splits the change in net sales between two periods into parts that add up to it."""

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.domain.advice import SALES_REPORT, argument
from tango_core.domain.calendar import Step
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import MEASURES, Totals
from tango_core.domain.money import divide, percent_change, rounded
from tango_core.domain.periods import Period
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, left_out_notes, refund_notes
from tango_core.sales.filters import Filtered
from tango_core.sales.groups import Groups, groups_of
from tango_core.sales.likeness import LikeForLike, cut_alike
from tango_core.sales.models.change import ChangeQuery, Driver, Drivers, Parts, PriceParts, SalesChange, Side
from tango_core.sales.periods import Asked, asked_period, comparable, compared, comparison_notes, covered
from tango_core.sales.query import Selection, add_up, totals_of
from tango_core.sales.ranks import rankable, ranked
from tango_core.store.snapshot import Snapshot

_USUAL_DAYS = 30
_DRIVERS_BUDGET = 6_000
_MEASURES = ("orders", "selling_orders", "net_sales", "gross_sales", "discounts", "returns", "average_price")


def explain_change(snapshot: Snapshot, query: ChangeQuery) -> SalesChange:
    period, elapsed, earlier = _periods(snapshot, query)
    filtered = Filtered(snapshot, (), query)
    sides = [filtered.during(period), cut_alike(snapshot, period, filtered.during(earlier))]
    left_out = [totals_of(snapshot, side, FOR_NOTES) for side in sides]
    if not all(totals["has_prices"] for totals in left_out):
        raise BadRequest(
            "The orders of one of the periods have no prices, so the change in sales is not known. "
            f"{SALES_REPORT} gives the change in orders and units."
        )
    # Orders without prices would pass for a fall in price.
    sides = [side.only(is_unpriced=[0]) for side in sides]
    current, previous = now, before = [totals_of(snapshot, side, _MEASURES) for side in sides]
    like = LikeForLike(snapshot, *sides)
    if like.on != "net_sales":
        now, before = (totals_of(snapshot, side, _MEASURES) for side in like.sides)
    if unpriced := sum(totals["unpriced"] for totals in left_out):
        filtered.notes.append(f"Left out: {unpriced:,} of the orders, which have no prices.")

    by_product, fair = groups_of(snapshot, "product"), comparable(snapshot, elapsed, earlier)
    parts, fees = _parts(now, before)
    same_products = _same_products(snapshot, by_product, like.sides)
    return SalesChange(
        **snapshot.header(
            filtered.notes,
            like.notes(now["net_sales"], before["net_sales"]) if fair else [],
            coverage_notes(snapshot, period),
            comparison_notes(snapshot, period, elapsed, earlier),
            left_out_notes(snapshot, sum(totals["foreign_currency"] for totals in left_out), 0),
            refund_notes(snapshot) if current["returns"] or previous["returns"] else [],
        ),
        filters=filtered.echo,
        current=_side(snapshot, period, current),
        previous=_side(snapshot, earlier, previous),
        measured_on=like.on,
        change=snapshot.money(now["net_sales"] - before["net_sales"]),
        change_percent=percent_change(now["net_sales"], before["net_sales"]) if fair else None,
        parts=Parts(**{name: snapshot.money(part) for name, part in parts.items()}),
        price_parts=PriceParts(
            same_products=snapshot.money(same_products),
            product_mix=snapshot.money(parts["price"] - same_products),
        ),
        fees_in_mix=snapshot.money(fees),
        products=_drivers(snapshot, by_product, sides, like, query.limit),
        countries=_drivers(snapshot, groups_of(snapshot, "country"), sides, like, query.limit),
        customers=_drivers(snapshot, groups_of(snapshot, "customer"), sides, like, query.limit),
    )


def _periods(snapshot: Snapshot, query: ChangeQuery) -> tuple[Period, Period, Period]:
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
    goods, fees = before["gross_sales"] - before["fees"], before["fees"]
    with_new_orders = with_new_baskets = now["gross_sales"] - now["fees"]
    fees_with_new_orders = now["fees"]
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
    return parts, now["fees"] - fees_with_new_orders


def _millionths(units: float) -> int:
    return round(units * float(MILLIONTHS))


def _same_products(snapshot: Snapshot, by: Groups, sides: list[Selection]) -> int:
    """What the products sold in both periods fetched, less what they would have at their earlier prices."""
    now, before = (add_up(snapshot, side, ["gross_sales", "units_sold"], by.grouping) for side in sides)
    both = (now["units_sold"] > 0) & (before["units_sold"] > 0)
    at_earlier_prices = before["gross_sales"][both] / before["units_sold"][both] * now["units_sold"][both]
    return int(now["gross_sales"][both].sum()) - round(float(at_earlier_prices.sum()))


def _drivers(
    snapshot: Snapshot, by: Groups, sides: list[Selection], like: LikeForLike, limit: int
) -> Drivers:
    def net(side: Selection) -> Numbers:
        return np.asarray(add_up(snapshot, side, ["net_sales"], by.grouping)["net_sales"])

    now, before = map(net, sides)
    change = now - before if like.on == "net_sales" else net(like.sides[0]) - net(like.sides[1])
    movers = rankable(by, change != 0)
    top = ranked(by.describe, movers, [np.abs(change), change], slice(limit))
    drivers = (
        Driver(
            key=label.key or "",
            label=label.label,
            net_sales=snapshot.money(now[group]),
            previous_net_sales=snapshot.money(before[group]),
            change=snapshot.money(change[group]),
        )
        for group, label in top
    )
    shown = snapshot.fitting(drivers, _DRIVERS_BUDGET)
    named = sum(int(change[group]) for group, _ in top[: len(shown)])
    return Drivers(
        top=shown,
        others=snapshot.money(change.take(movers).sum() - named),
        unranked=snapshot.money(change.sum() - change.take(movers).sum()),
    )


def _side(snapshot: Snapshot, period: Period, totals: Totals) -> Side:
    orders, sold = totals["selling_orders"], totals["units_sold"]
    return Side(
        period=covered(snapshot, period),
        basket_size=rounded(sold / orders, 2) if orders else None,
        **{name: totals.shown(name) for name in Side.model_fields if name in MEASURES},
    )
