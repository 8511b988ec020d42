"""Buys each further unit while the margin that it is expected to save exceeds the cost of having it."""

import numpy as np

from tango_core.domain.quantities import DECIMALS
from tango_core.planning.decision.shortfall import CHANCES, Futures, Supply, at_level
from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import Flags, Floats

YEAR_DAYS = 365
# The pace at which leftovers sell is that of this many days after the horizon.
DAYS_AFTER = 182
# Later orders would buy most of a leftover anyway, so today's bears only this share of its time on the shelf.
_TODAYS_SHARE = 0.3
# The chance that a product stops selling for good within a year, with no sign of it yet.
_ENDS_IN_A_YEAR = 0.2
# Goods sold by weight or length are bought to the gram or millimetre.
_FRACTION_STEP = 0.001


class Decision:
    """`margin` is what a sale earns and `holding` what a year on the shelf costs, as shares of its cost."""

    def __init__(self, forecast: Forecast, supply: Supply, margin: Floats, holding: Floats | float) -> None:
        self._forecast, self._supply, self._margin, self._holding = forecast, supply, margin, holding
        self.futures = Futures(forecast, supply)
        self.step = np.where(forecast.in_fractions, _FRACTION_STEP, 1)
        after = forecast.expected(supply.horizon + DAYS_AFTER) - forecast.expected(supply.horizon)
        self._a_year = (after * YEAR_DAYS / DAYS_AFTER).clip(1e-9).astype(np.float32)
        self._cover = (supply.horizon - supply.lead) / YEAR_DAYS

    def by_money(self) -> Floats:
        bought, too_many = 0 * self.step, np.ceil(self.futures.shortfall.max(axis=1) / self.step).clip(0) + 1
        while (too_many - bought > 1).any():
            middle = np.ceil((bought + too_many) / 2)
            pays = (self._worth(middle * self.step) > 0) & (middle < too_many)
            bought, too_many = np.where(pays, middle, bought), np.where(pays, too_many, middle)
        return np.asarray((bought * self.step).round(DECIMALS))

    def by_service_level(self, level: float) -> Floats:
        """Enough for that chance of no stock-out from the order's arrival until the next one's."""
        supply, futures = self._supply, self.futures
        position = supply.stock + supply.coming.sum(axis=1)
        lost_before = at_level(futures.demand, level) - position - at_level(futures.shortfall, level)
        # It is negative where a delivery that counts in the position comes after a stock-out.
        lost_before = np.trunc(lost_before * 1.0001 / self.step) * self.step
        return rounded_up(
            (self._forecast.upper(supply.horizon, level) - position - lost_before).clip(0), self.step
        )

    def pays_now(self, lot: Floats) -> Flags:
        """A pack or minimum is held whole, so it can wait longer than one unit, but not for a stock-out."""
        waiting = (self._holding + _ENDS_IN_A_YEAR) * self._cover * lot
        runs_out = self.futures.shortfall @ CHANCES > 0
        return np.asarray(runs_out | (self.futures.saved_by(lot) * self._margin > waiting))

    def earns(self, units: Floats) -> Floats:
        """What an order should earn over its whole life, in units' costs. A large minimum can lose."""
        left = (units - self.futures.saved_by(units)).clip(0)
        unsold = (left - self._a_year).clip(0)
        years = (left / self._a_year).clip(0, 1) / 2
        return np.asarray((units - unsold) * self._margin - unsold - self._holding * years * left)

    def _worth(self, nth: Floats) -> Floats:
        """What ordering that unit today is expected to earn, as a share of its cost."""
        spare = nth.astype(np.float32)[:, None] - self.futures.shortfall
        is_left = np.clip(spare / self.step.astype(np.float32)[:, None], 0, 1)
        years = spare / self._a_year[:, None]
        # It is held until it sells. Behind a year's stock it may never sell, and behind two it does not.
        held, never = ((is_left * np.clip(x, 0, 1)) @ CHANCES for x in (years, years - 1))
        left = is_left @ CHANCES
        cost = self._holding * (left * self._cover + _TODAYS_SHARE * held) + _TODAYS_SHARE * (
            never + _ENDS_IN_A_YEAR * held
        )
        return np.asarray((1 - left) * self._margin - cost)


def rounded_up(units: Floats, step: Floats) -> Floats:
    return np.asarray((np.ceil((units / step).round(DECIMALS)) * step).round(DECIMALS))
