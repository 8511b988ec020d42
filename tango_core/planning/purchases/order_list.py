"""Finds purchase orders and shows them."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from tango_core.domain.errors import BadRequest
from tango_core.domain.money import from_micros, micros_per_minor, to_major
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.purchases import Purchase, value_of
from tango_core.domain.text import counted, fold, some_of
from tango_core.planning.models.purchases import OrderedLine, PurchaseOrder, PurchaseOrders, PurchaseQuery
from tango_core.planning.purchases.documents import document
from tango_core.store.purchases import read_purchases
from tango_core.store.snapshot import Snapshot

# The order's own fields, with a long note, take the rest.
_LINES_BUDGET = ROW_BUDGET - 7_000


def list_purchase_orders(snapshot: Snapshot, query: PurchaseQuery) -> PurchaseOrders:
    purchases, pager = read_purchases(snapshot.connection), snapshot.pager(query)
    if query.purchase_order_id:
        order = shown(snapshot, purchase_numbered(purchases, query.purchase_order_id))
        lines, notes = order.lines or [], list(order_notes(order))
        text = document(order, snapshot.name, query.export) if query.export else None
        if text and snapshot.paged and len(text.encode("unicode_escape")) > _LINES_BUDGET:
            raise BadRequest(
                f"That document is too long to send. `tango purchase export {order.id}` saves it."
            )
        order.lines, paging = pager.take(
            [] if text else lines[pager.window], 0 if text else len(lines), _LINES_BUDGET
        )
        order.lines = order.lines or None
        return PurchaseOrders(
            **snapshot.header(notes, pager.notes), **paging, purchase_orders=[order], document=text
        )
    if query.export:
        raise BadRequest("`export` needs a `purchase_order_id`.")

    found = [
        each
        for each in reversed(purchases)
        if query.status in (None, "open" if any(each.outstanding) else each.status)
        and fold(query.supplier or each.supplier) == fold(each.supplier)
    ]
    rows = (shown(snapshot, each).model_copy(update={"lines": None}) for each in found[pager.window])
    page, paging = pager.take(rows, len(found))
    overdue = [each.number for each in found if _is_overdue(each, snapshot.today)]
    notes = [f"Overdue, and still counted as on order: {some_of(overdue)}."] if overdue else []
    if not found:
        notes.append(
            "No purchase order matches." if purchases else "No purchase order was made in Tango yet."
        )
    return PurchaseOrders(**snapshot.header(notes, pager.notes), **paging, purchase_orders=page)


def purchase_numbered(purchases: Sequence[Purchase], name: str) -> Purchase:
    number = re.fullmatch(r"(?:po|#)?[\s-]*([0-9]{1,9})", name, re.IGNORECASE)
    for purchase in purchases:
        if number and purchase.id == int(number[1]):
            return purchase
    latest = some_of(each.number for each in reversed(purchases))
    raise BadRequest(
        f"There is no purchase order '{name}'. "
        + (f"The latest are {latest}." if latest else "None was made yet.")
    )


def shown(snapshot: Snapshot, purchase: Purchase) -> PurchaseOrder:
    currency = purchase.currency
    costs = [
        None
        if line.unit_cost is None
        else value_of(line.quantity, line.unit_cost, micros_per_minor(currency))
        for line in purchase.lines
    ]
    known = [cost for cost in costs if cost is not None]
    return PurchaseOrder(
        id=purchase.number,
        supplier=purchase.supplier or None,
        status=purchase.status,
        created_on=date.fromisoformat(purchase.at[:10]),
        expected_on=purchase.expected_on,
        overdue=_is_overdue(purchase, snapshot.today),
        reference=purchase.reference or None,
        note=purchase.note or None,
        currency=currency,
        line_count=len(purchase.lines),
        units=sum(line.quantity for line in purchase.lines),
        outstanding_units=sum(purchase.outstanding),
        cost=to_major(sum(known), currency) if known else None,
        lines=[
            OrderedLine(
                product_id=line.product_key,
                product_name=line.name,
                sku=line.sku,
                quantity=line.quantity,
                received=received,
                outstanding=outstanding,
                unit_cost=from_micros(line.unit_cost),
                cost=None if cost is None else to_major(cost, currency),
            )
            for line, received, outstanding, cost in zip(
                purchase.lines, purchase.received, purchase.outstanding, costs, strict=True
            )
        ],
    )


def shown_in_short(snapshot: Snapshot, purchase: Purchase, notes: list[str]) -> PurchaseOrder:
    """For the reply to a change, which has no cursor."""
    order = shown(snapshot, purchase)
    notes += order_notes(order)
    order.lines = snapshot.fitting(order.lines or [], _LINES_BUDGET)
    if len(order.lines) < order.line_count:
        notes.append(
            f"These are {len(order.lines)} of its {order.line_count:,} lines. `list_purchase_orders` has all."
        )
    return order


def order_notes(order: PurchaseOrder) -> Iterator[str]:
    if costless := sum(line.cost is None for line in order.lines or []):
        yield f"No cost is known for {counted(costless, 'line')}, and the order's cost leaves them out."


def _is_overdue(purchase: Purchase, today: date) -> bool:
    return purchase.expected_on < today and any(purchase.outstanding)
