"""Enough of an order, stored or arriving, to tell whose it is."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from tango_core.domain.money import to_micros
from tango_core.domain.periods import day_number
from tango_core.domain.product_match import split_options
from tango_core.domain.records import Buyer, Order
from tango_core.domain.text import caseless
from tango_core.store.bulk import chunks
from tango_core.store.documents import lookup_form
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, items, order_lines, orders


class Good(NamedTuple):
    # Its SKU or, without one, its name.
    code: str
    # Its name without a size or colour.
    style: str
    price: int | None


class Sketch(NamedTuple):
    """Sorts by time."""

    placed_at: str
    day: int
    lookup: str
    source_id: str
    # Its buyer's email, name and id, as far as they are known.
    person: frozenset[str]
    goods: frozenset[Good]
    is_return: bool = False


def sketch_of(order: Order) -> Sketch:
    goods = (
        _good(line.item.sku, line.item.name, None if line.unit_price is None else to_micros(line.unit_price))
        for line in order.lines
    )
    return Sketch(
        order.placed_at.isoformat("T", "seconds"),
        day_number(order.placed_at),
        lookup_form(order.number),
        order.source_id,
        person_of(order.buyer),
        frozenset(goods),
        any(line.quantity < 0 or (line.unit_price or 0) < 0 for line in order.lines),
    )


def person_of(buyer: Buyer) -> frozenset[str]:
    """Every shop has a customer 1, so an id counts only where there is nothing else."""
    return frozenset(map(caseless, filter(None, [buyer.email, buyer.name]))) or frozenset(
        filter(None, [buyer.id])
    )


def stored_sketches(
    snapshot: Snapshot, *conditions: ColumnElement[bool], most: int | None = None, newest: bool = True
) -> list[Sketch]:
    """The `most` newest or oldest, oldest first."""
    times = orders.c.day, orders.c.placed_at, orders.c.id
    chosen = select(orders, customers.c.key).outerjoin(customers, customers.c.id == orders.c.customer_id)
    chosen = chosen.where(*conditions).order_by(*(time.desc() if newest else time for time in times))
    rows = snapshot.connection.execute(chosen.limit(most)).all()
    sold = select(order_lines.c.order_id, items.c.sku, items.c.name, order_lines.c.unit_price)
    sold = sold.join_from(order_lines, items, items.c.id == order_lines.c.item_id)
    goods: defaultdict[int, set[Good]] = defaultdict(set)
    for chunk in chunks(row.id for row in rows):
        for order_id, *good in snapshot.connection.execute(sold.where(order_lines.c.order_id.in_(chunk))):
            goods[order_id].add(_good(*good))
    return sorted(
        Sketch(
            row.placed_at,
            row.day,
            row.lookup,
            row.source_id,
            person_of(Buyer(row.key or "", row.buyer_name, row.email)),
            frozenset(goods[row.id]),
        )
        for row in rows
    )


def _good(sku: str, name: str, price: int | None) -> Good:
    return Good(caseless(sku or name), caseless(split_options(name)[0] or sku), price and abs(price))
