"""What is stored of an order's payment and progress, read the same way whatever its source."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Row, Table, select

from tango_core.domain.identity import customer_label
from tango_core.domain.records import COUNTED_STATUSES, OUTSTANDING
from tango_core.fulfillment.models import PaymentState
from tango_core.store.bulk import chunks
from tango_core.store.escalations import OrderName
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, fulfilments, items, order_lines, orders, payments, refunds

AnyRow = Row[*tuple[Any, ...]]
SENT = ("shipped", "delivered")
_PAYMENT_STATES: dict[str, PaymentState] = {
    **dict.fromkeys(("paid", "captured", "partially_refunded"), "captured"),
    **dict.fromkeys(("pending", "partially_paid"), "pending"),
    **dict.fromkeys(("failed", "expired", "voided"), "failed"),
    "authorized": "authorized",
    "refunded": "refunded",
}
_ON_DELIVERY = re.compile(r"\bcod\b|on delivery", re.IGNORECASE)


class Stage(NamedTuple):
    """Blank text is unknown."""

    name: str
    since: str = ""
    carrier: str = ""
    tracking: str = ""
    error: str = ""


@dataclass
class OrderFacts:
    row: AnyRow
    payments: list[AnyRow]
    steps: list[AnyRow]
    refunds: list[AnyRow]
    has_goods_to_ship: bool

    @property
    def name(self) -> OrderName:
        return self.row.platform, self.row.number

    @property
    def customer(self) -> str:
        return customer_label(self.row.buyer_name, self.row.key)

    @property
    def refunded(self) -> int:
        return sum(refund.amount for refund in self.refunds)

    @property
    def payment(self) -> PaymentState:
        if 0 < self.row.total <= self.refunded:
            return "refunded"
        return _PAYMENT_STATES.get(self.stated_payment, "unknown")

    @property
    def stated_payment(self) -> str:
        return str(self.row.payment_status or (self.payments[-1].status if self.payments else ""))

    @property
    def balance(self) -> int | None:
        """What the source says was never paid, whatever status it gives."""
        return next((each.amount for each in self.payments if each.status == OUTSTANDING), None)

    @property
    def captured(self) -> int | None:
        """Before refunds. None where the source does not say."""
        if self.balance is not None and self.row.priced:
            return max(int(self.row.total) - self.balance, 0)
        if self.payment == "unknown" or self.stated_payment == "partially_paid":
            return None
        if self.payment in ("captured", "refunded"):
            return self.row.total if self.row.priced else None
        return 0

    @property
    def paid_at(self) -> str:
        paid = (
            each.at for each in self.payments if _PAYMENT_STATES.get(each.status) in ("captured", "refunded")
        )
        return max(paid, default="")

    @property
    def pays_on_delivery(self) -> bool:
        return any(_ON_DELIVERY.search(each.method) for each in self.payments)

    @property
    def stage(self) -> Stage:
        """A source that names no stage gets none made up: its order is `unshipped` since it was paid."""
        status, placed_at = self.row.status, self.row.placed_at
        if status not in COUNTED_STATUSES:
            return Stage(status, self.row.cancelled_at)
        # A parcel that has gone says nothing of the rest of a pending order.
        steps = [
            step for step in self.steps if status == "unknown" or (step.stage in SENT) == (status in SENT)
        ]
        if steps:
            last = max(steps, key=lambda step: (step.at, step.position))
            since = last.at or ("" if last.stage in SENT else max(placed_at, self.paid_at))
            return Stage(last.stage, since, last.carrier, last.tracking, last.error)
        if status != "pending":
            return Stage(status)
        return Stage("partly_shipped" if self.steps else "unshipped", max(placed_at, self.paid_at))


def read_facts(snapshot: Snapshot, order_ids: Sequence[int]) -> Iterator[OrderFacts]:
    connection = snapshot.connection
    is_goods = snapshot.of_items(snapshot.products.is_goods)
    named = select(orders, customers.c.key).outerjoin(customers, customers.c.id == orders.c.customer_id)
    shipping = select(order_lines.c.order_id, order_lines.c.item_id).join(
        items, items.c.id == order_lines.c.item_id
    )
    shipping = shipping.where(items.c.ships == 1, order_lines.c.units > 0)
    for chunk in chunks(order_ids):
        parts = [_by_order(snapshot, table, chunk) for table in (payments, fulfilments, refunds)]
        lines = connection.execute(shipping.where(order_lines.c.order_id.in_(chunk)))
        with_goods = {order_id for order_id, item in lines if is_goods[item]}
        for row in connection.execute(named.where(orders.c.id.in_(chunk)).order_by(orders.c.id)).all():
            paid, steps, refunded = (part[row.id] for part in parts)
            yield OrderFacts(row, paid, steps, refunded, row.id in with_goods)


def _by_order(snapshot: Snapshot, table: Table, order_ids: Sequence[int]) -> dict[int, list[AnyRow]]:
    found: defaultdict[int, list[AnyRow]] = defaultdict(list)
    chosen = select(table).where(table.c.order_id.in_(order_ids)).order_by(table.c.order_id, table.c.position)
    for row in snapshot.connection.execute(chosen):
        found[row.order_id].append(row)
    return found
