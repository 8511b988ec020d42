"""Order lines, gathered into the weeks that end on the last known day."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

YEAR_WEEKS = 52
# Two earlier years, and half a year before them to know what was usual then.
MOST_WEEKS = 130
_WEEKDAY_WEEKS = 26


class Lines(NamedTuple):
    product: Integers
    day: Integers
    units: Floats


@dataclass
class History:
    # The day that the first week starts on.
    start: int
    # The product id of each column. Products that sold nothing have none.
    products: Integers
    units: Floats
    # Of each line's units. Over `units`, it is the size of the order that a typical unit was in.
    squares: Floats
    largest_line: Floats
    # By product, then day.
    sold_on: Flags
    # Recent lines on each day of the week, counted from `start`.
    weekday_lines: Floats

    @property
    def weeks(self) -> int:
        return len(self.units)


def gather(batches: Iterable[Lines], products: int, first_day: int, end: int) -> History:
    """The days from `first_day` up to `end`, or as many as are of use. `products` exceeds every id."""
    weeks = min(max(-((first_day - end) // 7), 1), MOST_WEEKS)
    start = end - 7 * weeks
    units, squares, largest = np.zeros((3, weeks * products), np.float32)
    sold_on = np.zeros((products, 7 * weeks), bool)
    weekday_lines = np.zeros(7 * products, np.float32)
    for lines in batches:
        kept = (lines.units > 0) & (lines.day >= start) & (lines.day < end)
        product, day, sold = (
            lines.product[kept],
            lines.day[kept] - start,
            lines.units[kept].astype(np.float32),
        )
        cell = day // 7 * products + product
        np.add.at(units, cell, sold)
        np.add.at(squares, cell, sold * sold)
        np.maximum.at(largest, cell, sold)
        sold_on[product, day] = True
        recent = (day >= 7 * (weeks - _WEEKDAY_WEEKS)).astype(np.float32)
        np.add.at(weekday_lines, day % 7 * products + product, recent)

    selling = np.flatnonzero(sold_on.any(axis=1))
    units, squares, largest, weekday_lines = (
        cells.reshape(-1, products).take(selling, axis=1)
        for cells in (units, squares, largest, weekday_lines)
    )
    return History(start, selling, units, squares, largest, sold_on[selling], weekday_lines)


def ahead(weekly: Floats, first: int, last: int) -> Floats:
    """At each origin, the sum of the weeks from `first` up to `last` after it, as far as they are known."""
    sums = np.zeros_like(weekly)
    for lag in range(first + 1, min(last + 1, len(weekly))):
        sums[:-lag] += weekly[lag:]
    return sums


def ratio(above: Floats, below: Floats, otherwise: float = 0) -> Floats:
    shares: Floats = np.divide(above, below, out=np.full_like(above, otherwise), where=below > 0)
    return shares
