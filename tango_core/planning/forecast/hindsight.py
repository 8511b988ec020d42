"""Forecasts from each week of the past year, to learn which blend, seasons and errors hold in this shop."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast import seasons, spread
from tango_core.planning.forecast.bulk_orders import Usual
from tango_core.planning.forecast.history import Flags, Floats, History, Integers
from tango_core.planning.forecast.rates import USUAL_BLENDS, learn_blend, moving_rates
from tango_core.planning.forecast.size_curves import Sizes

# An error of this many weeks ago counts half.
MEMORY_WEEKS = 13
# Bulk orders widen the margin only in a shop that keeps getting them: this many in a year count half.
_BULK_ORDERS = 10
# More past forecasts than this only take longer.
_ENOUGH_CASES = 40_000
# A blend may expect this many times the paces, and no more: one launch must not set the rule.
_MOST_GROWTH = 1.15


class Viewpoint:
    """Some products, as they were known at some origins."""

    def __init__(
        self,
        history: History,
        usual: Usual,
        on_offer: Floats,
        sizes: Sizes,
        is_goods: Flags,
        categories: Integers,
        columns: Integers,
        origins: Integers,
    ) -> None:
        self.history, self.usual, self.on_offer = history, usual, on_offer
        self.columns, self.origins = columns, origins
        self.is_goods, self._categories = is_goods[columns], categories[columns]
        self._earlier = seasons.earlier_years(origins)
        self._weeks = np.array(sorted({*np.concatenate([origins, *self._earlier]).tolist()} - {-1}))
        self.rates = moving_rates(history, usual, on_offer, sizes, self._weeks, columns)
        # The origins' rows in `rates`.
        self.own = slice(-len(origins), None)
        # Sizes get a blend of their own, and so do new products: a launch often fades.
        self.group = self.rates.is_young + np.uint8(2) * (sizes.style[columns] > 0)

    def expecting(self, blends: Floats, first: int, last: int) -> tuple[Floats, Floats]:
        """At each origin: units a week without seasons, and the `season_signs` of those weeks ahead."""
        plain = np.zeros(self.group.shape, np.float32)
        for group, blend in enumerate(blends.astype(np.float32)):
            if (members := self.group == group).any():
                plain += np.tensordot(blend, self.rates.paces, 1) * members
        expected, sold = np.zeros((2, *plain[self.own].shape), np.float32)
        for then in self._earlier:
            if len(weeks := then[then >= 0]):
                rows = np.searchsorted(self._weeks, weeks)
                in_orders = self.is_goods / self.rates.lump[rows]
                offered, units = (
                    self.ahead(x, weeks, first, last) for x in (self.on_offer, self.usual.units)
                )
                expected[then >= 0] += plain[rows] * offered * in_orders
                sold[then >= 0] += units * in_orders * (plain[rows] * offered > 0)
        if not expected.any():
            return plain[self.own], np.zeros((len(seasons.LEVELS), *expected.shape), np.float32)
        return plain[self.own], seasons.season_signs(expected, sold, self._categories)

    def ahead(self, weekly: Floats | Flags, origins: Integers, first: int, last: int) -> Floats:
        """At each origin, the sum of the weeks from `first` up to `last` after it, as far as known."""
        since = min(origins[0] + first, len(weekly) - 1)
        weeks = weekly[since : origins[-1] + last + 1, self.columns]
        if len(origins) == 1:
            return np.asarray(weeks[1:].sum(axis=0, keepdims=True))
        so_far = np.cumsum(weeks, axis=0, dtype=float)
        start, end = (np.minimum(origins - since + each, len(weeks) - 1) for each in (first, last))
        return np.asarray(so_far[end] - so_far[start], np.float32)


class Lesson(NamedTuple):
    """Of one stretch of weeks ahead."""

    # By `Viewpoint.group`.
    blends: Floats
    # How much of each level's season came true.
    trust: Floats
    errors: Floats


class Hindsight:
    """Lessons must be asked for in order: each starts from the last one's blends and adds to its totals."""

    def __init__(self, past: Viewpoint, outcomes: Floats) -> None:
        """`outcomes` are the weekly units that errors are measured against."""
        self._outcomes, self._width = outcomes, 1.0
        self._past, self._blends = past, USUAL_BLENDS.repeat(2, axis=0)
        self._had_bulk = past.history.units > past.usual.units
        bulk_orders = self._had_bulk[past.origins[0] :].sum()
        self._bulk_share = (bulk_orders + 0.1) / (bulk_orders + _BULK_ORDERS)
        self._expected_so_far = np.zeros((len(past.origins), len(past.columns)), np.float32)

    def lesson(self, first: int, last: int) -> Lesson:
        past = self._past
        origins, lump = past.origins, past.rates.lump[past.own]
        offered, sold = (past.ahead(x, origins, first, last) for x in (past.on_offer, past.usual.units))
        age = origins[-1] - origins - last
        # The first week may be a single day, and its errors would be no guide.
        recency = np.where((age >= 0) & (origins > 0), 0.5 ** (age / MEMORY_WEEKS), 0).astype(np.float32)
        weight = recency[:, None] * (past.rates.is_live[past.own] & past.is_goods)
        if (every := np.count_nonzero(weight) // _ENOUGH_CASES) > 1:
            weight *= np.add.outer(origins, np.arange(weight.shape[1])) % every == 0

        self._learn_blends(offered, sold, weight)
        plain, signs = past.expecting(self._blends, first, last)
        cases = weight > 0
        trust = seasons.learn_trust(
            signs[:, cases], *((units * weight / lump)[cases] for units in (plain * offered, sold))
        )
        self._expected_so_far += plain * offered * np.exp(np.tensordot(trust.astype(np.float32), signs, 1))

        cases &= self._expected_so_far > 0
        outcome = past.ahead(self._outcomes, origins, 0, last)
        weight = np.where(past.ahead(self._had_bulk, origins, 0, last) > 0, self._bulk_share * weight, weight)
        errors, self._width = spread.error_quantiles(
            self._expected_so_far[cases], outcome[cases], lump[cases], weight[cases], last, self._width
        )
        return Lesson(self._blends.copy(), trust, errors)

    def _learn_blends(self, offered: Floats, sold: Floats, weight: Floats) -> None:
        rates, own = self._past.rates, self._past.own
        for group, prior in enumerate(self._blends):
            if (cases := (weight > 0) & (self._past.group[own] == group)).any():
                order_size = float(np.median(rates.lump[own][cases]))
                paces = rates.paces[:, own][:, cases] * offered[cases]
                blend = learn_blend(paces, sold[cases], weight[cases], order_size, prior)
                self._blends[group] = blend / max(blend.sum() / _MOST_GROWTH, 1)
