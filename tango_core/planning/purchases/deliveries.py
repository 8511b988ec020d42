"""Records a delivery against a purchase order, once."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import select

from tango_core.catalog.lookup import products_by_key
from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import to_micros
from tango_core.domain.purchases import Delivery, ProductFinder, Purchase
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.spellings import plain
from tango_core.domain.text import counted, fold, one_line, some_of
from tango_core.planning.models.purchases import NamedUnits, NewDelivery, Received
from tango_core.planning.purchases.order_list import purchase_numbered, shown_in_short
from tango_core.store.journal import Begin
from tango_core.store.purchases import add_delivery, read_purchases
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products


def receive_purchase_order(snapshot: Snapshot, begin: Begin, query: NewDelivery) -> Received:
    purchase = purchase_numbered(read_purchases(snapshot.connection), query.purchase_order_id)
    finder = ProductFinder(
        snapshot.connection.execute(select(products.c.key, products.c.sku, products.c.name, products.c.parts))
    )
    keys = [finder.key_of(line) for line in purchase.lines]
    if query.lines:
        quantities = _by_line(purchase, keys, query.lines)
    else:
        quantities = [0] * len(keys) if query.cancel_rest else purchase.outstanding

    repeat = _repeat(snapshot, purchase, query, quantities)
    if repeat and query.cancel_rest and any(purchase.outstanding):
        # The units are recorded already, but the cancelling is new.
        quantities = [0] * len(keys)
    elif repeat:
        notes = [f"Nothing was added: {repeat}"]
        order = shown_in_short(snapshot, purchase, notes)
        return Received(
            **snapshot.header(notes), recorded=False, change_id=None, units_received=0, purchase_order=order
        )
    for line, quantity, outstanding in zip(purchase.lines, quantities, purchase.outstanding, strict=True):
        if quantity > outstanding:
            raise BadRequest(
                f"Nothing was received: {quantity_text(quantity)} of {line.name} is more than the "
                f"{quantity_text(outstanding)} outstanding. Receive what was ordered, and enter any extra "
                "as a new stock count."
            )

    if (query.freight or query.duty) and not any(quantities):
        raise BadRequest("Nothing was recorded: freight and duty go to the units that arrive, and none do.")

    arrived = [key for key, quantity in zip(keys, quantities, strict=True) if quantity]
    with begin() as change:
        now, reference = datetime.now().isoformat("T", "seconds"), one_line(query.reference or "")
        delivery = Delivery(
            *(now, change.id, reference, quantities, not query.already_counted, query.cancel_rest),
            _on_hand(snapshot, keys, quantities, query.already_counted),
            to_micros(Decimal(str(query.freight or 0)) + Decimal(str(query.duty or 0))),
        )
        add_delivery(snapshot.connection, purchase, delivery)
        change.subjects.update([purchase.number, *(f"product {key}" for key in arrived if key)])
        received = f"Received {counted(sum(quantities), 'unit')} of {purchase.number}"
        change.summary = f"{received} and cancelled the rest" if query.cancel_rest else received
    notes = list(_notes(snapshot, purchase, arrived, query))
    order = shown_in_short(snapshot, purchase, notes)
    return Received(
        **snapshot.header(notes),
        recorded=True,
        change_id=change.id,
        units_received=sum(quantities),
        purchase_order=order,
    )


def _on_hand(
    snapshot: Snapshot, keys: Sequence[str | None], quantities: Sequence[float], are_counted: bool
) -> list[float]:
    stock = {key: row.stock or 0 for key, row in products_by_key(snapshot, [*filter(None, keys)]).items()}
    return [
        exact(stock.get(key or "", 0) - units * are_counted)
        for key, units in zip(keys, quantities, strict=True)
    ]


def _by_line(purchase: Purchase, keys: Sequence[str | None], arrived: Sequence[NamedUnits]) -> list[float]:
    """A name is looked for on the order, so a SKU that other products share is no obstacle."""
    by_key = {key: at for at, line in enumerate(purchase.lines) for key in (line.product_key, keys[at])}
    by_name: dict[str, set[int]] = {}
    for at, line in enumerate(purchase.lines):
        for name in (line.sku, line.name):
            by_name.setdefault(plain(name), set()).add(at)
    quantities: list[float] = [0] * len(purchase.lines)
    for units in arrived:
        found = {by_key[units.sku]} if units.sku in by_key else by_name.get(plain(units.sku), set())
        if len(found) != 1:
            ids = some_of(purchase.lines[at].product_key for at in sorted(found) or range(len(keys)))
            fault = "fits several lines of" if found else "is not on"
            raise BadRequest(
                f"Nothing was received: '{units.sku}' {fault} {purchase.number}. Give one of: {ids}."
            )
        quantities[min(found)] = exact(quantities[min(found)] + units.quantity)
    return quantities


def _repeat(
    snapshot: Snapshot, purchase: Purchase, query: NewDelivery, quantities: list[float]
) -> str | None:
    """Why this call is taken for a retry."""
    for earlier in purchase.deliveries:
        alike = list(earlier.quantities) == quantities
        if query.reference and fold(query.reference) == fold(earlier.reference):
            if query.lines and not alike:
                raise BadRequest(
                    f"Nothing was received: '{query.reference}' is already recorded, with other quantities. "
                    f"Give another {argument('reference')}, or undo change {earlier.change_id} first."
                )
            return f"the delivery '{query.reference}' is already recorded."
        today = earlier.at[:10] == snapshot.today.isoformat()
        if query.lines and not query.reference and alike and today:
            return (
                "the same units were already received today. Give a second delivery a "
                f"{argument('reference')}."
            )
    if not query.lines and not any(purchase.outstanding):
        return f"{purchase.number} has nothing outstanding."
    return None


def _notes(
    snapshot: Snapshot, purchase: Purchase, arrived: list[str | None], query: NewDelivery
) -> Iterator[str]:
    if not arrived:
        return
    if query.already_counted:
        yield "Stock is unchanged, because its count already includes these units."
        return
    yield (
        "This adds to Tango's stock, not your platform's. Enter it there too: the next count, imported or "
        "synced, replaces this figure, so the delivery is not counted twice."
    )
    rows = products_by_key(snapshot, [key for key in arrived if key])
    if unknown := sum(key not in rows or rows[key].stock is None for key in arrived):
        yield f"Stock stays unknown for {counted(unknown, 'product')} until a count is entered."
    since = min(purchase.at, snapshot.today.isoformat())
    fresh = [row.name for row in rows.values() if (row.stock_at or "") >= since]
    if fresh and not snapshot.demo:
        yield (
            f"Stock was counted today or since the order for {some_of(fresh, 3)}. If that count included "
            f"this delivery, undo this and receive it with {argument('already_counted')}."
        )
