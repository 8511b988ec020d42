"""Cuts one-off bulk orders down to size, so that they do not pass for demand that will come again."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.history import YEAR_WEEKS, Flags, Floats, History, LineSizes, ratio

# A line is a one-off past this many times the largest line of any week that does not touch its own.
_TIMES_USUAL = 2
# With fewer weeks of sales than this, a product is also allowed what is large for the shop.
_FEW_WEEKS = 6
_LARGE_FOR_THE_SHOP = 0.99
_LEAST_FRACTION = 0.01


class Usual(NamedTuple):
    units: Floats
    orders: Floats
    squares: Floats


def without_bulk_orders(history: History, lines: LineSizes, in_fractions: Flags) -> Usual:
    """It takes over the arrays of `lines`."""
    orders, squares, largest = lines
    kept = largest.copy()
    for end in range(history.weeks, 0, -YEAR_WEEKS):
        start = max(end - YEAR_WEEKS, 0)
        kept[start:end] = np.minimum(largest[start:end], _limits(largest[start : start + YEAR_WEEKS]))
    cut = kept < largest
    limit, rest = kept[cut], history.units[cut] - largest[cut]
    # Beside the square of a huge line, the others are lost to rounding, so they are bounded.
    least_line = np.where(in_fractions, np.float32(_LEAST_FRACTION), np.float32(1))
    least = rest * least_line[cut.nonzero()[1]]
    rest_squares = np.clip(squares[cut] - largest[cut] ** 2, least, rest**2)
    # The week's other lines may be part of the same one-off.
    shrink = np.minimum(ratio(limit * rest, rest_squares), 1)
    units = kept
    units[:] = history.units
    units[cut], squares[cut] = limit + rest * shrink, limit**2 + rest_squares * shrink**2
    return Usual(units, orders, squares)


def _limits(largest: Floats) -> Floats:
    if len(largest) < 2 or not largest.any():
        return np.full(largest.shape[1], np.inf, np.float32)
    apart = abs(np.arange(len(largest))[:, None] - largest.argmax(axis=0)) > 1
    limits: Floats = _TIMES_USUAL * (largest * apart).max(axis=0)
    large = np.quantile(largest[largest > 0], _LARGE_FOR_THE_SHOP, method="lower")
    seldom = np.count_nonzero(largest, axis=0) < _FEW_WEEKS
    return np.where(seldom, np.maximum(limits, large), limits)
