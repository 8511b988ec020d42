"""Sorts, groups and adds up the rows that matched."""

from collections.abc import Iterable, Sequence
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import Grain
from tango_core.domain.text import fold
from tango_core.workspace.filters.table import Column, FilterTable
from tango_core.workspace.models.filters import Aggregate

_AVERAGE_DECIMALS = 4
# Day 0 was a Thursday.
_DAYS_AFTER_MONDAY = 3
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
# Besides counting. The sum of a flag is the number of rows where it is true.
_FUNCTIONS = {"text": (), "date": ("min", "max"), "boolean": ("sum",)}


class Layout:
    """The columns of a grouped answer, by their names."""

    def __init__(self, table: FilterTable, by: Iterable[str], aggregates: Iterable[Aggregate]) -> None:
        self.keys: dict[str, tuple[str, Grain | None]] = {}
        # Each field of people's names, and the key that tells them apart.
        self.names: dict[str, str] = {}
        # Each one's function and field.
        self.aggregates: dict[str, tuple[str, str | None]] = {}
        for given in by:
            name, _, grain = given.partition(":")
            field, grain = table.field(name), grain.strip().lower()
            if grain and (table.fields[field] != "date" or grain not in get_args(Grain)):
                grains = ", ".join(get_args(Grain))
                raise BadRequest(
                    f"'{given}' is no group. Only a date is grouped by {grains}.{table.about(field)}"
                )
            if field in table.identities:
                self.names[field] = field = table.identities[field]
            self.keys[f"{field}:{grain}" if grain else field] = field, cast(Grain, grain) or None
        for each in aggregates:
            of = each.field and table.field(each.field)
            name = each.name or "_".join(filter(None, (each.function, of)))
            if name in (*self.keys, *self.names, *self.aggregates):
                raise BadRequest(f"Two columns would be called `{name}`. Give the aggregate another `name`.")
            _check(table, each.function, of)
            self.aggregates[name] = each.function, of and table.identities.get(of, of)
        self.grains = [grain for _, grain in self.keys.values() if grain]
        self.fields = {field for field, _ in self.keys.values()} | self.names.keys()
        self.fields |= {field for _, field in self.aggregates.values() if field}


def _check(table: FilterTable, function: str, field: str | None) -> None:
    if not field and function != "count":
        raise BadRequest(f"`{function}` needs a `field`.")
    if field and function not in (
        "count",
        "count_distinct",
        *_FUNCTIONS.get(table.fields[field], [function]),
    ):
        kind = table.fields[field]
        raise BadRequest(f"`{function}` cannot be taken of `{field}`, a {kind} field.{table.about(field)}")


def ranks(column: Column) -> NDArray[np.float64]:
    """Equal for the same value in any spelling, in sorting order, and NaN where unknown."""
    if column.type != "text":
        return column.values
    column = column.spelt()
    used, labels = np.flatnonzero(np.bincount(column.values)).tolist(), column.labels
    # By length first, so that order 999 comes before order 1000.
    keys = {
        code: (len(labels[code]), labels[code], code) if column.is_id else fold(labels[code]) for code in used
    }
    rank = {key: position for position, key in enumerate(sorted(set(keys.values())))}
    by_code = np.full(len(labels), np.nan)
    by_code[used] = [rank[keys[code]] if labels[code] else np.nan for code in used]
    return by_code.take(column.values)


def in_order(count: int, sorting: Sequence[tuple[Column, bool]], window: slice) -> Numbers:
    """Each column comes with whether it descends. Unknowns go last, and ties keep their order."""

    def key(column: Column, descends: bool) -> NDArray[np.float64]:
        return -ranks(column) if descends else ranks(column)

    rows = np.arange(count)
    if sorting and window.stop < count:
        first = key(*sorting[0])
        rows = np.flatnonzero(~(first > np.partition(first, window.stop)[window.stop]))
    keys = [key(column.take(rows), descends) for column, descends in reversed(sorting)]
    return rows[np.lexsort(keys)[window] if keys else window]


def distinct(column: Column, grain: Grain | None = None) -> tuple[Column, Numbers]:
    """Its values, each once and in order, and each row's place among them. Ids keep their numbers."""
    if column.lookup:
        return column._replace(values=np.arange(column.values.max(initial=0) + 1)), column.values
    _, first, places = np.unique(ranks(column), return_index=True, return_inverse=True)
    values = column.take(first)
    if grain:
        starts = _first_days(np.nan_to_num(values.values).astype(np.int64), grain)
        values, buckets = distinct(Column("date", starts.astype(float)).only(values.known()))
        places = buckets.take(places)
    return values, places


def _first_days(days: Numbers, grain: Grain) -> Numbers:
    if grain in ("day", "week"):
        return days - (days + _DAYS_AFTER_MONDAY) % 7 * (grain == "week")
    months = days.astype("M8[D]").astype("M8[M]").astype(np.int64)
    return (months - months % _MONTHS[grain]).astype("M8[M]").astype("M8[D]").astype(np.int64)


def count_distinct(group: Numbers, numbers: NDArray[Any], count: int) -> Numbers:
    pairs = np.sort(group << 32 | numbers)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=count)


def aggregated(function: str, column: Column, group: Numbers, count: int) -> Column:
    """For each of `count` groups, over the rows where the column is known."""
    known = np.flatnonzero(column.known())
    is_empty, column, group = not len(group), column.take(known), group[known]
    counts = np.bincount(group, minlength=count)
    if function == "count_distinct":
        counts = count_distinct(group, distinct(column)[1], count)
    if function in ("count", "count_distinct"):
        return Column("number", counts.astype(float))
    if function in ("min", "max"):
        extremes = np.full(count, np.nan)
        (np.fmin if function == "min" else np.fmax).at(extremes, group, column.values)
        return column._replace(values=extremes)
    sums = np.bincount(group, column.values, count).astype(float)
    if function == "sum":
        # Of no rows it is zero. Of unknowns alone it is unknown.
        kind = "number" if column.type == "boolean" else column.type
        return Column(kind, sums, scale=column.scale).only((counts > 0) | is_empty)
    means = np.round(sums / np.maximum(counts, 1) / column.scale, _AVERAGE_DECIMALS)
    return Column(column.type, means).only(counts > 0)
