"""Every order, newest first, for a table that can be scrolled to any place."""

from sqlalchemy import ColumnElement, func, select

from tango_core.domain.identity import customer_label
from tango_core.domain.money import to_major
from tango_core.orders.models import OrderQuery, OrderSearch, OrderSummaries, OrderSummary
from tango_core.orders.numbers import SHOWN_NUMBER, as_typed, full_name, orders_numbered
from tango_core.orders.search import IS_DUPLICATE, NEWEST_FIRST, by_customer, conditions_of
from tango_core.store.customers import with_key
from tango_core.store.expressions import Position
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, orders


def browse_orders(snapshot: Snapshot, query: OrderSearch) -> OrderSummaries:
    connection, pager = snapshot.connection, snapshot.pager(query)
    as_found = OrderQuery(**query.model_dump(include={"status", "where", "start", "end"}))
    conditions = list(conditions_of(snapshot, as_found, []))
    if query.search:
        conditions.append(_by_number(snapshot, query.search) | by_customer(query.search))
    if query.customer_id:
        conditions.append(orders.c.customer_id.in_(with_key(query.customer_id)))

    def count(*more: ColumnElement[bool]) -> int:
        return connection.execute(select(func.count()).select_from(orders).where(*more)).scalar_one()

    is_all, skipped = not conditions, pager.offset
    duplicates = 0 if query.status else count(IS_DUPLICATE)
    if duplicates:
        conditions.append(~IS_DUPLICATE)
    total = snapshot.extent.documents - duplicates if is_all else count(*conditions)
    if is_all and 0 < skipped < total:
        # The index of days finds the place in a million orders in 50 ms. OFFSET would sort all before it.
        days = select(orders.c.day).where(*conditions).order_by(orders.c.day.desc())
        day = connection.scalar(days.offset(skipped).limit(1))
        skipped -= count(orders.c.day > day, *conditions)
        conditions.append(orders.c.day <= day)
    ids = select(orders.c.id).where(*conditions).order_by(*NEWEST_FIRST).offset(skipped).limit(pager.limit)
    named = select(orders, SHOWN_NUMBER, customers.c.key)
    named = named.outerjoin(customers, customers.c.id == orders.c.customer_id)
    found = connection.execute(named.where(orders.c.id.in_(ids)).order_by(*NEWEST_FIRST))
    page, paging = pager.take(
        (
            OrderSummary(
                id=row.shown_number,
                full_id=full_name(row),
                placed_at=row.placed_at,
                customer_name=customer_label(row.buyer_name, row.key),
                country=row.country or None,
                status=row.status,
                payment_status=row.payment_status or None,
                currency=row.currency,
                total_amount=to_major(row.total, row.currency) if row.priced else None,
            )
            for row in found
        ),
        total,
    )
    return OrderSummaries(**snapshot.header(pager.notes), **paging, orders=page)


def _by_number(snapshot: Snapshot, text: str) -> ColumnElement[bool]:
    """The lookup has no leading zeros and no day, and the number has no one case."""
    typed, meant = as_typed(text), orders_numbered(snapshot.connection, text)
    has_it = (Position(orders.c.lookup, typed) > 0) | (Position(func.lower(orders.c.number), typed) > 0)
    return has_it | orders.c.id.in_([row.id for row in meant])
