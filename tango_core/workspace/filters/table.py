"""What a filter reads: rows whose columns are fetched only when they are needed."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from difflib import get_close_matches
from itertools import count
from types import MappingProxyType
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import day_from
from tango_core.domain.text import clip, some_of
from tango_core.workspace.config import plain_name
from tango_core.workspace.models.filters import FieldType


class Column(NamedTuple):
    type: FieldType
    # For text, positions in `labels`, where a blank is unknown. Otherwise floats, where NaN is.
    # Amounts are whole numbers of 1/`scale`, so that sums are exact.
    values: NDArray[Any]
    labels: Sequence[str] = ()
    scale: int = 1
    # Each label is then a thing of its own, however alike two are spelt.
    is_id: bool = False
    # In place of `labels` where they are too many to fetch: gives those of some values. 0 is unknown.
    lookup: Callable[[list[int]], list[str]] | None = None

    def take(self, rows: Numbers) -> "Column":
        return self._replace(values=self.values.take(rows))

    def only(self, where: Flags) -> "Column":
        """A number that is unknown elsewhere."""
        return self._replace(values=np.where(where, self.values, np.nan))

    def spelt(self) -> "Column":
        """With `labels`."""
        if not self.lookup:
            return self
        numbers, places = np.unique(self.values, return_inverse=True)
        return self._replace(values=places, labels=self.lookup(numbers.tolist()), lookup=None)

    def known(self) -> Flags:
        if self.type == "text":
            return self.values > 0 if self.lookup else self.having(bool)
        return cast(Flags, ~np.isnan(self.values))

    def having(self, test: Callable[[str], object]) -> Flags:
        """For each row, whether its text passes. Each distinct text is tested once."""
        return np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels)).take(self.values)

    def cells(self) -> list[Any]:
        """As JSON values."""
        if self.type == "text":
            spelt = self.spelt()
            return [spelt.labels[code] or None for code in spelt.values.tolist()]
        return [None if value != value else self._cell(value) for value in self.values.tolist()]

    def _cell(self, value: float) -> Any:
        if self.type == "date":
            return day_from(int(value)).isoformat()
        if self.type == "boolean":
            return bool(value)
        amount = value / self.scale
        return int(amount) if self.type == "number" and amount.is_integer() else amount


def text_column(texts: Iterable[str]) -> Column:
    codes: defaultdict[str, int] = defaultdict(count().__next__)
    return Column("text", np.fromiter(map(codes.__getitem__, texts), np.int64), list(codes))


def number_column(kind: FieldType, values: Iterable[float | None], scale: int = 1) -> Column:
    return Column(kind, np.fromiter(values, np.float64), scale=scale)


class Use(NamedTuple):
    """What an answer took from a table."""

    rows: Numbers
    # The fields of its conditions, and those with all the others that it read.
    tested: Set[str]
    fields: Set[str]


class FilterTable(ABC):
    name: str
    fields: Mapping[str, FieldType]
    usual_columns: Sequence[str]
    # A date field, if the newest rows come first.
    newest_by: str | None = None
    # For a field that names people, the field that tells them apart.
    identities: Mapping[str, str] = MappingProxyType({})

    def __init__(self) -> None:
        self._columns: dict[str, Column] = {}

    @property
    @abstractmethod
    def keys(self) -> Numbers:
        """One for each place in a column."""

    @abstractmethod
    def _load(self, field: str) -> Column: ...

    def narrowed(self, places: Numbers) -> tuple["FilterTable", Numbers]:
        """One that spares a page from reading whole columns, and where those places are in it."""
        return self, places

    def rows_among(self, places: Numbers) -> Flags:
        """A place can also hold a later part of a row, as a refund is of its order."""
        return np.ones(len(places), bool)

    @property
    def size(self) -> int:
        return len(self.keys)

    def notes(self, use: Use) -> Iterable[str]:
        return ()

    def names_of(self, ids: Column) -> Column:
        """For a field of `identities`."""
        return ids

    def about(self, field: str) -> str:
        """For a message that the field's type does not fit."""
        return ""

    def column(self, field: str) -> Column:
        if field not in self._columns:
            self._columns[field] = self._load(field)
        return self._columns[field]

    def field(self, name: str) -> str:
        """The allow-list: nothing else that a caller writes is ever used as a name."""
        bare = {field.replace("_", ""): field for field in self.fields}
        if found := name if name in self.fields else bare.get(plain_name(name).replace("_", "")):
            return found
        alike = "".join(f" Did you mean `{each}`?" for each in get_close_matches(name, self.fields, 1))
        raise BadRequest(
            f"`{self.name}` has no field '{clip(name, 60)}'.{alike} It has: {some_of(self.fields, 40)}."
        )
