"""Where a plain table's orders stand: their status words, and when they were paid, sent and refunded."""

from collections.abc import Sequence

from tango_core.domain.records import Fulfilment, Order, Payment
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.table import InputTable

TIMES = ("paid_at", "shipped_at", "delivered_at", "refunded_at")


class Progress:
    def __init__(self, table: InputTable, dates: Dates) -> None:
        self._table, self._dates = table, dates
        self.statuses = Statuses(table)
        # Orders with a shipment that a file of a later date would count.
        self.planned: set[str] = set()

    def add_times(self, heads: Batch, orders: Sequence[Order]) -> None:
        if self._table.filled.isdisjoint(TIMES):
            return
        # A later date is only a plan.
        last_day = self._table.as_of.date()
        times = (heads.read(self._dates.moment, field) for field in TIMES)
        for order, paid, shipped, delivered, refunded in zip(orders, *times, strict=True):
            for refund in order.refunds:
                refund.at = refunded
            if paid:
                order.payments = [Payment("captured", at=paid)]
            steps = {"shipped": shipped, "delivered": delivered}
            order.fulfilments = [
                Fulfilment(stage, at) for stage, at in steps.items() if at and at.date() <= last_day
            ]
            if len(order.fulfilments) < bool(shipped) + bool(delivered):
                self.planned.add(order.number)
            if order.status == "unknown" and order.fulfilments:
                order.status = "delivered" if order.fulfilments[-1].stage == "delivered" else "shipped"
