"""Adds up the ledger's columns, in whole numbers, in the cells of up to two groupings."""

from collections.abc import Collection, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tango_core.accounts.coded import Numbers
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import MEASURES
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.arrays import Columns, starts_a_run
from tango_core.store.ledger.layout import AMOUNTS, COUNTS, QUANTITIES, sums_by
from tango_core.store.ledger.rows import Rows, Selection, day_sums, item_sums, scan

# Two groupings with more cells than this keep only those that have something.
_MOST_KEPT_WHOLE = 250_000
MOST_CELLS = 1_000_000
# Summing a run of rows in one cell is several times faster than adding them one by one.
_LEAST_RUN = 16
_VALUE_BITS = 24


class Grouping(NamedTuple):
    size: int
    column: str
    # The group of each of the column's values, where that is not the value itself.
    groups: NDArray[Any] | None = None
    # Where a value is in several groups: those of value `v` are `groups[starts[v] : starts[v + 1]]`.
    starts: Numbers | None = None


class Tally(NamedTuple):
    # A cell is its first group times the second grouping's size, plus its second group. None for all cells.
    cells: Numbers | None
    sums: Columns


def tally(
    connection: Connection,
    selection: Selection,
    names: Collection[str],
    by: Sequence[Grouping],
    overheads: Columns,
) -> Tally:
    sums = _Sums(names, by)
    if overheads:
        sums.add_overheads(overheads)
    columns = {each.column for each in by}
    is_plain = selection.until is None and not (sums.distinct or any(each.starts is not None for each in by))
    if is_plain and columns | selection.where.keys() <= {"day"}:
        days = day_sums(connection, selection.period)
        sums.add_summed(selection, "day", days["day"], {name: days[name] for name in names})
        return sums.result()
    is_summed = is_plain and columns | selection.where.keys() == {"item"} and not sums.counts
    for items, amounts in item_sums(connection, selection.period, names) if is_summed else ():
        sums.add_summed(selection, "item", items, amounts)
    wanted = [*columns, *sums.amounts, *sums.counts, *sums.distinct.values()]
    by_line = "item" in columns or "item" in selection.where
    flags = [flag for name in sums.counts if by_line and (flag := MEASURES[name].without)]
    for rows in scan(
        connection, selection, [*wanted, *flags, *["orders"] * bool(sums.distinct)], by_line, is_summed
    ):
        sums.add_rows(rows)
    return sums.result()


class _Sums:
    def __init__(self, names: Collection[str], by: Sequence[Grouping]) -> None:
        self.amounts, self.counts = ([name for name in names if name in kind] for kind in (AMOUNTS, COUNTS))
        # The column whose values each counts.
        self.distinct = {name: MEASURES[name].inputs[0] for name in names if MEASURES[name].of == "distinct"}
        self._by, self._size = by, prod(each.size for each in by)
        is_whole = len(by) < 2 or self._size <= _MOST_KEPT_WHOLE
        self._cells = None if is_whole else np.zeros(0, np.int64)
        self._sums = {
            name: np.zeros(self._size * is_whole, np.int64) for name in (*self.amounts, *self.counts)
        }
        self._parts: list[list[Numbers]] = []
        self._pairs: dict[str, list[Numbers]] = {name: [np.zeros(0, np.int64)] for name in self.distinct}

    def add_summed(self, selection: Selection, column: str, values: NDArray[Any], sums: Columns) -> None:
        """Sums that the blocks hold for each of a column's values."""
        if (allowed := selection.where.get(column)) is not None:
            kept = allowed.take(values) if isinstance(allowed, np.ndarray) else np.isin(values, list(allowed))
            values, sums = values[kept], {name: each[kept] for name, each in sums.items()}
        cell = np.zeros(len(values), np.int64)
        for each in self._by:
            cell = cell * each.size + (values if each.groups is None else each.groups.take(values))
        self._add(cell, sums)

    def add_overheads(self, columns: Columns) -> None:
        """Each grouping's last group is theirs, where they have no value of its column."""
        cell = np.zeros_like(columns["day"])
        for each in self._by:
            values = columns.get(each.column, np.zeros_like(cell))
            group = values if each.groups is None else each.groups.take(values)
            cell = cell * each.size + np.where(values > 0, group, each.size - 1)
        self._add(cell, {name: columns[name] for name in self.amounts if name in columns})

    def add_rows(self, rows: Rows) -> None:
        cell: Any = None
        for each in self._by:
            if each.starts is None:
                group = rows.narrow(each.column, each.groups).astype(np.int64, copy=False)
            else:
                assert each.groups is not None
                first, times = (
                    rows.narrow(each.column, each.starts),
                    rows.narrow(each.column, np.diff(each.starts)),
                )
                rows, cell = rows.repeated(times), None if cell is None else np.repeat(cell, times)
                group = each.groups.take(
                    np.repeat(first - np.cumsum(times) + times, times) + np.arange(len(rows))
                )
            cell = group if cell is None else cell * each.size + group
        cell = np.zeros(len(rows), np.int64) if cell is None else cell
        as_they_are = self.amounts if rows.by_line else [*self.amounts, *self.counts]
        self._add(cell, {name: rows.narrow(name) for name in as_they_are if not rows.all_zero(name)})
        if rows.by_line:
            self._count_entries(rows, cell)
        for name, column in self.distinct.items():
            value = rows[column] * rows.narrow("orders")
            self._pairs[name].append(_distinct((cell << _VALUE_BITS | value)[value > 0]))

    def result(self) -> Tally:
        self._merge()
        sums = {name: each / MILLIONTHS if name in QUANTITIES else each for name, each in self._sums.items()}
        for name, pairs in self._pairs.items():
            cell = _distinct(np.concatenate(pairs)) >> _VALUE_BITS
            place, size = (
                (cell, self._size)
                if self._cells is None
                else (np.searchsorted(self._cells, cell), len(self._cells))
            )
            sums[name] = np.bincount(place, minlength=size)
        return Tally(self._cells, sums)

    def _count_entries(self, rows: Rows, cell: Numbers) -> None:
        """Each entry counts once in every cell that it has a line in."""
        by_flag: dict[str, list[str]] = {}
        for name in self.counts:
            if not rows.all_zero(name):
                flag = MEASURES[name].without
                by_flag.setdefault(flag if flag and not rows.all_zero(flag) else "", []).append(name)
        bits = self._size.bit_length()
        for flag, names in by_flag.items():
            pairs = rows.entries << bits | cell
            pairs = _distinct(pairs[rows.narrow(flag) == 0] if flag else pairs)
            entry = pairs >> bits
            self._add(pairs & (1 << bits) - 1, {name: rows.of_entries(name).take(entry) for name in names})

    def _add(self, cell: Numbers, columns: Columns) -> None:
        if not len(cell):
            return
        if self._cells is not None:
            nothing = np.zeros(len(cell), np.int64)
            self._parts.append(
                sums_by(cell, (columns.get(name, nothing).astype(np.int64) for name in self._sums))
            )
            if sum(len(part[0]) for part in self._parts) > MOST_CELLS:
                self._merge()
        elif np.count_nonzero(starts := starts_a_run(cell)) * _LEAST_RUN < len(cell):
            runs = starts.nonzero()[0]
            for name, values in columns.items():
                np.add.at(self._sums[name], cell.take(runs), np.add.reduceat(values, runs, dtype=np.int64))
        else:
            for name, values in columns.items():
                np.add.at(self._sums[name], cell, values.astype(np.int64, copy=False))

    def _merge(self) -> None:
        if self._cells is None or not self._parts:
            return
        cells, *columns = map(
            np.concatenate, zip([self._cells, *self._sums.values()], *self._parts, strict=True)
        )
        self._cells, *sums = sums_by(cells, columns)
        self._sums, self._parts = dict(zip(self._sums, sums, strict=True)), []
        if len(self._cells) > MOST_CELLS:
            raise BadRequest(
                f"These two groupings make over {MOST_CELLS:,} rows. Shorten the period, or add a filter."
            )


def _distinct(values: Numbers) -> Numbers:
    """In order. Sorting is twice as fast in 32 bits, which nearly always suffice."""
    if not len(values):
        return values
    values = np.sort(values.astype(np.int32) if values.max() < 2**31 else values)
    return np.asarray(values[starts_a_run(values)], np.int64)
