"""Adds up the ledger by any one dimension, in whole numbers."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.ledger.columns import COUNTS, QUANTITIES, Numbers
from tango_core.store.ledger.days import daily_sums, period_sums
from tango_core.store.ledger.scanning import Rows, Selection, item_sums, scan

# Whole numbers, but for quantities and what is weighted.
Sums = dict[str, NDArray[Any]]
# Summing a run of rows in one group is several times faster than adding them one by one.
_LEAST_RUN = 16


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
    sums = _as_stored(connection, selection, measures, by, weighted or {})
    measure_of = {name: name for name in sums} | {
        name: each.measure for name, each in (weighted or {}).items()
    }
    return {name: sums[name] / MILLIONTHS if measure_of[name] in QUANTITIES else sums[name] for name in sums}


def _as_stored(
    connection: Connection,
    selection: Selection,
    measures: Collection[str],
    by: Grouping,
    weighted: Mapping[str, Weighted],
) -> Sums:
    if by.column == "item":
        return _by_item(connection, selection, measures, by, weighted)
    if selection.items is not None:
        return _scanned(connection, selection, measures, by, weighted, by_line=True)
    if not selection.takes_whole_days or by.column not in (None, "day"):
        sums = _scanned(connection, selection, measures, by, {}, by_line=False)
    elif by.column:
        days, daily = daily_sums(connection, selection.period, measures)
        sums = _regrouped(daily, days if by.groups is None else by.groups.take(days), by.size)
    else:
        sums = period_sums(connection, selection.period, measures)
    return sums | (_scanned(connection, selection, (), by, weighted, by_line=True) if weighted else {})


def _by_item(
    connection: Connection,
    selection: Selection,
    measures: Collection[str],
    by: Grouping,
    weighted: Mapping[str, Weighted],
) -> Sums:
    """Weights and groups are applied to each item's sums, not to every line."""
    assert by.groups is not None
    amounts = {*measures, *(each.measure for each in weighted.values())}.difference(COUNTS)
    by_item = {name: np.zeros(len(by.groups), np.int64) for name in amounts}
    counts = {name: np.zeros(by.size, np.int64) for name in measures if name in COUNTS}
    from_sums = selection.takes_whole_days and not counts and selection.items is None
    for name, items, sums in item_sums(connection, selection.period, amounts) if from_sums else ():
        np.add.at(by_item[name], items, sums)
    for rows in scan(
        connection, selection, [*amounts, *_to_count(counts)], by_line=True, edges_only=from_sums
    ):
        item = rows["item"]
        for name in amounts:
            if not rows.all_zero(name):
                np.add.at(by_item[name], item, rows[name])
        if counts:
            _count_entries(counts, rows, by.groups.take(item), by.size)
    by_item |= {
        name: by_item[measure] * factors.astype(float) for name, (measure, factors) in weighted.items()
    }
    return _regrouped(by_item, by.groups, by.size) | counts


def _scanned(
    connection: Connection,
    selection: Selection,
    measures: Collection[str],
    by: Grouping,
    weighted: Mapping[str, Weighted],
    by_line: bool,
) -> Sums:
    sums: Sums = {name: np.zeros(by.size, np.int64) for name in measures}
    # Millionths of a unit times a cost could overflow.
    sums |= {name: np.zeros(by.size) for name in weighted}
    counts = {name: sums[name] for name in measures if by_line and name in COUNTS}
    columns = [
        by.column or "day",
        *measures,
        *_to_count(counts),
        *(each.measure for each in weighted.values()),
    ]
    for rows in scan(connection, selection, columns, by_line):
        adder = _Adder(None if by.column is None else rows.grouped(by.column, by.groups))
        for name in measures:
            if name not in counts and not rows.all_zero(name):
                adder.add(sums[name], rows.narrow(name))
        for name, (measure, factors) in weighted.items():
            adder.add(sums[name], rows.narrow(measure) * factors[rows["item"]].astype(float))
        if counts:
            _count_entries(counts, rows, adder.group, by.size)
    return sums


class _Adder:
    """Adds a block's rows to their groups."""

    def __init__(self, group: Numbers | None) -> None:
        self.group = group
        self._runs = None
        if group is not None:
            changes = group[1:] != group[:-1]
            if np.count_nonzero(changes) * _LEAST_RUN < len(group):
                self._runs = np.append(0, np.flatnonzero(changes) + 1)

    def add(self, sums: NDArray[Any], values: NDArray[Any]) -> None:
        if self.group is None:
            sums += values.sum(dtype=sums.dtype)
        elif self._runs is not None:
            np.add.at(
                sums, self.group.take(self._runs), np.add.reduceat(values, self._runs, dtype=sums.dtype)
            )
        else:
            np.add.at(sums, self.group, values.astype(sums.dtype, copy=False))


def _regrouped(sums: Sums, groups: Numbers, size: int) -> Sums:
    regrouped = {name: np.zeros(size, values.dtype) for name, values in sums.items()}
    for name, values in sums.items():
        np.add.at(regrouped[name], groups, values)
    return regrouped


def _to_count(counts: Sums) -> list[str]:
    return [*counts, "is_gift_card", "orders", "unpriced"] if "gift_orders" in counts else [*counts]


def _count_entries(counts: Sums, rows: Rows, group: Numbers | None, groups: int) -> None:
    """Each entry counts once in every group that it has a line in."""
    bits = groups.bit_length()
    pairs = rows["entry"] << bits
    if group is not None:
        pairs |= group
    if "gift_orders" in counts and not rows.all_zero("is_gift_card"):
        _count_gift_orders(counts["gift_orders"], rows, pairs, bits)
    if group is not None:
        # Sorting is twice as fast in 32 bits, which nearly always suffice.
        pairs = np.sort(pairs.astype(np.int32) if pairs[-1] < 2**31 else pairs)
    pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])].astype(np.int64)
    entries, adder = pairs >> bits, _Adder(None if group is None else pairs & (1 << bits) - 1)
    for name, sums in counts.items():
        if name != "gift_orders" and not rows.all_zero(name):
            adder.add(sums, rows.of_entries(name, entries))


def _count_gift_orders(sums: Numbers, rows: Rows, pairs: Numbers, bits: int) -> None:
    """In a group of lines, an order has nothing but gift cards if its other lines are in other groups."""
    is_gift_card, entry = rows.narrow("is_gift_card") == 1, rows.narrow("entry")
    beside = np.isin(entry, entry[is_gift_card], kind="table") & ~is_gift_card
    alone = np.setdiff1d(pairs[is_gift_card], pairs[beside])
    priced = rows.of_entries("orders", alone >> bits) - rows.of_entries("unpriced", alone >> bits)
    np.add.at(sums, alone & (1 << bits) - 1, priced)
