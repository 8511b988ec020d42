"""A new count replaces the deliveries before it, which is wrong if the platform was never told of them."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, select

from tango_core.domain.text import some_of
from tango_core.store.tables import products


def counts_before_deliveries(connection: Connection) -> dict[str, Any]:
    """By key, the stock without them, for products that had deliveries after their count."""
    delivered = products.c.delivered_since_count
    return dict(
        connection.execute(select(products.c.key, products.c.stock - delivered).where(delivered > 0)).all()
    )


def replaced_delivery_notes(connection: Connection, before: Mapping[str, float]) -> Iterator[str]:
    stocks = select(products.c.key, products.c.name, products.c.stock).order_by(products.c.id)
    rows = connection.execute(stocks.where(products.c.delivered_since_count == 0)) if before else ()
    if names := [name for key, name, stock in rows if key in before and stock <= before[key]]:
        yield (
            "The new count replaces a delivery received in Tango, and has not risen, for: "
            f"{some_of(names)}. If your platform lacks the delivery, enter it there and sync or import again."
        )
