"""Purchase orders and their deliveries. An undone one keeps its row, so its number is never used again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, insert, select, update

from tango_core.domain.cost_history import Stated
from tango_core.domain.purchases import Delivery, ProductFinder, Purchase, PurchaseLine
from tango_core.domain.rates import Rates
from tango_core.domain.stock import Dated
from tango_core.store.tables import deliveries, purchase_orders, stands


def read_purchases(connection: Connection) -> list[Purchase]:
    """Oldest first."""
    standing = select(purchase_orders).where(stands(purchase_orders)).order_by(purchase_orders.c.id)
    purchases = {
        row.id: Purchase(
            row.id,
            row.supplier,
            row.at,
            date.fromisoformat(row.expected_on),
            row.currency,
            row.reference,
            row.note,
            row.policy,
            [PurchaseLine(*line) for line in row.lines],
        )
        for row in connection.execute(standing)
    }
    for row in connection.execute(select(deliveries).where(stands(deliveries)).order_by(deliveries.c.id)):
        purchases[row.purchase_order_id].deliveries.append(
            Delivery(
                *(row.at, row.change_id, row.reference, row.quantities),
                *(bool(row.adds_stock), bool(row.closes), row.on_hand, row.freight_and_duty),
            )
        )
    return list(purchases.values())


def add_purchase(connection: Connection, purchase: Purchase, change_id: int) -> None:
    row = vars(purchase) | {"expected_on": purchase.expected_on.isoformat(), "change_id": change_id}
    del row["deliveries"]
    connection.execute(insert(purchase_orders), row)


def follow_aliases(connection: Connection, keys: Mapping[str, str]) -> None:
    """Gives lines their product's synced id, which no renaming changes."""
    for row in (
        connection.execute(select(purchase_orders.c.id, purchase_orders.c.lines)).all() if keys else ()
    ):
        lines = [PurchaseLine(*line) for line in row.lines]
        renamed = [line._replace(product_key=keys.get(line.product_key, line.product_key)) for line in lines]
        if renamed != lines:
            connection.execute(
                update(purchase_orders).where(purchase_orders.c.id == row.id).values(lines=renamed)
            )


def add_delivery(connection: Connection, purchase: Purchase, delivery: Delivery) -> None:
    connection.execute(insert(deliveries), delivery._asdict() | {"purchase_order_id": purchase.id})
    purchase.deliveries.append(delivery)


def deliveries_by_product(
    connection: Connection, rates: Rates, products: Iterable[Sequence[Any]]
) -> tuple[dict[str, list[Dated]], dict[str, list[Stated]]]:
    """What they add to stock, and say of costs, by key. `products` is only read if something arrived."""
    delivered, landed = defaultdict[str, list[Dated]](list), defaultdict[str, list[Stated]](list)
    purchases = [each for each in read_purchases(connection) if each.deliveries]
    finder = ProductFinder(products if purchases else ())
    for purchase in purchases:
        for delivery in purchase.deliveries:
            when = delivery.at, delivery.change_id
            rate = rates.of(purchase.currency, date.fromisoformat(delivery.at[:10]))
            for at, (line, units) in enumerate(zip(purchase.lines, delivery.quantities, strict=True)):
                if not (units and (key := finder.key_of(line))):
                    continue
                if delivery.adds_stock:
                    delivered[key].append(Dated(*when, units))
                if delivery.on_hand and line.unit_cost is not None and rate:
                    landing = round(delivery.freight_and_duty * rate / sum(delivery.quantities))
                    price = round(line.unit_cost * rate)
                    landed[key].append(
                        Stated(*when, "", price, "delivery", units, delivery.on_hand[at], landing)
                    )
    return delivered, landed
