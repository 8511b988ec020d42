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
from tango_core.orders.lines import SoldLine, read_lines
from tango_core.orders.numbers import SHOWN_NUMBER
from tango_core.store.bulk import chunks
from tango_core.store.escalations import OrderName
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, fulfilments, orders, payments, refund_lines, refunds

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
_UNEXPLAINED = select(refunds.c.order_id).where(
    refunds.c.itemised == 0,
    ~select(refund_lines)
    .where(refund_lines.c.order_id == refunds.c.order_id, refund_lines.c.refund == refunds.c.position)
    .where(refund_lines.c.units != 0)
    .exists(),
)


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
    lines: list[SoldLine]
    # Those of them that go in a parcel.
    goods: list[SoldLine]
    # Money went back, and nothing says for which units.
    has_unexplained_refund: bool

    @property
    def number(self) -> str:
        return str(self.row.shown_number)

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
        if self.row.status == "not_paid":
            return "failed"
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
    def left_to_ship(self) -> list[tuple[SoldLine, float]]:
        """Lines and their units. A line of which the source does not say counts whole."""
        left = (
            (line, line.kept if line.row.unshipped is None else min(line.row.unshipped, line.kept))
            for line in self.goods
        )
        return [(line, units) for line, units in left if units > 0]

    @property
    def is_partly_shipped(self) -> bool:
        """For an order that has not shipped as a whole."""
        return any(step.stage in (*SENT, "partly_shipped") for step in self.steps) or any(
            line.row.unshipped is not None and line.row.unshipped < line.kept for line in self.goods
        )

    @property
    def stage(self) -> Stage:
        """A source that names no stage gets none made up: its order is `unshipped` since it was paid."""
        status, placed_at = (
            "pending" if self.row.status == "not_paid" else self.row.status,
            self.row.placed_at,
        )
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
        name = "partly_shipped" if self.is_partly_shipped else "unshipped"
        return Stage(name, max(placed_at, self.paid_at))


def read_facts(snapshot: Snapshot, order_ids: Sequence[int]) -> Iterator[OrderFacts]:
    connection = snapshot.connection
    is_goods = snapshot.of_items(snapshot.products.is_goods)
    named = select(orders, SHOWN_NUMBER, customers.c.key)
    named = named.outerjoin(customers, customers.c.id == orders.c.customer_id).order_by(orders.c.id)
    for chunk in chunks(order_ids):
        parts = [_by_order(snapshot, table, chunk) for table in (payments, fulfilments, refunds)]
        lines = read_lines(connection, chunk)
        unexplained = set(connection.scalars(_UNEXPLAINED.where(refunds.c.order_id.in_(chunk))))
        for row in connection.execute(named.where(orders.c.id.in_(chunk))).all():
            paid, steps, refunded = (part[row.id] for part in parts)
            sold = lines[row.id]
            goods = [
                each
                for each in sold
                if each.row.ships and each.figures.units > 0 and is_goods[each.row.item_id]
            ]
            yield OrderFacts(row, paid, steps, refunded, sold, goods, row.id in unexplained)


def _by_order(snapshot: Snapshot, table: Table, order_ids: Sequence[int]) -> dict[int, list[AnyRow]]:
    found: defaultdict[int, list[AnyRow]] = defaultdict(list)
    chosen = select(table).where(table.c.order_id.in_(order_ids)).order_by(table.c.order_id, table.c.position)
    for row in snapshot.connection.execute(chosen):
        found[row.order_id].append(row)
    return found
