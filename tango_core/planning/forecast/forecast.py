"""A fitted forecast, and what can be asked of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import product
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast import spread
from tango_core.planning.forecast.history import Flags, Floats, Integers, ratio

# The weeks ahead are forecast in stretches, which end here. Near ones are short.
STRETCH_ENDS = np.array([1, 2, 3, 4, 6, 8, 13, 17, 21, 26, 39, 52])
STRETCH_STARTS = np.array([0, *STRETCH_ENDS[:-1]])
MOST_DAYS = 365
Days = int | Integers


class Boost(NamedTuple):
    """A promotion from `start` up to `end`, in days ahead. A product that it leaves out has a lift of 1."""

    start: int
    end: int
    lift: Floats
    discount: Floats


@dataclass(frozen=True)
class Forecast:
    """The last axis of each array but `errors` is the product. `days` may differ by product."""

    # Units a week in each stretch. The last stretch goes on for ever.
    weekly: Floats
    # The same without seasons.
    plain_weekly: Floats
    # The share of a week's sales that its first 0 to 6 days hold.
    week_so_far: Floats
    lump: Floats
    # Sold by weight or length.
    in_fractions: Flags
    # From now to the end of each stretch: see `spread.error_quantiles`.
    errors: Floats
    # They do not overlap for any product.
    boosts: Sequence[Boost] = ()

    def of(self, products: Integers) -> "Forecast":
        *by_product, errors, _ = (getattr(self, field.name) for field in fields(self))
        weekly, plain_weekly, week_so_far, lump, in_fractions = (each[..., products] for each in by_product)
        boosts = [Boost(start, end, lift[products], off[products]) for start, end, lift, off in self.boosts]
        return Forecast(weekly, plain_weekly, week_so_far, lump, in_fractions, errors, boosts)

    def together(self, products: Integers) -> "Forecast":
        """As one product."""
        some = self.of(products)
        shares = some.weekly[:1].T + 1e-9
        shares /= shares.sum()
        weekly, plain_weekly = (each.sum(axis=1, keepdims=True) for each in (some.weekly, some.plain_weekly))
        boosts = [Boost(start, end, lift @ shares, off @ shares) for start, end, lift, off in some.boosts]
        in_fractions = np.array([some.in_fractions.any()])
        return Forecast(
            weekly,
            plain_weekly,
            some.week_so_far @ shares,
            some.lump @ shares,
            in_fractions,
            self.errors,
            boosts,
        )

    def expected(self, days: Days) -> Floats:
        return self._summed(self.weekly, days) + self.promoted(days)

    def promoted(self, days: Days) -> Floats:
        """The part of the expected demand that promotions add."""
        added = np.zeros(len(self.lump))
        for start, end, lift, _ in self.boosts:
            during = self._summed(self.weekly, np.clip(days, start, end)) - self._summed(self.weekly, start)
            added += (lift - 1) * during
        return added

    def discount(self, since: Days, days: Days) -> Floats:
        """What promotions take off the price of those days' demand, as a share of it."""
        taken_off = np.zeros(len(self.lump))
        for start, end, _, off in self.boosts:
            taken_off += off * (
                self.expected(np.clip(days, start, end)) - self.expected(np.clip(since, start, end))
            )
        return ratio(taken_off, self.expected(days) - self.expected(since))

    def season_factor(self, days: Days) -> Floats:
        return ratio(self._summed(self.weekly, days), self._summed(self.plain_weekly, days), 1)

    def upper(self, days: Days, level: float) -> Floats:
        """What demand stays within, with a probability of `level`. It is whole where sales are."""
        units = self.quantiles(days, np.array([level]))[:, 0]
        return np.where(self.in_fractions, units.round(2), np.floor(units + 1e-4))

    def days_within(self, stock: Floats, demand: Callable[[Integers], Floats] | None = None) -> Integers:
        """The most days, up to `MOST_DAYS`, whose `demand` (the expected one by default) `stock` covers."""
        covered, short = np.zeros(len(stock), np.int64), np.full(len(stock), MOST_DAYS + 1)
        while (short - covered > 1).any():
            middle = (covered + short) // 2
            lasts = (demand or self.expected)(middle) <= stock + 1e-3
            covered, short = np.where(lasts, middle, covered), np.where(lasts, short, middle)
        return covered * (stock > 0)

    def quantiles(self, days: Days, levels: Floats, since: Days = 0) -> Floats:
        """By product and level, of the demand from `since` up to `days`."""
        expected = self.expected(days) - self.expected(since)
        at = np.interp(levels, spread.LEVELS, np.arange(len(spread.LEVELS)))
        table = np.sum([self.errors[..., level] * share for level, share in _neighbours(at)], axis=0)
        ends = STRETCH_ENDS[: len(table)]
        stretch = np.interp(np.broadcast_to(days, expected.shape) / 7, ends, np.arange(len(ends)))
        pool = spread.pool_position(expected, self.lump)
        amounts, scale = np.repeat(expected[:, None], len(levels), axis=1), spread.scale(expected, self.lump)
        for (row, row_share), (column, column_share) in product(_neighbours(stretch), _neighbours(pool)):
            amounts += table[row, column] * (row_share * column_share * scale)[:, None]
        return np.maximum(amounts, 0, out=amounts)

    def _summed(self, weekly: Floats, days: Days) -> Floats:
        whole, rest = np.divmod(np.broadcast_to(days, self.lump.shape), 7)
        weeks = whole + self.week_so_far[rest, np.arange(len(rest))]
        starts = STRETCH_STARTS[: len(weekly), None]
        lengths = np.diff(starts, axis=0, append=np.inf)
        return np.asarray((weekly * np.clip(weeks - starts, 0, lengths)).sum(axis=0))


def _neighbours(position: Floats) -> list[tuple[Integers, Floats]]:
    """The whole positions on either side, each with its share."""
    below = np.floor(position)
    return [(below.astype(int), 1 - (position - below)), (np.ceil(position).astype(int), position - below)]
