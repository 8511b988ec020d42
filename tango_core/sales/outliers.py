"""Names the one order, or the free orders, behind most of a change. Neither is a trend.

Either must make more than half of the change: an order in net sales, and free orders in orders, units or
gross sales.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import select

from tango_core.domain.fields import Totals
from tango_core.domain.money import percent_change
from tango_core.domain.text import clip
from tango_core.sales.query import Selection, rows_in, totals_of
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders

# Where little changed, any order is most of it. One that is named is this many times the usual.
_UNUSUAL = 3
_OF_FREE_ORDERS = {"orders": "orders", "units_sold": "units sold", "gross_sales": "gross sales"}
# In percent. What makes up a smaller change is of no interest.
_LEAST_CHANGE = 1


def outlier_notes(snapshot: Snapshot, now: Selection, before: Selection) -> Iterator[str]:
    measures = "net_sales", "free_orders", *_OF_FREE_ORDERS
    totals = [totals_of(snapshot, side, measures) for side in (now, before)]
    yield from _one_order(snapshot, (now, before), totals)
    if totals[0]["free_orders"] or totals[1]["free_orders"]:
        yield from _free_orders(snapshot, (now, before), totals)


def _one_order(snapshot: Snapshot, sides: Sequence[Selection], totals: Sequence[Totals]) -> Iterator[str]:
    now, before = (each["net_sales"] for each in totals)
    if not _matters(now, before):
        return
    # Each candidate's effect in the direction of the change, with its side and its order.
    direction = 1 if now > before else -1
    effects = [
        (net * direction * sign, side, order_id)
        for side, sign in enumerate((1, -1))
        for net, order_id in _extremes(snapshot, sides[side])
    ]
    (effect, side, order_id), (offset, _, _) = max(effects), min(effects)
    net = effect * direction * (-1 if side else 1)
    others = sum(each["orders"] for each in totals) - 1
    is_unusual = others > 0 and effect * others >= _UNUSUAL * abs(now + before - net)
    # An order as large on the other side, or its own credit note, cancels it out.
    if not is_unusual or 2 * (effect + min(offset, 0)) <= abs(now - before):
        return
    number = snapshot.connection.execute(select(orders.c.number).where(orders.c.id == order_id)).scalar_one()
    rest = percent_change(now, before - net) if side else percent_change(now - net, before)
    yield (
        f"One order makes most of the change: {clip(number, 60)}, with {snapshot.priced(net)} in "
        + ("the period compared with." if side else "the period.")
        + ("" if rest is None else f" Without it the change is {rest:+.1f}%.")
    )


def _extremes(snapshot: Snapshot, selection: Selection) -> Iterator[tuple[int, int]]:
    """The net sales and id of each block's largest and smallest order. A block holds its orders' refunds."""
    for rows in rows_in(snapshot, selection, ["order_id", "net_sales"], by_line=False):
        ids = rows["order_id"]
        first = int(ids.min())
        net = np.zeros(int(ids.max()) - first + 1, np.int64)
        np.add.at(net, ids - first, rows["net_sales"])
        yield from ((int(net[at]), first + int(at)) for at in (net.argmax(), net.argmin()))


def _free_orders(snapshot: Snapshot, sides: Sequence[Selection], totals: Sequence[Totals]) -> Iterator[str]:
    only_free = (side.only(is_free=[1], is_refund=[0]) for side in sides)
    now, before = (totals_of(snapshot, side, _OF_FREE_ORDERS) for side in only_free)
    changed = [
        words
        for name, words in _OF_FREE_ORDERS.items()
        if _matters(totals[0][name], totals[1][name])
        and (now[name] - before[name]) / (totals[0][name] - totals[1][name]) > 0.5
    ]
    if changed:
        others = [each["orders"] - each["free_orders"] for each in totals]
        yield (
            f"Free orders make most of the change in {' and in '.join(changed)}. "
            f"There were {now['orders']:,} against {before['orders']:,}, "
            f"beside {others[0]:,} other orders against {others[1]:,}."
        )


def _matters(now: float, before: float) -> bool:
    return now != before and 100 * abs(now - before) >= _LEAST_CHANGE * abs(before)
