"""Finds the order that each cost was for, whichever of the two was imported first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from tango_core.domain.outlines import family_of, is_table
from tango_core.domain.payments import STRIPE
from tango_core.domain.records import RETURNS, SIMULATED, TABLE
from tango_core.domain.text import fold
from tango_core.store.bulk import chunks, update_rows
from tango_core.store.documents import lookup_form
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.tables import costs, orders

Found = Row[*tuple[Any, ...]]
_MANY_ORDERS = 10_000
# Another platform's order of the same number must be of about the same time.
_DAYS_AFTER_ITS_ORDER = range(-3, 91)
_PROCESSORS = ("paypal", STRIPE, "square")
_ORDERS = select(
    *(
        orders.c[name]
        for name in ("id", "lookup", "platform", "channel", "day", "total", "currency", "status")
    ),
    func.lower(orders.c.payment_method).label("method"),
).where(orders.c.platform != SIMULATED)
_NUMBER = func.coalesce(func.nullif(costs.c.joined_to, ""), costs.c.lookup)
_COSTS = select(
    *(
        costs.c[name]
        for name in ("id", "platform", "channel", "day", "paid", "currency", "order_id", "joined_to")
    ),
    _NUMBER.label("lookup"),
)


def join_costs(change: Change, part_of: Mapping[int, int]) -> None:
    """`part_of` has the order that each duplicate document counts in."""
    connection, unplaced = change.connection, []

    def join(placed: Iterable[tuple[Found, int]]) -> None:
        moved = []
        for cost, order_id in placed:
            # A payment can be part of a copy, which is part of the order.
            order_id = part_of.get(whole := part_of.get(order_id, order_id), whole)
            if order_id != cost.order_id:
                moved.append((order_id, cost.id))
                change.order_ids.extend({order_id, cost.order_id} - {0})
                change.affects_costs = True
        update_rows(connection, costs, ["order_id"], moved)

    if connection.scalar(select(costs.c.id).limit(1)) is None:
        return
    for ids in chunks(
        connection.scalars(select(costs.c.id).where(_may_move(change)).order_by(costs.c.id)).all()
    ):
        chunk, numbered = connection.execute(_COSTS.where(among(costs.c.id, ids))).all(), defaultdict(list)
        for order in connection.execute(_ORDERS.where(among(orders.c.lookup, {x.lookup for x in chunk}))):
            numbered[order.lookup].append(order)
        placed = [(cost, _by_number(cost, numbered[cost.lookup])) for cost in chunk]
        join(each for each in placed if each[1] or each[0].platform not in _PROCESSORS)
        unplaced += [cost for cost, order_id in placed if not order_id and cost.platform in _PROCESSORS]
    unplaced.sort(key=lambda cost: (cost.day, cost.lookup, cost.id))
    found = dict(_by_stripe_id(connection, [each for each in unplaced if each.platform == STRIPE]))
    found.update(_by_payment(connection, [each for each in unplaced if each.paid and each.id not in found]))
    join((cost, found.get(cost.id, 0)) for cost in unplaced)


def _may_move(change: Change) -> ColumnElement[bool]:
    may_join = (costs.c.lookup != "") | costs.c.paid.is_not(None)
    if change.kind == "undo" or len(change.order_ids) > _MANY_ORDERS:
        return may_join
    numbers = select(orders.c.lookup).where(among(orders.c.id, change.order_ids))
    return may_join & (
        (costs.c.change_id == change.id)
        | among(costs.c.order_id, change.order_ids)
        | costs.c.lookup.in_(numbers)
        | (costs.c.joined_to != "")
        | ((costs.c.order_id == 0) & costs.c.platform.in_(_PROCESSORS))
    )


def _by_number(cost: Found, numbered: Sequence[Found]) -> int:
    def rank(order: Found) -> tuple[Any, ...]:
        is_its_channel = fold(cost.channel) in (fold(order.channel), family_of(order.platform))
        is_its_own = family_of(order.platform) == cost.platform != TABLE
        return (
            order.status == "duplicate",
            not is_its_own,
            not is_its_channel,
            RETURNS in order.platform,
            abs(cost.day - order.day),
            order[2:],
        )

    fitting = [order for order in numbered if _may_be_for(cost, order)]
    return int((min(fitting, key=rank) if len(fitting) > 1 else fitting[0]).id) if fitting else 0


def _may_be_for(cost: Found, order: Found) -> bool:
    if cost.joined_to or cost.platform in (TABLE, family_of(order.platform)):
        return True
    if cost.platform in _PROCESSORS:
        is_its_payment = cost.paid == order.total or cost.platform in order.method
        is_unnamed = is_table(order.platform) and not order.method
        return (is_its_payment or is_unnamed) and cost.day - order.day in _DAYS_AFTER_ITS_ORDER
    return is_table(order.platform) and cost.day - order.day in _DAYS_AFTER_ITS_ORDER


def _by_stripe_id(connection: Connection, unplaced: Sequence[Found]) -> Iterator[tuple[int, int]]:
    paid = select(orders.c.id, orders.c.payment_ids).where(orders.c.payment_ids.is_not(None))
    rows = connection.execute(paid.order_by(orders.c.day.desc(), orders.c.lookup)) if unplaced else ()
    by_id = {lookup_form(each): order_id for order_id, ids in rows for each in ids.split()}
    return ((cost.id, by_id[cost.lookup]) for cost in unplaced if cost.lookup in by_id)


def _by_payment(connection: Connection, unplaced: Sequence[Found]) -> Iterator[tuple[int, int]]:
    """An order of that amount and about that day, paid through that processor and without its fee."""
    moving = [cost.id for cost in unplaced]
    for platform in {cost.platform for cost in unplaced}:
        own = [cost for cost in unplaced if cost.platform == platform]
        # A synced fee leaves room for the file's, which it gives way to.
        taken = select(costs.c.order_id).where(
            costs.c.platform == platform, costs.c.source_id == "", ~among(costs.c.id, moving)
        )
        candidates = _ORDERS.where(
            orders.c.day.between(min(x.day for x in own) - 1, max(x.day for x in own) + 1),
            func.lower(orders.c.payment_method).contains(platform),
            orders.c.platform != platform,
            orders.c.id.not_in(taken),
        )
        waiting = defaultdict(list)
        for order in connection.execute(candidates.order_by(orders.c.placed_at, orders.c.lookup)):
            waiting[order.currency, order.total, order.day].append(order.id)
        for cost in own:
            days = (waiting[cost.currency, cost.paid, cost.day + shift] for shift in (0, -1, 1))
            if alike := next(filter(None, days), None):
                yield cost.id, alike.pop(0)
