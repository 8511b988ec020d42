"""Looks up single orders, newest first."""

from collections.abc import Iterator

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select

from tango_core.catalog.lookup import items_of, products_named, sharing_notes
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import Period, day_number
from tango_core.domain.records import SIMULATED
from tango_core.domain.text import counted, fold
from tango_core.orders.details import found_order
from tango_core.orders.models import FoundOrders, OrderFilters, OrderQuery
from tango_core.orders.numbers import orders_numbered
from tango_core.sales.caveats import NO_ORDERS, coverage_notes
from tango_core.sales.filters import BY_LINE, Filtered
from tango_core.sales.query import Grouping, Selection, add_up, totals_of, with_status
from tango_core.store.bulk import next_id
from tango_core.store.customers import with_key
from tango_core.store.expressions import Position, among_ids
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import order_lines, orders

# A second record of a sale, which a list shows only when asked for it.
IS_DUPLICATE = orders.c.status == "duplicate"
NEWEST_FIRST = (
    orders.c.day.desc(),
    orders.c.platform != SIMULATED,
    orders.c.placed_at.desc(),
    func.length(orders.c.number).desc(),
    orders.c.number.desc(),
    orders.c.platform,
)


def find_orders(snapshot: Snapshot, query: OrderQuery) -> FoundOrders:
    notes = [] if snapshot.order_days else [NO_ORDERS]
    conditions = list(conditions_of(snapshot, query, notes))
    if not conditions:
        raise BadRequest(
            "Give at least one of `order_id`, `customer_name`, `status`, `sku`, `where`, `from` and `to`."
        )
    if not (query.order_id or query.status):
        conditions.append(~IS_DUPLICATE)
    connection, pager = snapshot.connection, snapshot.pager(query)
    total = connection.execute(select(func.count()).select_from(orders).where(*conditions)).scalar_one()
    newest = select(orders.c.id).where(*conditions).order_by(*NEWEST_FIRST)
    ids = connection.scalars(newest.offset(pager.offset).limit(pager.limit)).all() if total else []
    page, paging = pager.take((found_order(snapshot, number, query.line_offset) for number in ids), total)
    for order in page:
        if (shown := query.line_offset + len(order.lines)) < order.line_count:
            notes.append(
                f"Order {order.id} has {order.line_count:,} lines. "
                f"Its `order_id` with `line_offset` {shown} gives the next ones."
            )
    return FoundOrders(
        **snapshot.header(notes, pager.notes),
        **paging,
        limit=query.limit,
        filters=OrderFilters(**query.model_dump(include=set(OrderFilters.model_fields))),
        orders=page,
    )


def conditions_of(snapshot: Snapshot, query: OrderQuery, notes: list[str]) -> Iterator[ColumnElement[bool]]:
    if query.order_id:
        of_status = [IS_DUPLICATE] if query.status == "duplicate" else []
        meant = orders_numbered(snapshot.connection, query.order_id, *of_status)
        yield orders.c.id.in_([row.id for row in meant])
    if query.customer_name:
        yield by_customer(query.customer_name)
    if query.status:
        notes += _status_notes(snapshot, query)
        yield orders.c.status == query.status
    if query.sku:
        found = products_named(snapshot, query.sku)
        notes += sharing_notes(query.sku, found)
        sold = np.flatnonzero(items_of(snapshot, [product.id for product in found])).tolist()
        yield orders.c.id.in_(select(order_lines.c.order_id).where(order_lines.c.item_id.in_(sold)))
    if query.where:
        yield among_ids(orders.c.id, _meeting(snapshot, query, notes))
    if query.start or query.end:
        notes += coverage_notes(snapshot, query.dates)
        yield orders.c.day.between(day_number(query.dates.start), day_number(query.dates.last_day))


def _meeting(snapshot: Snapshot, query: OrderQuery, notes: list[str]) -> list[int]:
    """The orders that a report's row counts or, given a status, those of it. A measure is the order's own."""
    filtered = Filtered(snapshot, query.where or ())
    notes += [note for note in filtered.notes if note != BY_LINE]
    by_order = Grouping(next_id(snapshot.connection, orders), "order_id")
    count = "documents" if query.status else "orders"
    chosen = add_up(snapshot, filtered.during(query.dates), [count], by_order)[count] > 0
    if filtered.on_rows:
        measures = [each.field for each in filtered.on_rows]
        sums = add_up(snapshot, filtered.during(Period()), measures, by_order)
        sums["all_net_sales"] = totals_of(snapshot, filtered.during(query.dates), ["net_sales"])["net_sales"]
        chosen &= filtered.passes(sums)
    return list(np.flatnonzero(chosen).tolist())


def _status_notes(snapshot: Snapshot, query: OrderQuery) -> Iterator[str]:
    if query.status in ("pending", "shipped", "delivered"):
        unstated = with_status(Selection(query.dates), "unknown")
        if count := totals_of(snapshot, unstated, ["orders"])["orders"]:
            yield f"The source gives no status for {counted(count, 'order')}, so they cannot match."


def by_customer(text: str) -> ColumnElement[bool]:
    known = with_key(text)
    if "@" in text:
        return orders.c.customer_id.in_(known) | (func.lower(orders.c.email) == text.lower())
    words = fold(text).split() or [text]
    named = and_(*(Position(orders.c.buyer_search, word) > 0 for word in words))
    return named | orders.c.customer_id.in_(known)
