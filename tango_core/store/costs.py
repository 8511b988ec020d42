"""What selling has cost, as statements and tables list it. A cost that two files list is stored once."""

from collections import Counter

from sqlalchemy import delete, select

from tango_core.domain.identity import digest
from tango_core.domain.money import micros_per_minor, to_minor
from tango_core.domain.periods import day_number
from tango_core.domain.records import TABLE, Cost, SourceLog
from tango_core.domain.stock import local_time
from tango_core.domain.text import counted, fold
from tango_core.store.bulk import CHUNK, Row, fetch_rows, insert_rows, next_id
from tango_core.store.documents import lookup_form
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.tables import costs


class CostLoader:
    """For one source."""

    def __init__(self, change: Change, log: SourceLog, currency: str) -> None:
        """`currency` is that of costs which name none."""
        self.outcomes = Counter[str]()
        self._change, self._log, self._currency = change, log, currency
        self._seen = Counter[str]()
        self._batch: dict[str, Row] = {}
        self._days_of_table: set[int] = set()

    def add(self, cost: Cost) -> None:
        currency = cost.currency or self._currency
        step, days = micros_per_minor(currency), (day_number(cost.day), day_number(cost.last_day or cost.day))
        about = (
            cost.platform,
            cost.category,
            lookup_form(cost.order),
            cost.name,
            cost.channel,
            cost.description,
        )
        identity = digest(repr((*days, to_minor(cost.amount, 1), *map(fold, about))))
        # Two equal charges on one day are two, in every file that has that day.
        self._seen[identity] += 1
        key = f"{identity}-{self._seen[identity]}"
        amounts = to_minor(cost.amount, step), None if cost.paid is None else to_minor(cost.paid, step)
        stated = local_time(cost.stated_at) if cost.stated_at else "", self._log.name
        self._batch[key] = *about, currency, *stated, *days, *amounts, 0, self._change.id
        if cost.platform == TABLE:
            self._days_of_table.add(days[0])
        if len(self._batch) >= CHUNK:
            self._flush()

    def finish(self) -> Counter[str]:
        self._flush()
        if self._days_of_table:
            self._drop_corrected()
        return self.outcomes

    def _flush(self) -> None:
        connection, rows, self._batch = self._change.connection, self._batch, {}
        for key in connection.scalars(select(costs.c.key).where(among(costs.c.key, rows))) if rows else ():
            self.outcomes["unchanged"] += bool(rows.pop(key))
        if rows:
            numbered = enumerate(rows.items(), next_id(connection, costs))
            insert_rows(connection, costs, [(number, key, *row) for number, (key, row) in numbered])
            self.outcomes["new"] += len(rows)
            self._change.affects_costs = True

    def _drop_corrected(self) -> None:
        """A sheet that comes again, under its name and with some of its rows, speaks for its days."""
        connection, days = self._change.connection, self._days_of_table
        earlier = select(costs.c.id, costs.c.key).where(
            *(
                costs.c.platform == TABLE,
                costs.c.file == self._log.name,
                costs.c.change_id != self._change.id,
            ),
            costs.c.day.between(min(days), max(days)),
        )
        rows = fetch_rows(connection, earlier)
        ids = [
            at
            for at, key in rows
            for identity, _, turn in [key.rpartition("-")]
            if int(turn) > self._seen[identity]
        ]
        if 0 < len(ids) < len(rows):
            gone = connection.execute(select(costs).where(among(costs.c.id, ids))).mappings().all()
            self._change.keep(costs, gone)
            connection.execute(delete(costs).where(among(costs.c.id, ids)))
            self._change.order_ids.extend({row["order_id"] for row in gone} - {0})
            self._change.affects_costs = True
            self._log.notes.append(f"Removed {counted(len(gone), 'cost')} that this file no longer has.")
