"""Reads the chosen entries or lines, a block at a time, so memory does not grow with the shop."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, Select, bindparam, select

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.periods import Period, day_number
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.arrays import Columns
from tango_core.store.bulk import Row
from tango_core.store.database import check_deadline
from tango_core.store.derived_facts import DERIVED_FACTS
from tango_core.store.ledger.layout import AMOUNTS, BY_DAY, COUNTS, FLAGS, in_steps, item_column, line_column
from tango_core.store.ledger.tables import ledger_blocks, ledger_columns
from tango_core.store.sales_facts import ENTRY_FACTS, LINE_FACTS

_START, _END = bindparam("start", type_=Integer), bindparam("end", type_=Integer)
_OVERLAPS = (ledger_blocks.c.last_day >= _START) & (ledger_blocks.c.first_day < _END)
_IS_INSIDE = (ledger_blocks.c.first_day >= _START) & (ledger_blocks.c.last_day < _END)
_HAS_ORDERS = (ledger_blocks.c.last_order >= bindparam("first")) & (ledger_blocks.c.id <= bindparam("last"))
_OVERLAPPING, _INSIDE, _AT_THE_EDGES = (
    select(ledger_columns)
    .where(
        ledger_columns.c.block.in_(select(ledger_blocks.c.id).where(blocks, _HAS_ORDERS)),
        ledger_columns.c.name.in_(bindparam("names", expanding=True)),
    )
    .order_by(ledger_columns.c.block)
    for blocks in (_OVERLAPS, _IS_INSIDE, _OVERLAPS & ~_IS_INSIDE)
)
# Its columns as stored, and the step of each. Only the chosen rows need be multiplied by it.
_Block = tuple[Columns, dict[str, int]]
_ENTRY = line_column("entry")
# Each column's stored name. One that is in neither is an error, never a column of zeros.
_OF_ENTRIES = {name: name for name in (*ENTRY_FACTS, *DERIVED_FACTS, *AMOUNTS, *COUNTS)}
_OF_LINES = _OF_ENTRIES | {name: line_column(name) for name in (*LINE_FACTS, *AMOUNTS, *FLAGS)}


@dataclass(frozen=True)
class Selection:
    period: Period = field(default_factory=Period)
    # The values allowed in a column: listed, or true at each. With `item`, lines are chosen.
    where: Mapping[str, Collection[int] | Flags] = field(default_factory=dict)
    # The last `minute` that counts on the period's last day, where that is not all of it.
    until: int | None = None
    # Blocks with none of these order ids are not read.
    orders: range = range(2**31 - 1)

    def only(self, **where: Collection[int] | Flags) -> Self:
        return replace(self, where={**self.where, **where})

    def during(self, period: Period) -> Self:
        return replace(self, period=period)


class Rows:
    """The chosen entries of one block or, `by_line`, their chosen lines."""

    def __init__(self, block: _Block, selection: Selection, by_line: bool) -> None:
        columns, self._steps = block
        self._columns, self.by_line = columns, by_line
        self._names = _OF_LINES if by_line else _OF_ENTRIES
        self._entries: Numbers | None = None
        chosen = self._chosen_entries(selection)
        if by_line and chosen is not None:
            chosen = chosen.take(columns[_ENTRY])
        if (items := selection.where.get("item")) is not None:
            wanted = _allowed(self._stored(line_column("item")), items)
            chosen = wanted if chosen is None else chosen & wanted
        self._chosen = None if chosen is None else np.flatnonzero(chosen)

    def __len__(self) -> int:
        return len(self._columns[_ENTRY if self.by_line else "day"] if self._chosen is None else self._chosen)

    def __getitem__(self, name: str) -> Numbers:
        return self.narrow(name).astype(np.int64, copy=False)

    def quantity(self, name: str) -> NDArray[np.float64]:
        return cast(NDArray[np.float64], self.narrow(name) / MILLIONTHS)

    def narrow(self, name: str, groups: NDArray[Any] | None = None) -> NDArray[Any]:
        """In its stored type, which arithmetic could overflow. With `groups`, the group of each value."""
        values = self._stored(stored_as := self._names[name])
        if self.by_line and stored_as == name:
            return (values if groups is None else groups.take(values)).take(self.entries)
        values = values if self._chosen is None else values.take(self._chosen)
        return in_steps(values, self._steps.get(stored_as, 1)) if groups is None else groups.take(values)

    @property
    def entries(self) -> Numbers:
        """Each line's."""
        if self._entries is None:
            self._entries = self["entry"]
        return self._entries

    def of_entries(self, name: str) -> NDArray[Any]:
        """Of all the block's entries."""
        return self._stored(_OF_ENTRIES[name])

    def repeated(self, times: Numbers) -> "Rows":
        rows = copy(self)
        rows._chosen = np.repeat(np.arange(len(self)) if self._chosen is None else self._chosen, times)
        rows._entries = None
        return rows

    def all_zero(self, name: str) -> bool:
        return self._names[name] not in self._columns

    def _stored(self, name: str) -> NDArray[Any]:
        if (values := self._columns.get(name)) is None:
            return np.zeros(
                len(self._columns[_ENTRY if name.startswith(line_column("")) else "day"]), np.uint8
            )
        return values

    def _chosen_entries(self, selection: Selection) -> Any:
        """None where all are chosen."""
        days, tests = self._columns["day"], []
        start, end = day_number(selection.period.start), day_number(selection.period.end)
        if selection.period != Period() and (int(days.min()) < start or int(days.max()) >= end):
            tests.append((days >= start) & (days < end))
        if selection.until is not None:
            tests.append((days != end - 1) | (self._stored("minute") <= selection.until))
        tests += [
            _allowed(self.of_entries(name), values)
            for name, values in selection.where.items()
            if name != "item"
        ]
        return np.logical_and.reduce(tests) if len(tests) > 1 else next(iter(tests), None)


def _allowed(values: NDArray[Any], allowed: Collection[int] | Flags) -> Any:
    if isinstance(allowed, np.ndarray):
        return allowed.take(values)
    # Comparing with one value is ten times as fast as looking each up.
    return values == next(iter(allowed)) if len(allowed) == 1 else np.isin(values, list(allowed))


def scan(
    connection: Connection,
    selection: Selection,
    names: Iterable[str],
    by_line: bool,
    edges_only: bool = False,
) -> Iterator[Rows]:
    """`by_line` is implied if the selection names items. `edges_only` leaves out what `item_sums` gives."""
    by_line |= "item" in selection.where
    names = [
        "day",
        *selection.where,
        *names,
        *["minute"] * (selection.until is not None),
        *["entry"] * by_line,
    ]
    wanted = {(_OF_LINES if by_line else _OF_ENTRIES)[name] for name in names}
    for block in _blocks(connection, _AT_THE_EDGES if edges_only else _OVERLAPPING, selection, wanted):
        if rows := Rows(block, selection, by_line):
            yield rows


def item_sums(
    connection: Connection, period: Period, amounts: Collection[str]
) -> Iterator[tuple[Numbers, Columns]]:
    """Item ids, and the amounts' sums for each, from every block that lies wholly in the period."""
    for columns, steps in _blocks(
        connection, _INSIDE, Selection(period), list(map(item_column, ("id", *amounts)))
    ):
        sums = {
            name: in_steps(columns[stored], steps[stored])
            for name in amounts
            if (stored := item_column(name)) in columns
        }
        yield columns[item_column("id")], sums


def day_sums(connection: Connection, period: Period) -> Columns:
    """`day`, which can repeat, and every amount and count beside it."""
    names = "day", *AMOUNTS, *COUNTS
    blocks = _blocks(connection, _OVERLAPPING, Selection(period), [BY_DAY])
    sums = np.hstack(
        [np.zeros((len(names), 0), np.int64), *(each[BY_DAY].reshape(len(names), -1) for each, _ in blocks)]
    )
    within = (sums[0] >= day_number(period.start)) & (sums[0] < day_number(period.end))
    return dict(zip(names, sums[:, within], strict=True))


def _blocks(
    connection: Connection, query: Select[*Row], selection: Selection, names: Collection[str]
) -> Iterator[_Block]:
    days = {"start": day_number(selection.period.start), "end": day_number(selection.period.end)}
    values = days | {"first": selection.orders[0], "last": selection.orders[-1], "names": sorted(names)}
    with connection.execute(query, values) as stored:
        for _, block in groupby(cast(Iterable[Row], stored.cursor), itemgetter(0)):
            check_deadline(connection)
            rows = list(block)
            yield {row[1]: np.frombuffer(row[4], row[2]) for row in rows}, {row[1]: row[3] for row in rows}
