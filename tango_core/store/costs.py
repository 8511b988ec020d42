"""What selling has cost, as statements and tables list it. A cost that two files list is stored once."""

from collections import Counter

from sqlalchemy import delete, select

from tango_core.domain.cost_sheets import Typed, corrected, described_once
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


def cost_facts(cost: Cost, usual_currency: str, file: str) -> Row:
    """Its columns from `platform` to `paid`."""
    step = micros_per_minor(currency := cost.currency or usual_currency)
    stated = local_time(cost.stated_at) if cost.stated_at else "", file, lookup_form(cost.joined_to)
    amounts = to_minor(cost.amount, step), None if cost.paid is None else to_minor(cost.paid, step)
    return *_about(cost), currency, *stated, *_days(cost), *amounts


def _about(cost: Cost) -> tuple[str, ...]:
    return cost.platform, cost.category, lookup_form(cost.order), cost.name, cost.channel, cost.description


def _days(cost: Cost) -> tuple[int, int]:
    return day_number(cost.day), day_number(cost.last_day or cost.day)


class CostLoader:
    """For one source."""

    def __init__(self, change: Change, log: SourceLog, currency: str) -> None:
        """`currency` is that of costs which name none."""
        self.outcomes = Counter[str]()
        self._change, self._log, self._currency = change, log, currency
        self._seen = Counter[str]()
        self._batch: dict[str, Row] = {}
        self._days_of_table: set[int] = set()
        self._first_id = next_id(change.connection, costs)

    def add(self, cost: Cost) -> None:
        about, days = _about(cost), _days(cost)
        identity = digest(repr((*days, to_minor(cost.amount, 1), *map(fold, about))))
        # Two equal charges on one day are two, in every file that has that day.
        self._seen[identity] += 1
        key = f"{identity}-{self._seen[identity]}"
        self._batch[key] = *cost_facts(cost, self._currency, self._log.own_name), 0, self._change.id
        if cost.platform == TABLE:
            self._days_of_table.add(days[0])
        if len(self._batch) >= CHUNK:
            self._flush()

    def finish(self) -> Counter[str]:
        self._flush()
        if self._days_of_table:
            self._set_against_earlier_tables()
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

    def _set_against_earlier_tables(self) -> None:
        connection, first, last = self._change.connection, min(self._days_of_table), max(self._days_of_table)
        of_tables = select(*(costs.c[name] for name in Typed._fields)).where(costs.c.platform == TABLE)
        is_near = costs.c.day.between(first, last) | (costs.c.file == self._log.own_name)
        earlier = list(
            map(Typed._make, fetch_rows(connection, of_tables.where(costs.c.id < self._first_id, is_near)))
        )
        if not (unlisted := [row for row in earlier if not self._lists(row.key)]):
            return
        new = list(map(Typed._make, fetch_rows(connection, of_tables.where(costs.c.id >= self._first_id))))
        pairs = described_once(unlisted, new)
        sheet = [row for row in earlier if row.file == self._log.own_name]
        dropped = [row for row in unlisted if row.file == self._log.own_name and row not in pairs]
        gone = corrected(sheet, dropped, new, range(first, last + 1))
        self.outcomes.update(new=-len(pairs), unchanged=len(pairs))
        if gone:
            rows = connection.execute(select(costs).where(among(costs.c.id, gone))).mappings().all()
            self._change.keep(costs, rows)
            self._change.order_ids.extend({row["order_id"] for row in rows} - {0})
            self._change.affects_costs = True
            self._log.notes.append(f"Removed {counted(len(gone), 'cost')} that this file no longer has.")
        connection.execute(delete(costs).where(among(costs.c.id, [*gone, *pairs.values()])))

    def _lists(self, key: str) -> bool:
        identity, _, turn = key.rpartition("-")
        return int(turn) <= self._seen[identity]
