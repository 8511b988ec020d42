"""Finds the rows that meet a filter's conditions."""

import operator as operators
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import Any

import numpy as np

from tango_core.catalog.lookup import products_named
from tango_core.domain.periods import day_number
from tango_core.domain.text import clip, counted, fold, some_of
from tango_core.store.arrays import Numbers
from tango_core.store.database import check_deadline
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.documents import length
from tango_core.workspace.filters.conditions import (
    EQUALITIES,
    VALUELESS,
    Stored,
    checked,
    is_product,
    members,
)
from tango_core.workspace.filters.table import Column, Flags, Table

_COMPARISONS: dict[str, Callable[[Any, list[float]], Any]] = {
    "equals": np.isin,
    "in": np.isin,
    "greater_than": lambda values, given: values > given[0],
    "greater_than_or_equal": lambda values, given: values >= given[0],
    "less_than": lambda values, given: values < given[0],
    "less_than_or_equal": lambda values, given: values <= given[0],
    "between": lambda values, given: (values >= given[0]) & (values <= given[1]),
}
_SEARCHES: dict[str, Callable[[str, str], bool]] = {
    "contains": operators.contains,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
_NOTES_CHARACTERS = 3_000
# Past this many, a list of what a field does hold helps nobody.
_FEW_LABELS = 60


class Matching:
    def __init__(self, snapshot: Snapshot, table: Table, condition: Stored, is_whole: bool) -> None:
        """Without `is_whole`, the table holds only the conditions' period."""
        self._where = "" if is_whole else " in that period"
        self._snapshot, self._table = snapshot, table
        self._folded: dict[str, list[str]] = {}
        self._notes: dict[str, None] = {}
        self._unknown: dict[str, Flags] = {}
        certain, possible = self._meeting(condition)
        self.rows: Numbers = np.flatnonzero(certain)
        notes = [*self._undecided(possible & ~certain), *self._notes]
        sizes = accumulate(map(length, notes))
        self.notes = [note for note, size in zip(notes, sizes, strict=True) if size <= _NOTES_CHARACTERS]

    def _meeting(self, condition: Stored) -> Flags:
        """Two rows of flags: those that meet it, and those that do or would if their unknowns did."""
        check_deadline(self._snapshot.connection)
        if "field" in condition:
            # A file may have changed since the condition was added.
            return np.stack(self._one(**checked(self._table, **condition)))
        combine = np.logical_or if "anyOf" in condition else np.logical_and
        chosen = np.full((2, len(self._table.keys)), combine is np.logical_and)
        for each in members(condition):
            combine(chosen, self._meeting(each), out=chosen)
        return chosen

    def _one(self, field: str, operator: str, value: Any = None) -> list[Flags]:
        given = value if isinstance(value, list) else [value]
        if is_product(self._table, field):
            field, given = "product_id", product_keys(self._snapshot, given)
        column = self._table.column(field)
        if operator in VALUELESS:
            return [~column.known() if operator == "is_null" else column.known()] * 2
        negated, plain = operator.startswith("not_"), operator.removeprefix("not_")
        if column.type == "text":
            fits = self._labels(field, column, plain, given)
            return [(~fits if negated else fits).take(column.values)] * 2
        unknown = self._unknown[field] = ~column.known()
        chosen = _COMPARISONS[plain](column.values, [_number(column, each) for each in given]) ^ negated
        return [chosen & ~unknown, chosen | unknown]

    def _undecided(self, rows: Flags) -> Iterator[str]:
        if fields := [f"`{field}`" for field, unknown in self._unknown.items() if (unknown & rows).any()]:
            left_out = counted(int(np.count_nonzero(rows)), "row")
            yield f"Left out only because {' or '.join(fields)} is unknown there: {left_out}."

    def _labels(self, field: str, column: Column, operator: str, given: list[str]) -> Flags:
        if field not in self._folded:
            self._folded[field] = [_compared(column, label) for label in column.labels]
        labels, wanted = self._folded[field], {_compared(column, each): each for each in given}
        if operator not in EQUALITIES:
            search, part = _SEARCHES[operator], next(iter(wanted))
            return np.fromiter((bool(label) and search(label, part) for label in labels), bool, len(labels))
        if absent := [f"'{clip(wanted[each], 60)}'" for each in sorted(wanted.keys() - labels)]:
            known = (
                sorted(set(column.labels) - {""}) if len(labels) <= _FEW_LABELS and not column.is_id else []
            )
            others = f" It has: {some_of(known, 12)}." if known else ""
            self._notes[f"No row{self._where} has the {field} {some_of(absent, 3)}.{clip(others, 250)}"] = (
                None
            )
        return np.fromiter(map(wanted.__contains__, labels), bool, len(labels))


def product_keys(snapshot: Snapshot, names: list[str]) -> list[str]:
    return [row.key for name in names for row in products_named(snapshot, name)]


def _compared(column: Column, text: str) -> str:
    """Order #1001 is also order 1001."""
    return (column.is_id and fold(text).lstrip("#")) or fold(text)


def _number(column: Column, value: Any) -> float:
    if column.type == "date":
        return day_number(date.fromisoformat(value))
    return float(value if column.type == "boolean" else Decimal(str(value)) * column.scale)
