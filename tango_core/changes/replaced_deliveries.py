"""A new count replaces the deliveries before it, which is wrong if the platform was never told of them."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from tango_core.domain.text import some_of
from tango_core.store.purchases import delivered_stock
from tango_core.store.tables import products


def counts_before_deliveries(connection: Connection) -> dict[str, int]:
    """By key, for products that had a delivery after their count."""
    columns = products.c.key, products.c.sku, products.c.name, products.c.stock, products.c.stock_at
    rows = connection.execute(select(*columns)).all()
    delivered = delivered_stock(connection, ((row.key, row.sku, row.name) for row in rows))
    return {
        row.key: row.stock - units
        for row in rows
        if row.stock is not None
        and (
            units := sum(each.quantity or 0 for each in delivered.get(row.key, ()) if each.at >= row.stock_at)
        )
    }


def replaced_delivery_notes(connection: Connection, before: dict[str, int]) -> Iterator[str]:
    stocks = select(products.c.key, products.c.name, products.c.stock).order_by(products.c.id)
    rows = connection.execute(stocks) if before else ()
    if names := [
        name for key, name, stock in rows if key in before and stock is not None and stock <= before[key]
    ]:
        yield (
            "The new count replaces a delivery received in Tango, and has not risen, for: "
            f"{some_of(names)}. If your platform lacks the delivery, enter it there and sync or import again."
        )
