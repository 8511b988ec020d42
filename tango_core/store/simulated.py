"""Simulated orders. Adding one touches only its own rows, so it takes as long in any size of shop."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select, update

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.quantities import exact
from tango_core.domain.records import SIMULATED, Item, Order
from tango_core.store.bulk import insert_rows, next_id
from tango_core.store.customers import CustomerIds
from tango_core.store.drafts import drafts_of
from tango_core.store.journal import Change
from tango_core.store.product_arrays import point_item_at
from tango_core.store.tables import IS_BUNDLE, items, orders, products

_A_BUNDLE = select(products.c.id).where(IS_BUNDLE).limit(1)


def add_simulated_order(change: Change, order: Order, product_ids: Mapping[str, int]) -> None:
    """`product_ids` gives the row of each line's product, by key."""
    connection = change.connection

    def item_id(item: Item) -> int:
        alike = connection.execute(select(items).where(items.c.source_product == item.product_id))
        number = next((int(row.id) for row in alike.all() if row[1:] == item), None)
        if number is None:
            number = next_id(connection, items)
            insert_rows(connection, items, [(number, *item)])
        point_item_at(connection, number, product_ids[item.product_id])
        return number

    drafts = drafts_of(OrderColumns.of([order]), change.currency, CustomerIds(connection), item_id, change.id)
    change.add_drafts(drafts, next_id(connection, orders))
    for line in order.lines:
        sold = products.c.id == product_ids[line.item.product_id]
        if (stock := connection.scalar(select(products.c.stock).where(sold))) is not None:
            connection.execute(update(products).where(sold).values(stock=exact(stock - exact(line.quantity))))
    change.subjects.update(f"product {key}" for key in product_ids)
    # A bundle's stock and its components' follow from one another.
    change.affects_products = connection.scalar(_A_BUNDLE) is not None


def simulated_order_ids(connection: Connection) -> Sequence[int]:
    return connection.scalars(select(orders.c.id).where(orders.c.platform == SIMULATED)).all()
