"""Adds up the ledger by any one dimension, in whole numbers."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tango_core.store.ledger.columns import COUNTS, Numbers
from tango_core.store.ledger.scanning import Rows, Selection, scan

Sums = dict[str, Numbers]


class Grouping(NamedTuple):
    size: int = 1
    # None puts everything in one group.
    column: str | None = None
    # The group of each of the column's values, where that is not the value itself.
    groups: Numbers | None = None


class Weighted(NamedTuple):
    """A measure of lines times a factor for each item: units times cost, say."""

    measure: str
    factors: NDArray[Any]


ALL_IN_ONE = Grouping()


def tally(
    connection: Connection,
    selection: Selection,
    measures: Collection[str],
    by: Grouping = ALL_IN_ONE,
    weighted: Mapping[str, Weighted] | None = None,
) -> Sums:
    """For each measure, its sum in each group."""
    return _plain(connection, selection, measures, by) | (
        _weighted(connection, selection, weighted, by) if weighted else {}
    )


def _weighted(
    connection: Connection, selection: Selection, measures: Mapping[str, Weighted], by: Grouping
) -> Sums:
    sums = {name: np.zeros(by.size, np.int64) for name in measures}
    columns = [by.column or "day", *(each.measure for each in measures.values())]
    for rows in scan(connection, selection, columns, by_line=True):
        group, item = _groups(rows, by), rows["item"]
        for name, (measure, factors) in measures.items():
            _add(sums[name], group, rows.narrow(measure) * factors.take(item))
    return sums


def _groups(rows: Rows, by: Grouping) -> Numbers | None:
    if by.column is None:
        return None
    return rows[by.column] if by.groups is None else by.groups.take(rows.narrow(by.column))


def _plain(connection: Connection, selection: Selection, measures: Collection[str], by: Grouping) -> Sums:
    by_line = selection.items is not None or by.column == "item"
    sums = {name: np.zeros(by.size, np.int64) for name in measures}
    for rows in scan(connection, selection, [*measures, by.column or "day"], by_line):
        group = _groups(rows, by)
        present = [name for name in measures if not rows.all_zero(name)]
        if by_line and (counts := [name for name in present if name in COUNTS]):
            entries, their_group = _distinct_entries(rows, group, by.size)
            for name in counts:
                _add(sums[name], their_group, rows.of_entries(name, entries))
                present.remove(name)
        for name in present:
            _add(sums[name], group, rows.narrow(name))
    return sums


def _add(sums: Numbers, group: Numbers | None, values: Any) -> None:
    if group is None:
        sums += values.sum(dtype=np.int64)
    else:
        np.add.at(sums, group, values.astype(np.int64, copy=False))


def _distinct_entries(rows: Rows, group: Numbers | None, groups: int) -> tuple[Numbers, Numbers | None]:
    """Each entry once for every group that it has a line in."""
    bits = groups.bit_length()
    pairs = rows["entry"] << bits
    if group is not None:
        pairs |= group
        # Sorting is twice as fast in 32 bits, which nearly always suffice.
        pairs = np.sort(pairs.astype(np.int32) if pairs[-1] < 2**31 else pairs)
    pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])].astype(np.int64)
    return pairs >> bits, None if group is None else pairs & (1 << bits) - 1
