"""The rows that meet a filter's conditions, found by testing each."""

import operator as operators
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from itertools import accumulate
from typing import Any

import numpy as np

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.periods import Grain, day_number
from tango_core.domain.text import clip, counted, fold, some_of
from tango_core.store.database import check_deadline
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.documents import length
from tango_core.workspace.filters.aggregate import Layout, aggregated, distinct
from tango_core.workspace.filters.conditions import (
    COMPARISONS,
    EQUALITIES,
    VALUELESS,
    Stored,
    checked,
    either,
    mapped,
    meeting,
    tested_fields,
    values_of,
)
from tango_core.workspace.filters.shop_table import NAMING, ShopTable
from tango_core.workspace.filters.table import Column, FilterTable, Use

_SEARCHES: dict[str, Callable[[str, str], bool]] = {
    "contains": operators.contains,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
_NOTES_CHARACTERS = 3_000
# Past this many, a list of what a field does hold helps nobody.
_FEW_LABELS = 60
_Columns = Callable[[str], Column]


class Matches:
    # For a note, where `table` is not the whole.
    _within = ""

    def __init__(self, snapshot: Snapshot, whole: FilterTable, stated: Stored) -> None:
        self._snapshot, self.whole, self.stated = snapshot, whole, stated
        self._condition = mapped(stated, self._looked_up)
        self.tested = tested_fields([stated], whole)
        self._folded: dict[tuple[_Columns, str], tuple[Column, list[str]]] = {}
        self._notes: dict[str, None] = {}
        self._unknown: dict[str, Flags] = {}

    @property
    def table(self) -> FilterTable:
        """One with at least the matches."""
        return self.whole

    @cached_property
    def places(self) -> Numbers:
        certain, possible = self._meeting(self._condition, self.table.column, len(self.table.keys))
        undecided = np.flatnonzero(possible & ~certain)
        undecided = undecided[self.table.rows_among(undecided)]
        if fields := [f"`{field}`" for field, unknown in self._unknown.items() if unknown[undecided].any()]:
            left_out = counted(len(undecided), "row")
            note = f"Left out only because {' or '.join(fields)} is unknown there: {left_out}."
            self._notes = {note: None} | self._notes
        return np.flatnonzero(certain)

    @cached_property
    def rows(self) -> Numbers:
        return self.places[self.table.rows_among(self.places)]

    @property
    def count(self) -> int:
        return len(self.rows)

    def groups(self, layout: Layout) -> dict[str, Column]:
        """The keys and the aggregates, in the keys' order."""
        keys, group, count = self._grouped(layout)
        return keys | {
            name: self._aggregated(*each, group, count) for name, each in layout.aggregates.items()
        }

    def notes(
        self, fields: Iterable[str] = (), grains: Sequence[Grain] = (), are_listed: bool = False
    ) -> list[str]:
        """Call it last. `fields` are those that the answer read."""
        of_table = list(self._table_notes({*fields, *self.tested}, grains, are_listed))
        sizes = zip(self._notes, accumulate(map(length, self._notes)), strict=True)
        return [*(note for note, size in sizes if size <= _NOTES_CHARACTERS), *of_table]

    def _table_notes(self, fields: set[str], grains: Sequence[Grain], are_listed: bool) -> Iterable[str]:
        return self.table.notes(Use(self.rows, set(self.tested), fields))

    def _grouped(self, layout: Layout) -> tuple[dict[str, Column], Numbers, int]:
        """The keys of the groups, the group of each place, and how many there are."""
        keys: dict[str, Column] = {}
        cells, group = np.zeros(1, np.int64), np.zeros(len(self.places), np.int64)
        for name, (field, grain) in layout.keys.items():
            values, own = distinct(self.table.column(field).take(self.places), grain)
            size = max(len(values.values), 1)
            cells, group = np.unique(group * size + own, return_inverse=True)
            keys = {each: key.take(cells // size) for each, key in keys.items()} | {
                name: values.take(cells % size)
            }
        return keys, group, len(cells)

    def _aggregated(self, function: str, field: str | None, group: Numbers, count: int) -> Column:
        column = self.table.column(field).take(self.rows) if field else Column("number", self.rows)
        if not function.startswith("count") and (unknown := int(np.count_nonzero(~column.known()))):
            self._notes[
                f"`{field}` is null in {counted(unknown, 'matching row')}, left out of its figures."
            ] = None
        return aggregated(function, column, group[self.table.rows_among(self.places)], count)

    def _looked_up(self, condition: Stored) -> Stored:
        """With numbers for the products, customers and orders that it names. The rest stays text."""
        # A file may have changed since the condition was added.
        condition, table = checked(self.whole, **condition), self.whole
        field, operator = condition["field"], condition["operator"]
        if not (isinstance(table, ShopTable) and field in NAMING and operator in EQUALITIES):
            return condition
        found = {text: table.numbers_named(field, text) for text in values_of(condition)}
        numbers = [number for some in found.values() for number in some]
        return either(
            operator, [(NAMING[field], numbers), (field, [text for text in found if not found[text]])]
        )

    def _meeting(self, condition: Stored, columns: _Columns, size: int) -> Flags:
        """Two rows of flags: those that meet it, and those that do or would if their unknowns did."""
        return np.broadcast_to(meeting(condition, partial(self._test, columns)), (2, size))

    def _test(self, columns: _Columns, condition: Stored) -> Any:
        check_deadline(self._snapshot.connection)
        field, operator, given = condition["field"], condition["operator"], values_of(condition)
        column = columns(field)
        if operator in VALUELESS:
            return column.known() ^ (operator == "is_null")
        negated, plain = operator.startswith("not_"), operator.removeprefix("not_")
        if column.lookup and isinstance(given[0], int):
            return np.isin(column.values, given) ^ negated
        if column.type == "text":
            return self._texts(columns, field, plain, given) ^ negated
        chosen = COMPARISONS[plain](column.values, [_number(column, each) for each in given]) ^ negated
        if not (unknown := ~column.known()).any():
            return chosen
        self._unknown[field] = unknown
        return np.stack([chosen & ~unknown, chosen | unknown])

    def _texts(self, columns: _Columns, field: str, operator: str, given: list[str]) -> Flags:
        if (columns, field) not in self._folded:
            column = columns(field).spelt()
            self._folded[columns, field] = column, [_compared(column, label) for label in column.labels]
        column, labels = self._folded[columns, field]
        wanted = {_compared(column, each): each for each in given}
        if operator not in EQUALITIES:
            search, part = _SEARCHES[operator], next(iter(wanted))
            return np.array([bool(label) and search(label, part) for label in labels], bool).take(
                column.values
            )
        if absent := [f"'{clip(wanted[each], 60)}'" for each in sorted(wanted.keys() - labels)]:
            known = (
                sorted(set(column.labels) - {""}) if len(labels) <= _FEW_LABELS and not column.is_id else []
            )
            others = clip(f" It can be: {some_of(known, 12)}.", 250) if known else ""
            self._notes[f"No row{self._within} has the {field} {some_of(absent, 3)}.{others}"] = None
        return np.fromiter(map(wanted.__contains__, labels), bool, len(labels)).take(column.values)


def _compared(column: Column, text: str) -> str:
    """Order #1001 is also order 1001."""
    return (column.is_id and fold(text).lstrip("#")) or fold(text)


def _number(column: Column, value: Any) -> float:
    if column.type == "date":
        return day_number(date.fromisoformat(value))
    return float(value if column.type == "boolean" else Decimal(str(value)) * column.scale)
