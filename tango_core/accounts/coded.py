"""A column that holds each of its values once, so that a rule runs once for each and not for every row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Value = TypeVar("Value", covariant=True)
Other = TypeVar("Other")


@dataclass(frozen=True, slots=True)
class Coded(Generic[Value]):
    # Each is used by some row. They need not all differ.
    values: Sequence[Value]
    # Each row's place in `values`.
    codes: Numbers

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Value:
        return self.values[int(self.codes[row])]

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.codes.tolist())

    def map(self, convert: Callable[[Value], Other]) -> "Coded[Other]":
        return Coded(list(map(convert, self.values)), self.codes)

    def take(self, rows: Numbers | Flags) -> "Coded[Value]":
        codes = self.codes[rows]
        is_used = np.bincount(codes, minlength=len(self.values)) > 0
        used = np.flatnonzero(is_used).tolist()
        return Coded([self.values[code] for code in used], (np.cumsum(is_used) - 1)[codes])

    def array(self, dtype: DTypeLike = object) -> NDArray[Any]:
        return np.fromiter(self.values, dtype, len(self.values)).take(self.codes)

    def flags(self, test: Callable[[Value], object] = bool) -> Flags:
        return np.fromiter(map(test, self.values), bool, len(self.values)).take(self.codes)


def listed(values: Sequence[Other] | NDArray[Any]) -> Coded[Other]:
    return Coded(values.tolist() if isinstance(values, np.ndarray) else values, np.arange(len(values)))


def distinct(values: Iterable[Other]) -> Coded[Other]:
    places: defaultdict[Other, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values), np.int64)
    return Coded(list(places), codes)


def repeated(value: Other, rows: int) -> Coded[Other]:
    return Coded([value] if rows else [], np.zeros(rows, np.int64))


def combined(rule: Callable[..., Other], *columns: Coded[Any] | Flags) -> Coded[Other]:
    """`rule` takes a value of each column, and runs once for each combination."""
    coded = [each if isinstance(each, Coded) else Coded([False, True], each * 1) for each in columns]
    varying = {id(each.codes): each for each in coded if len(each.values) > 1} or {0: coded[0]}
    first, *others = varying.values()
    codes = first.codes
    for other in others:
        codes = np.unique(codes * len(other.values) + other.codes, return_inverse=True)[1]
    is_used = np.bincount(codes) > 0
    codes = codes if is_used.all() else (np.cumsum(is_used) - 1)[codes]
    rows = np.empty(np.count_nonzero(is_used), np.int64)
    rows[codes] = np.arange(len(codes))
    return Coded(list(map(rule, *(Coded(each.values, each.codes[rows]) for each in coded))), codes)
