"""Where a plain table's orders stand: their status words, and when they were paid, shipped and delivered."""

from collections.abc import Sequence

from tango_core.domain.errors import BadRequest
from tango_core.domain.records import VOID_STATUSES, Fulfilment, Order, Payment
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats.plain_statuses import Standing, standing, standing_with_payment
from tango_core.sources.files.table import Table

TIMES = ("paid_at", "shipped_at", "delivered_at")
_NOT_KNOWN = (
    "Orders count as sales though Tango does not know their status: {}. "
    "`--status WORD=cancelled` says what one means."
)


class Progress:
    def __init__(self, table: Table, dates: Dates) -> None:
        self._table, self._dates = table, dates
        self._meanings = {cells.keyword(word): meaning for word, meaning in table.options.statuses.items()}
        if wrong := [meaning for meaning in self._meanings.values() if not standing(meaning).is_known]:
            raise BadRequest(
                f"`--status` does not know '{wrong[0]}'. "
                "Use pending, shipped, delivered, cancelled or refunded."
            )

    def standings(self, batch: Batch) -> list[Standing]:
        table, words = self._table, batch.cells("status")
        if self._meanings:
            words = [self._meanings.get(word, word) for word in batch.read(cells.keyword, "status")]
            batch = Batch(batch.places, batch.numbers, batch.columns | {"status": words})
        states = batch.read(standing, "status")
        for word in sorted(set(words)):
            if not standing(word).is_known:
                table.remark(_NOT_KNOWN, word.strip())
        if "payment" in table.filled:
            states = batch.read(standing_with_payment, "status", "payment")
            for word in sorted(set(batch.cells("payment"))):
                if not standing_with_payment("", word).is_known:
                    table.remark("Tango does not know these payment statuses: {}.", word.strip())
        if "returned" in table.filled:
            returned = batch.read(cells.flag, "returned")
            states = [
                state._replace(payment="refunded") if back else state
                for state, back in zip(states, returned, strict=True)
            ]
        return states

    def void_rows(self, batch: Batch) -> list[bool]:
        return [state.status in VOID_STATUSES for state in self.standings(batch)]

    def add_times(self, heads: Batch, orders: Sequence[Order]) -> None:
        if self._table.filled.isdisjoint(TIMES):
            return
        # A later date is only a plan.
        last_day = self._table.as_of.date()
        times = (heads.read(self._dates.moment, field) for field in TIMES)
        for order, paid, shipped, delivered in zip(orders, *times, strict=True):
            if paid:
                order.payments = [Payment("captured", at=paid)]
            steps = {"shipped": shipped, "delivered": delivered}
            order.fulfilments = [
                Fulfilment(stage, at) for stage, at in steps.items() if at and at.date() <= last_day
            ]
            if order.status == "unknown" and order.fulfilments:
                order.status = "delivered" if order.fulfilments[-1].stage == "delivered" else "shipped"
