"""Writes the fees that a sync has read. `paid_costs` sees to it that a file does not double them."""

from sqlalchemy import delete, select

from tango_core.domain.links import Fees
from tango_core.store.bulk import CHUNK, Row, fetch_rows, insert_rows, next_id
from tango_core.store.costs import cost_facts
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.tables import costs


class SyncedFees:
    def __init__(self, change: Change, platform: str, currency: str) -> None:
        self._change, self._platform, self._currency = change, platform, currency
        self._batch: list[Fees] = []

    def add(self, fees: Fees) -> None:
        self._batch.append(fees)
        if len(self._batch) >= CHUNK:
            self.flush()

    def flush(self) -> None:
        change, stated = self._change, {f"{self._platform}:{each.id}": each.costs for each in self._batch}
        new: dict[Row, str] = {
            (f"{source_id}/{turn}", *cost_facts(cost, self._currency, self._platform)): source_id
            for source_id, some in stated.items()
            for turn, cost in enumerate(some)
        }
        stored = fetch_rows(change.connection, select(costs).where(among(costs.c.source_id, stated)))
        # Between its id and its last three columns, a row has what was stated.
        gone = {row[0]: row[-3] for row in stored if not new.pop(row[1:-3], None)}
        change.connection.execute(delete(costs).where(among(costs.c.id, gone)))
        numbered = enumerate(new.items(), next_id(change.connection, costs))
        insert_rows(change.connection, costs, [(at, *row, 0, change.id, its) for at, (row, its) in numbered])
        change.order_ids.extend({*gone.values()} - {0})
        change.affects_costs |= bool(gone or new)
        self._batch = []
