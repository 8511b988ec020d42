"""Simulates an order: checked and priced in any shop, stored only in a sandbox."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from itertools import count

from numpy import base_repr
from sqlalchemy import func, select

from tango_core.accounts.sales import account_for
from tango_core.catalog.lookup import ProductRow
from tango_core.domain.advice import SANDBOX
from tango_core.domain.errors import BadRequest, OutOfStock
from tango_core.domain.money import MICROS
from tango_core.domain.pages import MAX_REPLY_CHARACTERS, size_of
from tango_core.domain.quantities import as_stated, exact, quantity_text
from tango_core.domain.records import SIMULATED, Buyer, Item, Line, Order
from tango_core.domain.spellings import searchable
from tango_core.domain.text import counted, one_line, some_of
from tango_core.orders.models import Placement, PlacementQuery, Receipt, ReceiptItem, StockLevel, StockOutMove
from tango_core.store.journal import Change
from tango_core.store.simulated import add_simulated_order
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

# Given units by product key: the day it runs out without them and with them.
StockOuts = Callable[[Snapshot, Mapping[str, float]], Mapping[str, tuple[date | None, date | None]]]

_placed_by_this_process = count(1)


def place_order(
    snapshot: Snapshot,
    query: PlacementQuery,
    change: Change | None,
    stock_outs: StockOuts | None = None,
    number: str | None = None,
) -> Placement:
    """Without a `change`, nothing is stored."""
    wanted: dict[str, float] = {}
    for item in query.items:
        wanted[item.product_id] = exact(wanted.get(item.product_id, 0) + item.quantity)
    basket = [(_available(snapshot, key, quantity), quantity) for key, quantity in wanted.items()]
    order = Order(
        platform=SIMULATED,
        number=number or _new_number(),
        placed_at=datetime.now(),
        lines=[_line(product, quantity) for product, quantity in basket],
        buyer=Buyer(name=one_line(query.customer_name), known_by_name=True),
        status="pending",
        channel=SIMULATED,
    )
    total = account_for(order, snapshot.currency).amounts.total
    reply = Placement(
        **snapshot.header(_notes([product for product, _ in basket], stored=change is not None)),
        success=True,
        persisted=change is not None,
        receipt=Receipt(
            id=order.number,
            customer_name=order.buyer.name,
            items=[ReceiptItem(product_id=key, quantity=quantity) for key, quantity in wanted.items()],
            total_amount=snapshot.money(total),
            status="pending",
            date=order.placed_at.date(),
        ),
        updated_stock_levels=[_left(product, quantity) for product, quantity in basket],
    )
    if stock_outs:
        moves = stock_outs(snapshot, wanted)
        reply.stock_outs = [
            StockOutMove(product_id=key, runs_out_on=before, runs_out_on_with_order=after)
            for key, (before, after) in moves.items()
        ]
    if snapshot.paged and size_of(reply) > MAX_REPLY_CHARACTERS:
        raise BadRequest("Nothing was ordered: the receipt would be too long. Split the order in two.")
    if change:
        # With a stated total, an order of free samples is an order and not a stock adjustment.
        order.total = Decimal(str(reply.receipt.total_amount))
        add_simulated_order(change, order, {product.key: product.id for product, _ in basket})
        change.summary = f"Simulated order {order.number} of {counted(sum(wanted.values()), 'unit')}"
    return reply


def _available(snapshot: Snapshot, key: str, quantity: float) -> ProductRow:
    connection = snapshot.connection
    product = connection.execute(select(products).where(products.c.key == key)).first()
    if product is None:
        meant = connection.scalar(
            select(func.min(products.c.key)).where(products.c.sku_search == searchable(key))
        )
        hint = f"That is the SKU of '{meant}'." if meant else "`list_all_products` gives the ids."
        raise BadRequest(f"Nothing was ordered: no product has the id '{key}'. {hint}")
    if product.price is None or product.price < 0:
        raise BadRequest(f"Nothing was ordered: {product.name} has no price. Import a products export.")
    if quantity % 1 and not product.in_fractions:
        raise BadRequest(f"Nothing was ordered: {product.name} is sold in whole units. Give a whole number.")
    if product.stock is not None and product.stock < quantity:
        raise OutOfStock(
            f"Nothing was ordered: insufficient stock for {product.name} ({key}). "
            f"The order asks for {quantity_text(quantity)} and {quantity_text(product.stock)} are in stock."
        )
    return product


def _line(product: ProductRow, quantity: float) -> Line:
    item = Item(product.sku, product.name, product.key, product.category, product.vendor)
    return Line(item, as_stated(quantity), Decimal(product.price) / MICROS)


def _left(product: ProductRow, quantity: float) -> StockLevel:
    stock = None if product.stock is None else exact(product.stock - quantity)
    return StockLevel(product_id=product.key, product_name=product.name, new_stock=stock)


def _new_number() -> str:
    parts = time.time_ns() // 1_000_000, os.getpid(), next(_placed_by_this_process)
    return "_".join(["ord", *(base_repr(part, 36).lower() for part in parts)])


def _notes(ordered: list[ProductRow], stored: bool) -> Iterator[str]:
    yield "The total is at current prices, with no tax or shipping added."
    if not stored:
        yield (
            "This is a real shop, so the order was checked and priced but not stored. Stock is unchanged. "
            f"{SANDBOX} makes a copy that keeps simulated orders."
        )
    if unchecked := [product.name for product in ordered if product.stock is None]:
        yield f"Stock is unknown, so it was not checked, for: {some_of(unchecked)}."
    if off_sale := [product.name for product in ordered if product.status != "active" or not product.listed]:
        yield f"Not on sale in the catalogue, so priced as last known: {some_of(off_sale)}."
    if unpriced := [each.name for each in ordered if each.price_is_last_sold and each.name not in off_sale]:
        yield f"No price is listed, so it is the last one paid, for: {some_of(unpriced)}."
