"""The demand that only today's order can serve: from its arrival until the next order's.

What is lost before it arrives stays lost, so each of many futures is played through, delivery by delivery.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import Floats, Integers, ratio

_FUTURES = 64
# Most futures are strong ones, where the decision falls. Their chances make up for that.
_EDGES = 1 - np.linspace(1, 0, _FUTURES + 1) ** 2
_LEVELS, CHANCES = (_EDGES[1:] + _EDGES[:-1]) / 2, np.diff(_EDGES).astype(np.float32)
# Past this many deliveries of one product, the rest count as coming with the last.
MOST_DELIVERIES = 15
# How early in the time each future's demand comes. Multiples of a root fall evenly, and alike on every run.
_ROOTS = np.sqrt([5, 2, 3, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53])[:, None] / 2
_TIMING = np.vectorize(NormalDist().inv_cdf)((_ROOTS * np.arange(1, _FUTURES + 1)) % 1).astype(np.float32)


class Supply(NamedTuple):
    stock: Floats
    # The day that today's order arrives, and the day that the next one does.
    lead: Integers
    horizon: Integers
    # What is on order, with a column for each delivery in turn. Unused columns have no units.
    due: Integers
    coming: Floats

    def of(self, products: Integers | slice) -> "Supply":
        return Supply._make(each[products] for each in self)


class Futures:
    """A column for each future, which has its `CHANCES`. A negative shortfall is stock left over."""

    def __init__(self, forecast: Forecast, supply: Supply) -> None:
        expected = forecast.expected(supply.horizon)
        amounts = forecast.quantiles(supply.horizon, _LEVELS)
        self.demand = demand = (amounts * ratio(expected, amounts @ CHANCES)[:, None]).astype(np.float32)
        # A product that sells like clockwork is not made to look random.
        unsure = np.sqrt((demand - expected[:, None]) ** 2 @ CHANCES)
        irregular = np.minimum(ratio(unsure, np.sqrt(expected * forecast.lump)), 1)
        order_size = (forecast.lump * irregular**2).astype(np.float32)[:, None]

        def part_of(units: Floats, share: Floats, turn: int) -> Floats:
            share = share.clip(0, 1).astype(np.float32)[:, None]
            noise = np.sqrt(share * (1 - share) * order_size * units)
            return np.asarray(np.clip(units * share + noise * _TIMING[turn], 0, units))

        until_arrival = forecast.expected(supply.lead)
        to_come = part_of(demand, ratio(until_arrival, expected), 0)
        after_arrival, owed, so_far = demand - to_come, np.maximum(-supply.stock, 0), 0 * expected
        shelf = np.maximum(supply.stock, 0).astype(np.float32)[:, None]
        is_early = supply.due <= supply.lead[:, None]
        for at in np.flatnonzero((supply.coming * is_early).any(axis=0)).tolist():
            units, day = supply.coming[:, at] * is_early[:, at], np.clip(supply.due[:, at], 0, supply.lead)
            until_then = np.maximum(forecast.expected(day), so_far)
            sold = part_of(to_come, ratio(until_then - so_far, until_arrival - so_far), at + 1)
            shelf = np.maximum(shelf - sold, 0) + np.maximum(units - owed, 0).astype(np.float32)[:, None]
            owed, to_come, so_far = np.maximum(owed - units, 0), to_come - sold, until_then
        lacking: Floats = owed.astype(np.float32)[:, None] - np.maximum(shelf - to_come, 0)

        # A delivery that follows today's order does not help with the days before it.
        worst, so_far = np.full_like(lacking, -np.inf), until_arrival
        for at in np.flatnonzero((supply.coming * ~is_early).any(axis=0)).tolist():
            units = (supply.coming[:, at] * ~is_early[:, at]).astype(np.float32)[:, None]
            until_then = np.clip(forecast.expected(supply.due[:, at].clip(0)), so_far, expected)
            sold = part_of(after_arrival, ratio(until_then - so_far, expected - so_far), at + 1)
            worst = np.where(units > 0, np.maximum(worst, lacking + sold), worst)
            lacking, after_arrival, so_far = lacking + sold - units, after_arrival - sold, until_then
        self.shortfall: Floats = np.maximum(worst, lacking + after_arrival)

    def saved_by(self, units: Floats) -> Floats:
        """The sales that an order of that size is expected to save."""
        return np.asarray(np.clip(self.shortfall, 0, units[:, None]) @ CHANCES)


def at_level(amounts: Floats, level: float) -> Floats:
    """What each row stays within, with that probability."""
    order = amounts.argsort(axis=1)
    first = (CHANCES[order].cumsum(axis=1) >= level).argmax(axis=1)
    rows = np.arange(len(amounts))
    return np.asarray(amounts[rows, order[rows, first]])
