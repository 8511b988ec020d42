"""Every order, newest first, for a table that can be scrolled to any place."""

from sqlalchemy import ColumnElement, func, select

from tango_core.domain.identity import customer_label
from tango_core.domain.money import to_major
from tango_core.orders.finding import NEWEST_FIRST, by_customer
from tango_core.orders.models import OrderSearch, OrderSummaries, OrderSummary
from tango_core.store.customers import with_key
from tango_core.store.documents import lookup_form
from tango_core.store.expressions import Position
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, orders


def browse_orders(snapshot: Snapshot, query: OrderSearch) -> OrderSummaries:
    connection, pager = snapshot.connection, snapshot.pager(query)
    conditions: list[ColumnElement[bool]] = []
    if query.search:
        has_number = Position(orders.c.lookup, lookup_form(query.search)) > 0
        conditions.append(has_number | by_customer(query.search))
    if query.status:
        conditions.append(orders.c.status == query.status)
    if query.customer_id:
        conditions.append(orders.c.customer_id.in_(with_key(query.customer_id)))

    def count(*more: ColumnElement[bool]) -> int:
        return connection.execute(select(func.count()).select_from(orders).where(*more)).scalar_one()

    total, skipped = count(*conditions) if conditions else snapshot.extent.documents, pager.offset
    if not conditions and 0 < skipped < total:
        # The index of days finds the place in a million orders in 50 ms. OFFSET would sort all before it.
        day = connection.scalar(select(orders.c.day).order_by(orders.c.day.desc()).offset(skipped).limit(1))
        skipped -= count(orders.c.day > day)
        conditions.append(orders.c.day <= day)
    ids = select(orders.c.id).where(*conditions).order_by(*NEWEST_FIRST).offset(skipped).limit(pager.limit)
    named = select(orders, customers.c.key).outerjoin(customers, customers.c.id == orders.c.customer_id)
    found = connection.execute(named.where(orders.c.id.in_(ids)).order_by(*NEWEST_FIRST))
    page, paging = pager.take(
        (
            OrderSummary(
                id=row.number,
                full_id=f"{row.platform}:{row.number}",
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
