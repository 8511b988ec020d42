"""Order lines, gathered into the weeks that end on the last known day."""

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
    # Paid for each unit, and 0 where that is unknown.
    price: Floats

    def where(self, chosen: Flags | Integers | slice) -> "Lines":
        return Lines._make(column[chosen] for column in self)


@dataclass
class History:
    # The day that the first week starts on.
    start: int
    # The product id of each column. A product has none unless it or its style has sold.
    products: Integers
    # Without what promotions added.
    units: Floats
    # By product, then day.
    sold_on: Flags
    # Recent lines on each day of the week, counted from `start`.
    weekday_lines: Floats

    @property
    def weeks(self) -> int:
        return len(self.units)


class LineSizes(NamedTuple):
    """Of each week's lines."""

    orders: Floats
    # Of each line's units. Over the units, it is the size of the order that a typical unit was in.
    squares: Floats
    largest: Floats


def first_week_start(first_day: int, end: int) -> int:
    """Of the weeks from `first_day` up to `end`, or as many as are of use."""
    return end - 7 * min(max(-((first_day - end) // 7), 1), MOST_WEEKS)


def gather(
    lines: Lines, usual_share: Floats, products: Integers, start: int, end: int
) -> tuple[History, LineSizes]:
    """`usual_share` is the part of each line that would have sold without a promotion."""
    weeks, width = (end - start) // 7, len(products)
    column, day = np.searchsorted(products, lines.product).astype(np.int32), lines.day - start
    sold = (lines.units * usual_share).astype(np.float32)
    # A tenth of a single unit is a tenth of an order, not a smaller one.
    size = np.maximum(sold, np.minimum(lines.units, 1), dtype=np.float32)
    cell = day // 7, column
    units, orders, squares, largest = (np.zeros((weeks, width), np.float32) for _ in range(4))
    np.add.at(units, cell, sold)
    np.add.at(orders, cell, sold / size)
    np.add.at(squares, cell, sold * size)
    np.maximum.at(largest, cell, sold)
    sold_on = np.zeros((width, 7 * weeks), bool)
    sold_on[column, day] = True
    recent = (day >= 7 * (weeks - _WEEKDAY_WEEKS)) * sold / size
    weekday_lines = np.bincount(day % 7 * width + column, recent, 7 * width).astype(np.float32)
    history = History(start, products, units, sold_on, weekday_lines.reshape(7, width))
    return history, LineSizes(orders, squares, largest)


def ratio(above: Floats, below: Floats, otherwise: float = 0) -> Floats:
    shares: Floats = np.divide(above, below, out=np.full_like(above, otherwise), where=below > 0)
    return shares
