"""Reads the chosen entries or lines, a block at a time, so memory does not grow with the shop."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, select

from tango_core.domain.periods import Period, day_number
from tango_core.store.bulk import Row
from tango_core.store.database import check_deadline
from tango_core.store.ledger.columns import LINE_COLUMNS, Numbers, line_column
from tango_core.store.tables import ledger_blocks, ledger_columns

_OVERLAPPING = select(ledger_blocks.c.id).where(
    ledger_blocks.c.last_day >= bindparam("start"), ledger_blocks.c.first_day < bindparam("end")
)
_COLUMNS = (
    select(ledger_columns)
    .where(
        ledger_columns.c.block.in_(_OVERLAPPING),
        ledger_columns.c.name.in_(bindparam("names", expanding=True)),
    )
    .order_by(ledger_columns.c.block)
)
_ENTRY, _ITEM = line_column("entry"), line_column("item")


@dataclass(frozen=True)
class Selection:
    period: Period = field(default_factory=Period)
    # True at the id of each item to keep.
    items: NDArray[np.bool_] | None = None
    # The values allowed in an entry's columns.
    where: Mapping[str, Collection[int]] = field(default_factory=dict)


class Rows:
    """The chosen entries of one block or, `by_line`, their chosen lines."""

    def __init__(self, columns: dict[str, Any], selection: Selection, by_line: bool) -> None:
        self._columns = columns
        self._by_line = by_line
        chosen = self._chosen_entries(selection)
        if by_line and chosen is not None:
            chosen = chosen.take(columns[_ENTRY])
        if by_line and selection.items is not None:
            wanted = selection.items.take(self._stored(_ITEM))
            chosen = wanted if chosen is None else chosen & wanted
        self._chosen = None if chosen is None else np.flatnonzero(chosen)

    def __len__(self) -> int:
        return len(
            self._columns[_ENTRY if self._by_line else "day"] if self._chosen is None else self._chosen
        )

    def __getitem__(self, name: str) -> Numbers:
        return self.narrow(name).astype(np.int64)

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
        for name, allowed in selection.where.items():
            values = self._stored(name)
            fits = values == next(iter(allowed)) if len(allowed) == 1 else np.isin(values, list(allowed))
            chosen = fits if chosen is None else chosen & fits
        return chosen


def scan(connection: Connection, selection: Selection, names: Iterable[str], by_line: bool) -> Iterator[Rows]:
    """`by_line` must be set if the selection names items."""
    wanted = {"day", *selection.where, *(_stored_name(name, by_line) for name in names)}
    if by_line:
        wanted |= {_ENTRY, _ITEM}
    period = selection.period
    values = {"start": day_number(period.start), "end": day_number(period.end), "names": sorted(wanted)}
    with connection.execute(_COLUMNS, values) as stored:
        for _, block in groupby(cast(Iterable[Row], stored.cursor), itemgetter(0)):
            check_deadline(connection)
            columns = {name: np.frombuffer(data, dtype) for _, name, dtype, data in block}
            if rows := Rows(columns, selection, by_line):
                yield rows


def _stored_name(name: str, by_line: bool) -> str:
    return line_column(name) if by_line and name in LINE_COLUMNS else name
