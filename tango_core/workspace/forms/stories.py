"""What is particular to the built-in forms."""

from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from tango_core.catalog.lookup import one_product
from tango_core.changes.models import UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import digits, money_text, to_major
from tango_core.domain.records import COUNTED_STATUSES
from tango_core.domain.replies import Reply
from tango_core.domain.text import counted, one_line, some_of
from tango_core.fulfillment.naming import order_named
from tango_core.store.journal import Begin
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import order_lines, refund_lines
from tango_core.workspace.applying import Applier, Plan, as_query

Answers = Mapping[str, Any]


def _returnable_order(snapshot: Snapshot, name: str, _earlier: Answers) -> None:
    if (status := order_named(snapshot, name).row.status) not in COUNTED_STATUSES:
        raise BadRequest(f"Order {name} has the status {status}, so nothing of it can be returned.")


def _on_the_order(snapshot: Snapshot, items: list[dict[str, Any]], earlier: Answers) -> None:
    if "order" not in earlier:
        raise BadRequest("Answer `order` first.")
    order, kept = order_named(snapshot, earlier["order"]).row, Counter[int]()
    for table in (order_lines, refund_lines):
        for item, units in snapshot.connection.execute(
            select(table.c.item_id, table.c.units).where(table.c.order_id == order.id)
        ):
            kept[int(snapshot.products.product_of_item[item])] += units
    for each in items:
        product = one_product(snapshot, each["sku"])
        if product.id not in kept:
            raise BadRequest(f"{product.name} is not on order {order.number}. `find_orders` shows its lines.")
        if "quantity" not in each and kept[product.id] > 1:
            raise BadRequest(
                f"The order has {kept[product.id]:,} of {product.name}. Give the `quantity` that came back."
            )
        if each.setdefault("quantity", 1) > kept[product.id]:
            left = counted(max(kept[product.id], 0), "unit")
            raise BadRequest(f"Order {order.number} has {left} of {product.name}, after earlier returns.")


def _within_the_total(snapshot: Snapshot, amount: float, earlier: Answers) -> None:
    if "order" not in earlier:
        raise BadRequest("Answer `order` first.")
    order = order_named(snapshot, earlier["order"])
    left, currency = max(order.row.total - order.refunded, 0), order.row.currency
    if order.row.priced and Decimal(str(amount)).scaleb(digits(currency)) > left:
        raise BadRequest(
            f"Only {money_text(to_major(left, currency), currency)} of that order is not yet refunded."
        )


def _supplier_setup(snapshot: Snapshot, answers: Answers) -> Plan:
    supplier = one_line(answers["supplier"])
    terms = {name: answers[name] for name in ("case_pack", "min_order") if name in answers}
    products = [{"sku": each["sku"], "supplier": supplier, **terms} for each in answers["products"]]
    lead = {"supplier": supplier, "lead_time_days": answers["lead_time_days"]}
    query = as_query(UpdateQuery, {"products": products, "suppliers": [lead]})

    def make(begin: Begin) -> Reply:
        with begin() as change:
            return update_products(snapshot, change, query)

    more = "".join(f", {name.replace('_', ' ')} {value:,}" for name, value in terms.items())
    names = some_of(each["name"] for each in answers["products"])
    return Plan(
        f"Buy {names} from {supplier}: lead time {counted(answers['lead_time_days'], 'day')}{more}.", make
    )


# By form and question. Each sees the earlier answers, and refuses an answer that cannot be right.
CHECKS: dict[str, dict[str, Callable[[Snapshot, Any, Answers], None]]] = {
    "return_intake": {"order": _returnable_order, "items": _on_the_order, "amount": _within_the_total},
}
APPLIERS = {"supplier_setup": Applier("edit", _supplier_setup)}
