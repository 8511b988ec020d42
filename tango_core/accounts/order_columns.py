"""Orders with their lines, payments and shipments, held by column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, Protocol, runtime_checkable

import numpy as np

from tango_core.accounts.coded import Coded, Flags, Numbers, listed, repeated
from tango_core.domain.records import Fulfilment, Line, Order, Payment, Record

_PARTS = {"lines": Line, "payments": Payment, "fulfilments": Fulfilment}


class Columns:
    """Records of one kind. A field that is not stated has its default."""

    def __init__(self, kind: type[Any], owners: Numbers, **stated: Coded[Any]) -> None:
        """`owners` has the position of each one's order, and never falls."""
        self.kind, self.owners, self._stated = kind, owners, stated

    @classmethod
    def of(cls, kind: type[Any], owners: Numbers, records: Coded[Any]) -> "Columns":
        names = (field.name for field in fields(kind) if field.name not in _PARTS)
        return cls(kind, owners, **{name: records.map(attrgetter(name)) for name in names})

    def __getitem__(self, name: str) -> Coded[Any]:
        if name not in self._stated:
            self._stated[name] = repeated(self.kind.__dataclass_fields__[name].default, len(self.owners))
        return self._stated[name]

    def __setitem__(self, name: str, column: Coded[Any]) -> None:
        self._stated[name] = column

    def only(self, kept: Flags) -> "Columns":
        return self if kept.all() else self._take(np.flatnonzero(kept))

    def beside(self, others: "Columns") -> "Columns":
        """With each order's own records first."""
        if not len(others.owners):
            return self
        names, owners = self._stated.keys() | others._stated.keys(), np.append(self.owners, others.owners)
        both = Columns(self.kind, owners, **{name: listed([*self[name], *others[name]]) for name in names})
        return both._take(np.argsort(owners, kind="stable"))

    def _take(self, rows: Numbers) -> "Columns":
        stated = {name: column.take(rows) for name, column in self._stated.items()}
        return Columns(self.kind, self.owners[rows], **stated)

    def bounds(self, orders: int) -> Numbers:
        """Where each order's records start, and then where the last one's stop."""
        return np.searchsorted(self.owners, np.arange(orders + 1))

    def cells(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._stated, row, strict=True)) for row in zip(*self._stated.values(), strict=True))


@dataclass
class OrderColumns:
    orders: Columns
    lines: Columns
    payments: Columns
    fulfilments: Columns
    # Of the rows that each was read from, or 0. A later file's rows with the same need not be read.
    fingerprints: Numbers | None = None

    @classmethod
    def of(cls, orders: Sequence[Order]) -> "OrderColumns":
        def parts(name: str) -> Columns:
            each = list(map(attrgetter(name), orders))
            owners = np.repeat(np.arange(len(orders)), list(map(len, each)))
            return Columns.of(_PARTS[name], owners, listed(list(chain.from_iterable(each))))

        own = Columns.of(Order, np.arange(len(orders)), listed(orders))
        return cls(own, parts("lines"), parts("payments"), parts("fulfilments"))

    def __len__(self) -> int:
        return len(self.orders.owners)

    def records(self) -> Iterator[Order]:
        def by_order(part: Columns) -> Iterator[Sequence[Any]]:
            each = [part.kind(**cells) for cells in part.cells()]
            return (each[start:stop] or () for start, stop in pairwise(part.bounds(len(self)).tolist()))

        parts = zip(*map(by_order, attrgetter(*_PARTS)(self)), strict=True)
        for cells, own in zip(self.orders.cells(), parts, strict=True):
            yield Order(**cells, **dict(zip(_PARTS, own, strict=True)))


def none_of(kind: type[Any]) -> Columns:
    return Columns(kind, np.zeros(0, np.int64))


# Given some orders' fingerprints and numbers of lines, it says which of them are stored already.
Recognise = Callable[[Numbers, Numbers], Flags]


@runtime_checkable
class ColumnSource(Protocol):
    """A source that can give its orders by column, and leave out those that are stored."""

    def columns(self, are_stored: Recognise | None) -> Iterator[Record | OrderColumns]: ...
