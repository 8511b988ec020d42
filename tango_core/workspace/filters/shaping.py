"""Sorts, groups and adds up the rows that matched."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import counted, fold
from tango_core.store.arrays import Numbers
from tango_core.workspace.filters.table import Column, Table, text_column
from tango_core.workspace.models.filters import Aggregate

_AVERAGE_DECIMALS = 4
# Day 0 was a Thursday.
_DAYS_AFTER_MONDAY = 3
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_GRAINS = ("day", "week", *_MONTHS)
# Besides counting. The sum of a flag is the number of rows where it is true.
_FUNCTIONS = {"text": (), "date": ("min", "max"), "boolean": ("sum",)}


def ranks(column: Column) -> NDArray[np.float64]:
    """Equal for the same value in any spelling, in sorting order, and NaN where unknown."""
    if column.type != "text":
        return column.values
    used = np.unique(column.values).tolist()
    labels = column.labels
    # By length first, so that order 999 comes before order 1000.
    keys = {
        code: (len(labels[code]), labels[code], code) if column.is_id else fold(labels[code]) for code in used
    }
    rank = {key: position for position, key in enumerate(sorted(set(keys.values())))}
    by_code = np.full(len(labels), np.nan)
    by_code[used] = [rank[keys[code]] if labels[code] else np.nan for code in used]
    return by_code.take(column.values)


def first_days(days: Numbers, grain: str) -> Numbers:
    """Of the week, month, quarter or year that each day is in."""
    if grain in ("day", "week"):
        return days - (days + _DAYS_AFTER_MONDAY) % 7 * (grain == "week")
    months = days.astype("M8[D]").astype("M8[M]").astype(np.int64)
    return (months - months % _MONTHS[grain]).astype("M8[M]").astype("M8[D]").astype(np.int64)


def in_order(count: int, sorting: Sequence[tuple[Column, bool]]) -> Numbers:
    """Each column comes with whether it descends. Unknowns go last, and ties keep their order."""
    keys = [-ranks(column) if descends else ranks(column) for column, descends in reversed(sorting)]
    return np.lexsort(keys) if keys else np.arange(count)


class Groups:
    """A row for each group, in the order of the fields that it is grouped by."""

    def __init__(
        self, table: Table, rows: Numbers, by: Sequence[str], aggregates: Iterable[Aggregate]
    ) -> None:
        self._table, self._rows = table, rows
        self.fields: set[str] = set()
        self.notes: list[str] = []
        self.grains: list[str] = []
        keys = dict(self._key(table.identities.get(self._plain(each), each)) for each in by)
        labels = {field: self._column(field) for field in map(self._plain, by) if field in table.identities}
        self._group, first = np.zeros(len(rows), np.int64), np.zeros(1, np.int64)
        for column in keys.values():
            distinct, position = np.unique(ranks(column), return_inverse=True)
            _, first, self._group = np.unique(self._group * len(distinct) + position, True, True)
        self.count = len(first)
        self.columns = {name: column.take(first) for name, column in keys.items()}
        for field, column in labels.items():
            self.columns[field] = _names_of(column.take(first), self.columns[table.identities[field]])
        if "customer_id" in keys and not keys["customer_id"].known().all():
            self.notes.append("The row with no `customer_id` is all guests together, and no one customer.")
        for aggregate in aggregates:
            of = aggregate.field and table.field(aggregate.field)
            name = aggregate.name or "_".join(filter(None, (aggregate.function, of)))
            if name in self.columns:
                raise BadRequest(f"Two columns would be called `{name}`. Give the aggregate another `name`.")
            self.columns[name] = self._aggregated(aggregate.function, of)

    def _column(self, field: str) -> Column:
        self.fields.add(field)
        return self._table.column(field).take(self._rows)

    def _plain(self, given: str) -> str:
        return given if ":" in given else self._table.field(given)

    def _key(self, given: str) -> tuple[str, Column]:
        name, _, grain = given.partition(":")
        column = self._column(field := self._table.field(name))
        if not (grain := grain.strip().lower()):
            return field, column
        if column.type != "date" or grain not in _GRAINS:
            raise BadRequest(
                f"'{given}' is no group. Only a date is grouped by {', '.join(_GRAINS)}."
                + self._table.about(field)
            )
        self.grains.append(grain)
        days = first_days(np.nan_to_num(column.values).astype(np.int64), grain)
        return f"{field}:{grain}", Column("date", days.astype(float)).only(column.known())

    def _aggregated(self, function: str, field: str | None) -> Column:
        if field is None:
            if function != "count":
                raise BadRequest(f"`{function}` needs a `field`.")
            return self._counted(self._group)
        column = self._column(self._table.identities.get(field, field))
        known = column.known()
        group, values = self._group[known], column.values[known]
        if function == "count":
            return self._counted(group)
        if function == "count_distinct":
            distinct, position = np.unique(ranks(column)[known], return_inverse=True)
            return self._counted(np.unique(group * len(distinct) + position) // max(len(distinct), 1))
        if function not in _FUNCTIONS.get(column.type, (function,)):
            raise BadRequest(
                f"`{function}` cannot be taken of `{field}`, a {column.type} field.{self._table.about(field)}"
            )
        if unknown := len(known) - len(group):
            self.notes.append(
                f"`{field}` is null in {counted(unknown, 'matching row')}, left out of its figures."
            )
        if function in ("min", "max"):
            extremes = np.full(self.count, np.nan)
            (np.fmin if function == "min" else np.fmax).at(extremes, group, values)
            return column._replace(values=extremes)
        sums, counts = np.bincount(group, values, self.count), np.bincount(group, minlength=self.count)
        if function == "sum":
            # Of no rows it is zero. Of unknowns alone it is unknown.
            return Column(
                "number" if column.type == "boolean" else column.type, sums.astype(float), scale=column.scale
            ).only((counts > 0) | (len(known) == 0))
        means = np.round(sums / np.maximum(counts, 1) / column.scale, _AVERAGE_DECIMALS)
        return Column(column.type, means).only(counts > 0)

    def _counted(self, group: Numbers) -> Column:
        return Column("number", np.bincount(group, minlength=self.count).astype(float))


def _names_of(names: Column, ids: Column) -> Column:
    """Guests have no id, and no one name."""
    return text_column((key and name) or "" for name, key in zip(names.cells(), ids.cells(), strict=True))
