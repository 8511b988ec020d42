"""Looks up single orders, newest first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select

from tango_core.catalog.lookup import ProductRow, items_of, products_by_id, products_named, sharing_notes
from tango_core.domain.countries import country_name
from tango_core.domain.errors import BadRequest
from tango_core.domain.identity import customer_label
from tango_core.domain.money import divide, from_micros, micros_per_minor, to_major
from tango_core.domain.paging import MAX_ROWS
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.records import SIMULATED
from tango_core.domain.text import counted, fold
from tango_core.orders.models import FoundOrder, FoundOrders, OrderFilters, OrderLine, OrderQuery
from tango_core.sales.caveats import NO_ORDERS, coverage_notes
from tango_core.store.customers import with_key
from tango_core.store.documents import lookup_form
from tango_core.store.expressions import Position
from tango_core.store.ledger.columns import STATUSES
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import tally
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, items, order_lines, orders, refunds

# Leaves room in a reply for the rest of the order.
_LINES_BUDGET = 18_000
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
    conditions = list(_conditions(snapshot, query, notes))
    if not conditions:
        raise BadRequest(
            "Give at least one of `order_id`, `customer_name`, `status`, `sku`, `from` and `to`."
        )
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


def _conditions(snapshot: Snapshot, query: OrderQuery, notes: list[str]) -> Iterator[ColumnElement[bool]]:
    if query.order_id:
        yield orders.c.lookup == lookup_form(query.order_id)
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
    if query.start or query.end:
        notes += coverage_notes(snapshot, query.dates)
        yield orders.c.day.between(day_number(query.dates.start), day_number(query.dates.last_day))


def _status_notes(snapshot: Snapshot, query: OrderQuery) -> Iterator[str]:
    if query.status in ("pending", "shipped", "delivered"):
        unstated = Selection(query.dates, where={"status": [STATUSES.index("unknown")]})
        if count := int(tally(snapshot.connection, unstated, ["orders"])["orders"][0]):
            yield f"The source gives no status for {counted(count, 'order')}, so they cannot match."


def by_customer(text: str) -> ColumnElement[bool]:
    known = with_key(text)
    if "@" in text:
        return orders.c.customer_id.in_(known) | (func.lower(orders.c.email) == text.lower())
    words = fold(text).split() or [text]
    named = and_(*(Position(orders.c.buyer_search, word) > 0 for word in words))
    return named | orders.c.customer_id.in_(known)


def found_order(
    snapshot: Snapshot, order_id: int, line_offset: int, budget: int = _LINES_BUDGET
) -> FoundOrder:
    refunded = select(func.sum(refunds.c.amount)).where(refunds.c.order_id == order_id).scalar_subquery()
    line_count = select(func.count()).where(order_lines.c.order_id == order_id).scalar_subquery()
    query = select(orders, customers.c.key, refunded.label("refunded"), line_count.label("lines"))
    query = query.outerjoin(customers, customers.c.id == orders.c.customer_id)
    row = snapshot.connection.execute(query.where(orders.c.id == order_id)).one()
    return FoundOrder(
        id=row.number,
        customer_name=customer_label(row.buyer_name, row.key),
        customer_id=row.key,
        email=snapshot.shown_email(row.email),
        country=country_name(row.country) if row.country else None,
        date=day_from(row.day),
        status=row.status,
        payment_status=row.payment_status or None,
        currency=row.currency,
        total_amount=to_major(row.total, row.currency) if row.priced else None,
        refunded_amount=to_major(row.refunded or 0, row.currency),
        line_count=row.lines,
        lines=snapshot.fitting(_lines(snapshot, order_id, row.currency, line_offset), budget),
    )


def _lines(snapshot: Snapshot, order_id: int, currency: str, offset: int) -> list[OrderLine]:
    query = (
        select(items.c.name, items.c.sku, order_lines)
        .select_from(order_lines)
        .join(items, items.c.id == order_lines.c.item_id)
        .where(order_lines.c.order_id == order_id, order_lines.c.position >= offset)
        .order_by(order_lines.c.position)
        .limit(MAX_ROWS if snapshot.paged else None)
    )
    rows = snapshot.connection.execute(query).all()
    product_ids = snapshot.products.product_of_item.take([row.item_id for row in rows]).tolist()
    sold = products_by_id(snapshot, product_ids)
    return [_line(row, sold[number], currency) for row, number in zip(rows, product_ids, strict=True)]


def _line(row: Any, product: ProductRow, currency: str) -> OrderLine:
    total = divide(row.quantity * (row.unit_price or 0), micros_per_minor(currency))
    return OrderLine(
        product_id=product.key,
        product_name=row.name or product.name,
        sku=row.sku,
        quantity=row.quantity,
        unit_price=from_micros(row.unit_price),
        line_total=None if row.unit_price is None else to_major(total, currency),
    )
