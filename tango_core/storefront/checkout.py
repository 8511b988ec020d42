"""A shopper's order: a simulated one, and so for a sandbox only."""

from sqlalchemy import select

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.identity import digest
from tango_core.domain.records import SIMULATED
from tango_core.orders.details import found_order
from tango_core.orders.models import PlacementQuery, WantedItem
from tango_core.orders.placement import place_order
from tango_core.store.journal import Begin
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders
from tango_core.storefront.models import PlacedOrder, ShopperOrder
from tango_core.storefront.offers import product_on_sale, shopper_header

_SHOPPER = "Storefront shopper"
_SIMULATED = "This order is simulated: nothing is charged or shipped. The total has no tax or shipping."


def refuse_a_real_shop(snapshot: Snapshot) -> None:
    if snapshot.kind == "real":
        raise NotAllowed("Nothing was ordered: Tango takes no real orders. Order on the shop's own site.")


def place_shopper_order(snapshot: Snapshot, begin: Begin, query: ShopperOrder) -> PlacedOrder:
    product = product_on_sale(snapshot, query.product_id)
    # The key gives the order its number, so the orders' unique index allows it once.
    number = query.idempotency_key and f"ord_{digest(query.idempotency_key)[:16]}"
    named = select(orders.c.id).where(orders.c.lookup == number, orders.c.platform == SIMULATED)
    if number and (order_id := snapshot.connection.scalar(named)):
        earlier = found_order(snapshot, order_id, 0)
        if [(line.product_id, line.quantity) for line in earlier.lines] != [(product.key, query.quantity)]:
            raise BadRequest(
                "Nothing was ordered: that `idempotencyKey` belongs to another order. Use a new one."
            )
        created, total, left = False, earlier.total_amount or 0, product.stock
    else:
        if product.price is None:
            raise BadRequest(f"Nothing was ordered: {product.name} has no price.")
        wanted = PlacementQuery(
            customer_name=_SHOPPER, items=[WantedItem(product_id=product.key, quantity=query.quantity)]
        )
        with begin() as change:
            placed = place_order(snapshot, wanted, change, number=number)
        number, created, total = placed.receipt.id, True, placed.receipt.total_amount
        left = placed.updated_stock_levels[0].new_stock
    return PlacedOrder(
        **shopper_header(snapshot, [_SIMULATED]),
        created=created,
        order_id=number,
        product_id=product.key,
        name=product.name,
        quantity=query.quantity,
        total_amount=total,
        remaining_stock=left,
    )
