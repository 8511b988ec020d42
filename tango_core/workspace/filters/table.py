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

from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import Period, day_from
from tango_core.domain.text import clip, some_of
from tango_core.store.arrays import Numbers
from tango_core.workspace.config import plain_name
from tango_core.workspace.models.filters import FieldType

Flags = NDArray[np.bool_]


class Column(NamedTuple):
    type: FieldType
    # For text, positions in `labels`, where a blank is unknown. Otherwise floats, where NaN is.
    # Amounts are whole numbers of 1/`scale`, so that sums are exact.
    values: NDArray[Any]
    labels: Sequence[str] = ()
    scale: int = 1
    # Each label is then a thing of its own, however alike two are spelt.
    is_id: bool = False

    def take(self, rows: Numbers) -> "Column":
        return self._replace(values=self.values.take(rows))

    def only(self, where: Flags) -> "Column":
        """A number that is unknown elsewhere."""
        return self._replace(values=np.where(where, self.values, np.nan))

    def known(self) -> Flags:
        if self.type == "text":
            return self.having(bool)
        return cast(Flags, ~np.isnan(self.values))

    def having(self, test: Callable[[str], object]) -> Flags:
        """For each row, whether its text passes. Each distinct text is tested once."""
        return np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels)).take(self.values)

    def among(self, rows: Numbers) -> list[str]:
        """The texts that those rows have."""
        return [self.labels[code] for code in np.unique(self.values[rows]).tolist()]

    def cells(self) -> list[Any]:
        """As JSON values."""
        if self.type == "text":
            return [self.labels[code] or None for code in self.values.tolist()]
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


def id_column(ids: Sequence[str]) -> Column:
    return Column("text", np.arange(len(ids)), ids, is_id=True)


def number_column(kind: FieldType, values: Iterable[float | None], scale: int = 1) -> Column:
    return Column(kind, np.fromiter(values, np.float64), scale=scale)


class Use(NamedTuple):
    """What an answer took from a table."""

    rows: Numbers
    # The fields of its conditions, and those with all the others that it read.
    tested: Set[str]
    fields: Set[str]
    period: Period
    # The rows that would match if the conditions on some fields were dropped.
    rows_without: Callable[[Set[str]], Numbers]


class Table(ABC):
    name: str
    fields: Mapping[str, FieldType]
    usual_columns: Sequence[str]
    # A date field, if the rows are the shop's sales. The newest then come first.
    newest_by: str | None = None
    # For a field that names people, the field that tells them apart.
    identities: Mapping[str, str] = MappingProxyType({})

    def __init__(self) -> None:
        self._columns: dict[str, Column] = {}

    @property
    @abstractmethod
    def keys(self) -> Numbers:
        """One for each row, ascending."""

    @abstractmethod
    def _load(self, field: str) -> Column: ...

    def narrowed(self, keys: Numbers) -> "Table":
        """One with at least these rows, which spares a page from reading whole columns."""
        return self

    def during(self, period: Period) -> "Table":
        """One with at least the rows of that period."""
        return self

    @property
    def size(self) -> int:
        return len(self.keys)

    def notes(self, use: Use) -> Iterable[str]:
        return ()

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
