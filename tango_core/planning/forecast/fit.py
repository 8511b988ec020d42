"""Fits a forecast: for each stretch of weeks ahead, replays the past year and keeps what worked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast import seasons, spread
from tango_core.planning.forecast.availability import Availability, Span, availability
from tango_core.planning.forecast.bulk_orders import without_bulk_orders
from tango_core.planning.forecast.forecast import STRETCH_ENDS, STRETCH_STARTS, Forecast
from tango_core.planning.forecast.history import YEAR_WEEKS, Flags, Floats, History, Integers, ahead, ratio
from tango_core.planning.forecast.rates import USUAL_BLEND, learn_blend, moving_rates

# An error of this many weeks ago counts half.
_MEMORY_WEEKS = 13
# With this many lines, a product's own weekdays count as much as the shop's, and the shop's as even ones.
_WEEKDAY_LINES = 30
# Bulk orders widen the margin only in a shop that keeps getting them: this many in a year count half.
_BULK_ORDERS = 10
# A large catalogue learns from an even sample of its past forecasts: more only take longer.
_ENOUGH_CASES = 40_000
# A blend may expect this many times the averages, and no more: one launch must not set the rule.
_MOST_GROWTH = 1.15
# The weeks ahead in which a season must start for a dormant product to count as returning.
_SEASON_IN_SIGHT = 26


class Catalogue(NamedTuple):
    """By product id."""

    is_goods: Flags
    # Any number that the products of one category share, and 0 for none.
    category: Integers
    empty_now: Flags
    sold_out: Sequence[Span] = ()
    # The ids of those that are sold by weight or length.
    in_fractions: Sequence[int] = ()


class Fit(NamedTuple):
    """`forecast` is by product id. The rest shows how it was reached, by the columns of `history`."""

    forecast: Forecast
    history: History
    availability: Availability
    bulk_units: Floats
    # Units a week by each moving average.
    averages: Floats
    is_young: Flags
    is_returning: Flags
    # The last quarter's units, less one-offs, over the size of the order that a typical one was in.
    recent_orders: Floats
    # By stretch and level, the logarithm of the season's factor.
    season_parts: Floats


def fit(history: History, catalogue: Catalogue, days: int) -> Fit:
    """Good for up to `days` days ahead. A longer fit gives the same forecasts for those days."""
    replay = _Replay(history, catalogue)
    count = min(int(np.searchsorted(7 * STRETCH_ENDS, days)) + 1, len(STRETCH_ENDS))
    stretches = [replay.stretch(*weeks) for weeks in zip(STRETCH_STARTS[:count], STRETCH_ENDS, strict=False)]

    def by_id(values: Floats, otherwise: float = 0) -> Floats:
        spread_out = np.full((*values.shape[:-1], len(catalogue.is_goods)), otherwise, float)
        spread_out[..., history.products] = values
        return spread_out

    forecast = Forecast(
        weekly=by_id(np.array([each.weekly for each in stretches])),
        plain_weekly=by_id(np.array([each.plain_weekly for each in stretches])),
        week_so_far=by_id(_week_so_far(history.weekday_lines)),
        lump=by_id(replay.rates.lump[-1], 1),
        in_fractions=np.isin(np.arange(len(catalogue.is_goods)), catalogue.in_fractions),
        errors=np.array([each.errors for each in stretches]),
    )
    return Fit(
        forecast,
        history,
        replay.availability,
        history.units - replay.usual.units,
        replay.rates.averages[:, -1].copy(),
        replay.rates.is_young[-1],
        seasons.returning(replay.usual.units, 0, _SEASON_IN_SIGHT) > 0,
        ratio(replay.usual.units[-_MEMORY_WEEKS:].sum(axis=0), replay.rates.lump[-1]),
        np.array([each.season_parts for each in stretches]),
    )


class _Stretch(NamedTuple):
    weekly: Floats
    plain_weekly: Floats
    season_parts: Floats
    errors: Floats


class _Replay:
    """Stretches must be asked for in order: each starts from the last one's blend and adds to its totals."""

    def __init__(self, history: History, catalogue: Catalogue) -> None:
        self.history = history
        self.availability = availability(history, catalogue.sold_out, catalogue.empty_now[history.products])
        self.usual = without_bulk_orders(history, np.isin(history.products, catalogue.in_fractions))
        self.rates = moving_rates(history, self.usual, self.availability.on_offer)
        self._is_goods = catalogue.is_goods[history.products]
        self._categories = catalogue.category[history.products]
        self._origins = np.arange(history.weeks)[-YEAR_WEEKS - 1 :]
        self._recent = slice(self._origins[0], None)
        self._blends = dict.fromkeys((False, True), USUAL_BLEND)
        self._had_bulk = (history.units > self.usual.units)[self._recent].astype(np.float32)
        self._bulk_share = (self._had_bulk.sum() + 0.1) / (self._had_bulk.sum() + _BULK_ORDERS)
        self._expected_so_far = np.zeros_like(history.units[self._recent])

    def stretch(self, first: int, last: int) -> _Stretch:
        recent = self._recent
        offered, sold = ahead(self.availability.on_offer, first, last), ahead(self.usual.units, first, last)
        age = self.history.weeks - 1 - self._origins - last
        recency = np.where(age >= 0, 0.5 ** (age / _MEMORY_WEEKS), 0).astype(np.float32)
        weight = recency[:, None] * (self.rates.is_live[recent] & self._is_goods)
        if (every := np.count_nonzero(weight) // _ENOUGH_CASES) > 1:
            weight *= np.add.outer(self._origins, np.arange(weight.shape[1])) % every == 0

        plain = self._blended(offered[recent], sold[recent], weight)
        parts = self._season_parts(plain * offered, sold, weight)
        weekly = plain[recent] * np.exp(parts.sum(axis=0))
        self._expected_so_far += weekly * offered[recent]

        past = (weight > 0) & (self._expected_so_far > 0)
        outcome = ahead(self.history.units[recent], 0, last)
        weight = np.where(ahead(self._had_bulk, 0, last) > 0, self._bulk_share * weight, weight)
        errors = spread.error_quantiles(
            self._expected_so_far[past], outcome[past], self.rates.lump[recent][past], weight[past], last
        )
        now = np.maximum(weekly[-1], seasons.returning(self.usual.units, first, last))
        return _Stretch(now, plain[-1].copy(), parts[:, -1].copy(), errors)

    def _blended(self, offered: Floats, sold: Floats, weight: Floats) -> Floats:
        """The rate at every origin. New products get a blend of their own: a launch often fades."""
        averages, recent = self.rates.averages, self._recent
        for is_young, prior in self._blends.items():
            past = (weight > 0) & (self.rates.is_young[recent] == is_young)
            if past.any():
                order_size = float(np.median(self.rates.lump[recent][past]))
                blend = learn_blend(
                    averages[:, recent][:, past] * offered[past], sold[past], weight[past], order_size, prior
                )
                self._blends[is_young] = blend / max(blend.sum() / _MOST_GROWTH, 1)
        settled, young = (
            np.tensordot(blend.astype(np.float32), averages, 1) for blend in self._blends.values()
        )
        return np.where(self.rates.is_young, young, settled)

    def _season_parts(self, expected: Floats, sold: Floats, weight: Floats) -> Floats:
        if self.history.weeks <= YEAR_WEEKS:
            return np.zeros((len(seasons.LEVELS), *weight.shape), np.float32)
        in_orders = self._is_goods / self.rates.lump
        expected, sold = expected * in_orders, sold * in_orders
        signs = seasons.season_signs(expected, sold, self._categories, self._origins)
        past, recent = weight > 0, self._recent
        trust = seasons.learn_trust(
            signs[:, past], (expected[recent] * weight)[past], (sold[recent] * weight)[past]
        )
        return signs * trust.astype(np.float32)[:, None, None]


def _week_so_far(lines: Floats) -> Floats:
    of_shop = lines.sum(axis=1, keepdims=True) + _WEEKDAY_LINES / 7
    own = lines + _WEEKDAY_LINES * of_shop / of_shop.sum()
    shares = ratio(own, own.sum(axis=0))
    return np.asarray(np.cumsum(shares, axis=0) - shares)
