"""Reads the chosen entries or lines, a block at a time, so memory does not grow with the shop."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, Select, bindparam, select

from tango_core.domain.periods import Period, day_number
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.bulk import Row, fetch_rows
from tango_core.store.database import check_deadline
from tango_core.store.ledger.columns import LINE_COLUMNS, Numbers, item_column, line_column, unpacked
from tango_core.store.ledger.tables import ledger_blocks, ledger_columns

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
_FEW_ITEMS = 4
_ENTRY, _ITEM = line_column("entry"), line_column("item")


@dataclass(frozen=True)
class Selection:
    period: Period = field(default_factory=Period)
    # True at the id of each item to keep.
    items: NDArray[np.bool_] | None = None
    # The values allowed in an entry's columns.
    where: Mapping[str, Collection[int]] = field(default_factory=dict)
    # The last minute that counts on the period's last day, where that is not all of it.
    until: int | None = None
    # Blocks with none of these order ids are not read.
    orders: range = range(2**31 - 1)

    @property
    def takes_whole_days(self) -> bool:
        return not self.where and self.until is None

    def has_item(self, items: NDArray[Any]) -> NDArray[np.bool_]:
        assert self.items is not None
        # Comparing with one id is ten times as fast as looking each up.
        if 0 < np.count_nonzero(self.items) <= _FEW_ITEMS:
            matches: list[NDArray[np.bool_]] = [items == each for each in np.flatnonzero(self.items).tolist()]
            return reduce(np.logical_or, matches)
        return self.items.take(items)


class Rows:
    """The chosen entries of one block or, `by_line`, their chosen lines."""

    def __init__(self, columns: dict[str, Any], selection: Selection, by_line: bool) -> None:
        self._columns = columns
        self._by_line = by_line
        chosen = self._chosen_entries(selection)
        if by_line and chosen is not None:
            chosen = chosen.take(columns[_ENTRY])
        if by_line and selection.items is not None:
            wanted = selection.has_item(self._stored(_ITEM))
            chosen = wanted if chosen is None else chosen & wanted
        self._chosen = None if chosen is None else np.flatnonzero(chosen)

    def __len__(self) -> int:
        return len(
            self._columns[_ENTRY if self._by_line else "day"] if self._chosen is None else self._chosen
        )

    def __getitem__(self, name: str) -> Numbers:
        return self.narrow(name).astype(np.int64)

    def quantity(self, name: str) -> NDArray[np.float64]:
        return cast(NDArray[np.float64], self.narrow(name) / MILLIONTHS)

    def narrow(self, name: str) -> NDArray[Any]:
        """In its stored type, which arithmetic could overflow."""
        stored_as = _stored_name(name, self._by_line)
        values = self._stored(stored_as)
        if self._by_line and stored_as == name:
            return values.take(self.narrow("entry"))
        return values if self._chosen is None else values.take(self._chosen)

    def grouped(self, name: str, groups: Numbers | None) -> Numbers:
        """The group that each row's entry is in by its column `name`."""
        values = self._stored(name)
        of_entry = values.astype(np.int64) if groups is None else groups.take(values)
        rows = self.narrow("entry") if self._by_line else self._chosen
        return of_entry if rows is None else of_entry.take(rows)

    def of_entries(self, name: str, entries: NDArray[Any]) -> Numbers:
        return self._stored(name).take(entries).astype(np.int64)

    def all_zero(self, name: str) -> bool:
        return _stored_name(name, self._by_line) not in self._columns

    def _stored(self, name: str) -> NDArray[Any]:
        values: NDArray[Any] | None = self._columns.get(name)
        if values is None:
            return np.zeros(
                len(self._columns[_ENTRY if name.startswith(line_column("")) else "day"]), np.uint8
            )
        return values

    def _chosen_entries(self, selection: Selection) -> Any:
        """None where all are chosen."""
        days, chosen = self._columns["day"], None
        start, end = day_number(selection.period.start), day_number(selection.period.end)
        if int(days.min()) < start or int(days.max()) >= end:
            chosen = (days >= start) & (days < end)
        if selection.until is not None:
            in_time = (days != end - 1) | (self._stored("minute") <= selection.until)
            chosen = in_time if chosen is None else chosen & in_time
        for name, allowed in selection.where.items():
            values = self._stored(name)
            fits = values == next(iter(allowed)) if len(allowed) == 1 else np.isin(values, list(allowed))
            chosen = fits if chosen is None else chosen & fits
        return chosen


def scan(
    connection: Connection,
    selection: Selection,
    names: Iterable[str],
    by_line: bool,
    edges_only: bool = False,
) -> Iterator[Rows]:
    """`by_line` must be set if the selection names items. `edges_only` leaves out what `item_sums` gives."""
    wanted = {"day", *selection.where, *(_stored_name(name, by_line) for name in names)}
    if selection.until is not None:
        wanted.add("minute")
    if by_line:
        wanted |= {_ENTRY, _ITEM}
    for columns in _blocks(connection, _AT_THE_EDGES if edges_only else _OVERLAPPING, selection, wanted):
        if rows := Rows(columns, selection, by_line):
            yield rows


def item_sums(
    connection: Connection, period: Period, amounts: Collection[str]
) -> Iterator[tuple[str, Numbers, Numbers]]:
    """An amount, item ids and its sum for each, from every block that lies wholly in the period."""
    for columns in _blocks(
        connection, _INSIDE, Selection(period), {item_column(name) for name in ("id", *amounts)}
    ):
        items = columns[item_column("id")].astype(np.int64)
        for name in amounts:
            if item_column(name) in columns:
                yield name, items, columns[item_column(name)].astype(np.int64)


def blocks_holding(connection: Connection, items: NDArray[np.bool_]) -> set[int]:
    """Those with a line of an item whose id is true in `items`."""
    listed = select(ledger_columns).where(ledger_columns.c.name == item_column("id"))
    return {
        block for block, _, *stored in fetch_rows(connection, listed) if items.take(unpacked(*stored)).any()
    }


def _blocks(
    connection: Connection, query: Select[*Row], selection: Selection, names: Collection[str]
) -> Iterator[dict[str, Any]]:
    days = {"start": day_number(selection.period.start), "end": day_number(selection.period.end)}
    values = days | {"first": selection.orders[0], "last": selection.orders[-1], "names": sorted(names)}
    with connection.execute(query, values) as stored:
        for _, block in groupby(cast(Iterable[Row], stored.cursor), itemgetter(0)):
            check_deadline(connection)
            yield {name: unpacked(dtype, step, data) for _, name, dtype, step, data in block}


def _stored_name(name: str, by_line: bool) -> str:
    return line_column(name) if by_line and name in LINE_COLUMNS else name
