"""Checks a return against its order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from tango_core.catalog.lookup import one_product
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import digits, divide, money_text, to_major
from tango_core.domain.quantities import MILLIONTHS, exact, quantity_text
from tango_core.domain.records import COUNTED_STATUSES
from tango_core.domain.text import counted, some_of
from tango_core.fulfillment.facts import AnyRow
from tango_core.fulfillment.order_lookup import order_named
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import order_lines, orders, refund_lines

NAME = "return_intake"
Answers = Mapping[str, Any]


def _returnable_order(snapshot: Snapshot, name: str, _earlier: Answers) -> None:
    if (status := order_named(snapshot, name).row.status) not in COUNTED_STATUSES:
        raise BadRequest(f"Order {name} has the status {status}, so nothing of it can be returned.")


def _on_the_order(snapshot: Snapshot, items: list[dict[str, Any]], earlier: Answers) -> None:
    if "order" not in earlier:
        raise BadRequest("Answer `order` first.")
    order, kept = order_named(snapshot, earlier["order"]).row, defaultdict[int, float](int)
    for table in (order_lines, refund_lines):
        for item, units in snapshot.connection.execute(
            select(table.c.item_id, table.c.units).where(table.c.order_id == order.id)
        ):
            number = int(snapshot.products.product_of_item[item])
            kept[number] = exact(kept[number] + units)
    for each in items:
        product = one_product(snapshot, each["sku"])
        if product.id not in kept:
            raise BadRequest(f"{product.name} is not on order {order.number}. `find_orders` shows its lines.")
        if "quantity" not in each and (product.in_fractions or kept[product.id] > 1):
            bought = quantity_text(kept[product.id])
            raise BadRequest(f"The order has {bought} of {product.name}. Give the `quantity` that came back.")
        if each.setdefault("quantity", 1) > kept[product.id]:
            left = counted(max(kept[product.id], 0), "unit")
            raise BadRequest(f"Order {order.number} has {left} of {product.name}, after earlier returns.")


def _within_the_total(snapshot: Snapshot, amount: float, earlier: Answers) -> None:
    if "order" not in earlier:
        raise BadRequest("Answer `order` first.")
    order = order_named(snapshot, earlier["order"])
    left, currency = max(order.row.total - order.refunded, 0), order.row.currency
    if order.row.priced and Decimal(str(amount)).scaleb(digits(currency)) > left:
        raise BadRequest(f"Only {_money(order.row, left)} of that order is not yet refunded.")


def remarks(snapshot: Snapshot, answers: Answers) -> Iterator[str]:
    """What whoever grants the refund should know, though it proves no answer wrong."""
    if "order" not in answers:
        return
    facts = order_named(snapshot, answers["order"])
    order = facts.row
    if order.status == "pending":
        yield f"Order {order.number} is not marked as sent."
    if facts.refunded:
        refunded = _money(order, facts.refunded)
        yield f"{refunded} of the order was refunded before. Check that it was not for these items."
    if not order.priced:
        yield "The order has no prices, so an amount is not checked."
    returned = {one_product(snapshot, each["sku"]).id: each["quantity"] for each in answers.get("items", ())}
    if returned and order.priced:
        worth = _worth(snapshot, order, returned)
        yield f"These items were sold for {_money(order, worth)}, after discounts, without tax or shipping."
        if answers.get("amount", 0) > to_major(worth + order.tax + order.shipping, order.currency):
            yield "The amount is more than that and all of the order's tax and shipping together."
    if credited := _credit_notes(snapshot, order, returned):
        yield f"This customer has since been credited for such an item, on {some_of(credited)}."


def _worth(snapshot: Snapshot, order: AnyRow, returned: Mapping[int, float]) -> int:
    units, value = defaultdict[int, int](int), defaultdict[int, int](int)
    sold = select(order_lines).where(order_lines.c.order_id == order.id, order_lines.c.units > 0)
    for line in snapshot.connection.execute(sold):
        product = int(snapshot.products.product_of_item[line.item_id])
        units[product] += round(line.units * MILLIONTHS)
        value[product] += line.gross - line.discounts
    return sum(
        divide(value[product] * round(quantity * MILLIONTHS), units[product])
        for product, quantity in returned.items()
    )


def _credit_notes(snapshot: Snapshot, order: AnyRow, returned: Mapping[int, float]) -> list[str]:
    """A plain table does not say which order a credit note is for."""
    later = (
        select(orders.c.number, order_lines.c.item_id)
        .join(order_lines, order_lines.c.order_id == orders.c.id)
        .where(
            orders.c.customer_id == order.customer_id,
            orders.c.status == "credit_note",
            orders.c.day >= order.day,
        )
    )
    found = snapshot.connection.execute(later) if returned and order.customer_id else ()
    return sorted({number for number, item in found if snapshot.products.product_of_item[item] in returned})


def _money(order: AnyRow, minor: int) -> str:
    return money_text(to_major(minor, order.currency), order.currency)


# By question. Each sees the earlier answers, and refuses an answer that cannot be right.
CHECKS: dict[str, Callable[[Snapshot, Any, Answers], None]] = {
    "order": _returnable_order,
    "items": _on_the_order,
    "amount": _within_the_total,
}
