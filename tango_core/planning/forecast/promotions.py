"""Finds past promotions from the prices paid, so that a sale's week does not become the normal pace.

A run of discounted days is cut to the pace before it, if it sold clearly more. The lift of a coming promotion
is the usual one for its discount, moved up to halfway towards what the shop's own have done.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.history import Flags, Floats, Integers, Lines, ratio

# A day is discounted this far below the product's price on its previous days of sales.
_LEAST_DISCOUNT = 0.12
_PRICE_DAYS = 130
# Where prices differ by customer, a discount must also be this many times their usual spread.
_TIMES_SPREAD = 2
# After this many days a lower price is the price, unless it has gone up again or was entered as a promotion.
_LONGEST, LONGEST_PROMOTION = 35, 120
_LONGEST_GAP = 3
# The days before a promotion that give the normal pace, and the fewest that will do.
_DAYS_BEFORE, _LEAST_DAYS_BEFORE = 56, 7
# One large order at a trade price is no promotion.
_LEAST_LINES = 3
# Sales must exceed the normal by this many standard errors. The normal itself is unsure by a share of it.
_SURE, _DRIFT = 3, 0.15
# Until a shop's own promotions tell: 20% off sells 1.7 times as much, and 40% off 3.6 times.
_USUAL_ELASTICITY = 2.5
_PRIOR_WEIGHT = 0.05
# The curve has no end, but a shop's audience does.
_MOST_LIFT = 6
# A large shop is taken in parts, to bound the memory.
_LINES_AT_ONCE = 200_000


class Stretch(NamedTuple):
    """Days, from `start` up to `end`, on which the merchant says that some products are promoted."""

    products: Integers
    start: int
    end: int


class Found(NamedTuple):
    """A promotion in each position."""

    start: Integers
    discount: Floats
    # Its sales over the normal ones.
    lift: Floats

    def lift_at(self, discount: float) -> float:
        """What a discount has done for this shop's sales."""
        depth = -np.log1p(-self.discount)
        learnt = (depth @ np.log(self.lift) + _PRIOR_WEIGHT * _USUAL_ELASTICITY) / (
            depth @ depth + _PRIOR_WEIGHT
        )
        # Only promotions that worked are found, so they overstate what the next will do.
        trust = len(depth) / (len(depth) + 1) / 2
        lift = (1 - discount) ** -(trust * learnt + (1 - trust) * _USUAL_ELASTICITY)
        return float(min(lift, _MOST_LIFT))


class _Days(NamedTuple):
    """Each day on which a product sold, in order of both."""

    product: Integers
    day: Integers
    lines: Floats
    units: Floats
    squares: Floats
    discount: Floats
    # Of its earlier prices, as a share of them.
    spread: Floats
    # The logarithm of its price.
    paid: Floats
    is_entered: Flags


def without_promotions(lines: Lines, entered: Sequence[Stretch]) -> tuple[Floats, Found]:
    """The share of each line that would have sold anyway. A slow seller's lift shows only in the shop's."""
    share, discount = np.ones((2, len(lines.day)), np.float32)
    stands_out, found = np.zeros(len(share), bool), []
    parts = len(share) // _LINES_AT_ONCE + 1
    part_of_line = (lines.product % parts).astype(np.uint16)
    for some in (np.flatnonzero(part_of_line == part) for part in range(parts)):
        days, is_promoted, at = _days_of_products(lines.where(some), entered)
        own_share, own = _runs(days, is_promoted)
        share[some], discount[some] = own_share[at], days.discount[at]
        stands_out[some] = (is_promoted & (days.discount >= _TIMES_SPREAD * days.spread))[at]
        found.append(own)

    count, orders, promoted, taken_off = (
        np.bincount(lines.day, x) * 1.0 for x in (None, share, share * stands_out, discount)
    )
    [day] = count.nonzero()
    sold = orders[day]
    off = taken_off[day] / count[day]
    of_shop = _Days(0 * day, day, sold, sold, sold, off, 0 * off, -off, off < 0)
    shop_share = np.ones(len(count), np.float32)
    shop_share[day], shop = _runs(of_shop, promoted[day] > sold / 2)
    share = np.where(share < 1, share, shop_share[lines.day])
    return share, Found._make(map(np.concatenate, zip(*found, shop, strict=True)))


def _days_of_products(lines: Lines, entered: Sequence[Stretch]) -> tuple[_Days, Flags, Integers]:
    """The days, which of them were promoted, and each line's."""
    keys, day_of_line = np.unique(_key(lines.product, lines.day), return_inverse=True)
    product, day = np.divmod(keys, _key(1, 0))
    count, units, squares = (np.bincount(day_of_line, x) * 1.0 for x in (None, lines.units, lines.units**2))
    is_entered = np.zeros(len(day), bool)
    for products, start, end in entered:
        is_entered |= (day >= start) & (day < end) & np.isin(product, products)
    discount, spread, paid = _discounts(product, day_of_line, lines.price)
    days = _Days(product, day, count, units, squares, discount, spread * ~is_entered, paid, is_entered)
    return days, is_entered | (discount >= _LEAST_DISCOUNT), day_of_line


def _key(product: Integers | int, day: Integers | int) -> Integers:
    return np.asarray(np.left_shift(product, 20, dtype=np.int64) + day)


def _running(values: Floats | Flags) -> Floats:
    return np.concatenate([[0.0], np.cumsum(values, dtype=float)])


def _discounts(product: Integers, day_of_line: Integers, price: Floats) -> tuple[Floats, Floats, Floats]:
    """Each day's discount, the spread of earlier prices, and `paid`. A free line has no say."""
    priced = np.bincount(day_of_line, price > 0) * 1.0
    paid = ratio(np.bincount(day_of_line, np.log(np.where(price > 0, price, 1))) * 1.0, priced)
    since = np.maximum(np.searchsorted(product, product), np.arange(len(product)) - _PRICE_DAYS)

    def mean_before(values: Floats, counted: Flags, otherwise: float) -> Floats:
        sums, days = _running(values * counted), _running(counted)
        return ratio(sums[:-1] - sums[since], days[:-1] - days[since], otherwise)

    usual = mean_before(paid, priced > 0, -np.inf)
    spread = np.sqrt((mean_before(paid**2, priced > 0, 0) - usual**2).clip(0))
    # A sale's first days must not pass for the usual price of its later ones.
    usual = np.maximum(usual, mean_before(paid, (priced > 0) & (paid - usual > -_LEAST_DISCOUNT), -np.inf))
    return (1 - np.exp(np.minimum(paid - usual, 0))) * (priced > 0), spread, paid


def _runs(days: _Days, is_promoted: Flags) -> tuple[Floats, Found]:
    """The runs of promoted days that sold far more than the days before, and each day's usual share."""
    product, day = days.product, days.day
    keys = _key(product, day)
    goes_on = np.append(False, is_promoted[1:] & is_promoted[:-1] & (np.diff(keys) <= _LONGEST_GAP + 1))
    first = np.flatnonzero(is_promoted & ~goes_on[: len(keys)])
    last = np.flatnonzero(is_promoted & ~np.append(goes_on[1:], False))
    # After a stock-out, the normal pace is the one from before it.
    earlier, following = np.maximum(first - 1, 0), np.minimum(last + 1, len(keys) - 1)
    pause = (day[first] - day[earlier] - 1) * (product[earlier] == product[first])
    pause *= pause > _DAYS_BEFORE // 2
    since = np.searchsorted(keys, keys[first] - pause - _DAYS_BEFORE)

    def summed(values: Floats | Flags, start: Integers, end: Integers) -> Floats:
        so_far = _running(values)
        return np.asarray(so_far[end] - so_far[start])

    on_sale_for = day[first] - pause - day[np.searchsorted(product, product[first])]
    days_before = np.minimum(on_sale_for, _DAYS_BEFORE) - summed(is_promoted, since, first)
    units, squares = (summed(x * ~is_promoted, since, first) for x in (days.units, days.squares))
    length, sold = day[last] + 1 - day[first], summed(days.units, first, last + 1)
    normal = ratio(units * length, days_before)
    error = np.sqrt(ratio(squares * length, days_before) + (_DRIFT * normal) ** 2)
    lines = summed(days.lines, first, last + 1)
    is_found = (sold > normal + _SURE * error) & (normal > 0) & (days_before >= _LEAST_DAYS_BEFORE)
    has_ended = (following > last) & (product[following] == product[last]) & ~is_promoted[following]
    is_back = has_ended & (days.paid[following] - days.paid[last] > _LEAST_DISCOUNT / 2)
    is_entered = summed(days.is_entered, first, last + 1) > 0
    longest = np.where(is_back | is_entered, LONGEST_PROMOTION, _LONGEST * ~has_ended)
    discount = summed(days.discount * days.lines, first, last + 1) / lines
    is_found &= (
        (length <= longest) & (lines >= _LEAST_LINES) & (discount >= _TIMES_SPREAD * days.spread[first])
    )
    found = Found(day[first], discount, ratio(sold, normal))
    share = np.ones(len(keys))
    share[is_promoted] = np.repeat(np.where(is_found, normal / sold, 1), last + 1 - first)
    return share, Found._make(column[is_found] for column in found)
