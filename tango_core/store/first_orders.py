"""Each customer's first order that counts. It makes them new, and their other orders returning."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, select

from tango_core.domain.records import COUNTED_STATUSES
from tango_core.store.bulk import chunks, fetch_rows, insert_rows
from tango_core.store.expressions import among
from tango_core.store.ledger.tables import first_orders
from tango_core.store.tables import orders

_IN_TURN = orders.c.placed_at, func.length(orders.c.number), orders.c.number, orders.c.platform
_TURN = func.row_number().over(partition_by=orders.c.customer_id, order_by=_IN_TURN).label("turn")


def refresh_first_orders(connection: Connection, customer_ids: Collection[int]) -> list[int]:
    """Gives the orders that have become a first one, or are one no longer."""
    changed: list[int] = []
    for chunk in chunks(sorted({*customer_ids} - {0})):
        theirs = select(orders.c.id, orders.c.customer_id, _TURN).where(
            among(orders.c.customer_id, chunk), orders.c.status.in_(COUNTED_STATUSES)
        )
        ranked, stored = theirs.subquery(), among(first_orders.c.customer_id, chunk)
        now = fetch_rows(connection, select(ranked.c.customer_id, ranked.c.id).where(ranked.c.turn == 1))
        if moved := {*now} ^ {*fetch_rows(connection, select(first_orders).where(stored))}:
            connection.execute(delete(first_orders).where(stored))
            insert_rows(connection, first_orders, now)
            changed += [order_id for _, order_id in moved]
    return changed
