"""Sorts, groups and adds up the rows that matched."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import Grain
from tango_core.domain.text import counted, fold
from tango_core.store.ledger.columns import Numbers
from tango_core.workspace.filters.table import Column, Table
from tango_core.workspace.models.filters import Aggregate

_AVERAGE_DECIMALS = 4
# Day 0 was a Thursday.
_DAYS_AFTER_MONDAY = 3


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


def in_order(count: int, sorting: Sequence[tuple[Column, bool]]) -> Numbers:
    """Each column comes with whether it descends. Unknowns go last, and ties keep their order."""
    keys = [-ranks(column) if descends else ranks(column) for column, descends in reversed(sorting)]
    return np.lexsort(keys) if keys else np.arange(count)


class Groups:
    """A row for each group, in the order of the fields that it is grouped by."""

    def __init__(
        self, table: Table, rows: Numbers, by: Iterable[str], aggregates: Iterable[Aggregate]
    ) -> None:
        self._table, self._rows = table, rows
        self.fields: set[str] = set()
        self.notes: list[str] = []
        keys = dict(map(self._key, by))
        self._group, first = np.zeros(len(rows), np.int64), np.zeros(1, np.int64)
        for column in keys.values():
            distinct, position = np.unique(ranks(column), return_inverse=True)
            _, first, self._group = np.unique(self._group * len(distinct) + position, True, True)
        self.count = len(first)
        self.columns = {name: column.take(first) for name, column in keys.items()}
        for aggregate in aggregates:
            field = aggregate.field and table.field(aggregate.field)
            name = aggregate.name or "_".join(filter(None, (aggregate.function, field)))
            if name in self.columns:
                raise BadRequest(f"Two columns would be called `{name}`. Give the aggregate another `name`.")
            self.columns[name] = self._aggregated(aggregate.function, field)

    def _column(self, field: str) -> Column:
        self.fields.add(field)
        return self._table.column(field).take(self._rows)

    def _key(self, given: str) -> tuple[str, Column]:
        name, _, grain = given.rpartition(":")
        if not name or (grain := grain.strip().lower()) not in get_args(Grain):
            return (field := self._table.field(given)), self._column(field)
        column = self._column(field := self._table.field(name))
        if column.type != "date":
            raise BadRequest(
                f"`{field}` is no date, so it cannot be grouped by {grain}.{self._table.about(field)}"
            )
        days = np.nan_to_num(column.values).astype(np.int64)
        if grain == "week":
            days -= (days + _DAYS_AFTER_MONDAY) % 7
        elif grain != "day":
            days = days.astype("M8[D]").astype(f"M8[{grain[0].upper()}]").astype("M8[D]").astype(np.int64)
        return f"{field}:{grain}", Column("date", days.astype(float)).only(column.known())

    def _aggregated(self, function: str, field: str | None) -> Column:
        if field is None:
            if function != "count":
                raise BadRequest(f"`{function}` needs a `field`.")
            return self._counted(self._group)
        column = self._column(field)
        known = column.known()
        group, values = self._group[known], column.values[known]
        if function == "count":
            return self._counted(group)
        if function == "count_distinct":
            distinct, position = np.unique(ranks(column)[known], return_inverse=True)
            return self._counted(np.unique(group * len(distinct) + position) // max(len(distinct), 1))
        if column.type not in ("number", "money") and not (
            column.type == "date" and function in ("min", "max")
        ):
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
            return column._replace(values=sums.astype(float)).only((counts > 0) | (len(known) == 0))
        means = np.round(sums / np.maximum(counts, 1) / column.scale, _AVERAGE_DECIMALS)
        return Column(column.type, means).only(counts > 0)

    def _counted(self, group: Numbers) -> Column:
        return Column("number", np.bincount(group, minlength=self.count).astype(float))
