"""Fits a forecast: for each stretch of weeks ahead, replays the past year and keeps what worked.

The weights of the blend are fitted for each distance ahead, and apart for sizes and for young products.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast import seasons
from tango_core.planning.forecast.availability import Availability, Span, availability
from tango_core.planning.forecast.bulk_orders import without_bulk_orders
from tango_core.planning.forecast.forecast import STRETCH_ENDS, STRETCH_STARTS, Forecast
from tango_core.planning.forecast.hindsight import MEMORY_WEEKS, Hindsight, Viewpoint
from tango_core.planning.forecast.history import (
    YEAR_WEEKS,
    Flags,
    Floats,
    History,
    Integers,
    Lines,
    first_week_start,
    gather,
    ratio,
)
from tango_core.planning.forecast.promotions import Found, Stretch, without_promotions
from tango_core.planning.forecast.size_curves import Sizes

# With this many lines, a product's own weekdays count as much as the shop's, and the shop's as even ones.
_WEEKDAY_LINES = 30
# A large catalogue learns from an even sample of its products: more only take longer.
_ENOUGH_PRODUCTS = 4_000
# With promotions starting in the first number of weeks a year they are rare, and with the second routine.
_PROMOTION_WEEKS = 4, 12
# The weeks ahead in which a season must start for a dormant product to count as returning.
_SEASON_IN_SIGHT = 26


class Catalogue(NamedTuple):
    """By product id."""

    is_goods: Flags
    # Any number that the products of one category share, and 0 for none.
    category: Integers
    empty_now: Flags
    sizes: Sizes
    # A listed size has its share of its style before it has sold.
    is_listed: Flags
    sold_out: Sequence[Span] = ()
    # The ids of those that are sold by weight or length.
    in_fractions: Sequence[int] = ()
    promoted: Sequence[Stretch] = ()


class Fit(NamedTuple):
    """`forecast` is by product id. The rest shows how it was reached, by the columns of `history`."""

    forecast: Forecast
    history: History
    availability: Availability
    # Without one-off bulk orders.
    usual_units: Floats
    promotions: Found
    # The lines that promotions added to, with the units added.
    promoted: Lines
    paces: Floats
    size_share: Floats
    is_young: Flags
    is_returning: Flags
    # The last quarter's units, less one-offs, over the size of the order that a typical one was in.
    recent_orders: Floats
    # By stretch and level, the logarithm of the season's factor.
    season_parts: Floats


def fit(lines: Lines, catalogue: Catalogue, first_day: int, end: int, days: int) -> Fit:
    """From the days before `end`, and good for `days` days ahead. A longer fit agrees on those days."""
    start = first_week_start(first_day, end)
    if not (is_of_use := (lines.units > 0) & (lines.day >= start) & (lines.day < end)).all():
        lines = lines.where(is_of_use)
    usual_share, promotions = without_promotions(lines, catalogue.promoted)
    history, sizes_of_lines = gather(lines, usual_share, _with_a_history(lines, catalogue), start, end)
    promoted = lines._replace(units=lines.units * (1 - usual_share)).where(usual_share < 1)
    # At 50,000 products, each of these is tens of megabytes.
    del lines, usual_share

    ids = history.products
    sizes = Sizes._make(each[ids] for each in catalogue.sizes)
    on_offer = availability(history, catalogue.sold_out, catalogue.empty_now[ids], sizes.style)
    usual = without_bulk_orders(history, sizes_of_lines, np.isin(ids, catalogue.in_fractions))
    del sizes_of_lines
    known = history, usual, on_offer.on_offer, sizes, catalogue.is_goods[ids], catalogue.category[ids]
    everything = np.arange(len(ids))
    sample = np.flatnonzero(np.where(sizes.style, sizes.style, ids) % (len(ids) // _ENOUGH_PRODUCTS + 1) == 0)
    past = Viewpoint(*known, sample, np.arange(history.weeks)[-YEAR_WEEKS - 1 :])
    hindsight = Hindsight(past, _outcomes(history, promotions, promoted))
    now = Viewpoint(*known, everything, np.array([history.weeks - 1]))

    count = min(int(np.searchsorted(7 * STRETCH_ENDS, days)) + 1, len(STRETCH_ENDS))
    plain, weekly = np.zeros((2, count, len(ids)))
    season_parts, errors = np.zeros((count, len(seasons.LEVELS), len(ids)), np.float32), []
    for at, weeks in enumerate(zip(STRETCH_STARTS[:count].tolist(), STRETCH_ENDS.tolist(), strict=False)):
        lesson = hindsight.lesson(*weeks)
        [plain[at]], signs = now.expecting(lesson.blends, *weeks)
        season_parts[at] = signs[:, 0] * lesson.trust[:, None]
        in_season = plain[at] * np.exp(season_parts[at].sum(axis=0))
        weekly[at] = np.maximum(in_season, seasons.returning(usual.units, *weeks))
        errors.append(lesson.errors)

    def by_id(values: Floats, otherwise: float = 0) -> Floats:
        spread_out = np.full((*values.shape[:-1], len(catalogue.is_goods)), otherwise, float)
        spread_out[..., ids] = values
        return spread_out

    rates = now.rates
    forecast = Forecast(
        weekly=by_id(weekly),
        plain_weekly=by_id(plain),
        week_so_far=by_id(_week_so_far(history.weekday_lines)),
        lump=by_id(rates.lump[-1], 1),
        in_fractions=np.isin(np.arange(len(catalogue.is_goods)), catalogue.in_fractions),
        errors=np.array(errors),
    )
    return Fit(
        *(forecast, history, on_offer, usual.units, promotions, promoted),
        *(rates.paces[:, -1], rates.size_share, rates.is_young[-1]),
        seasons.returning(usual.units, 0, _SEASON_IN_SIGHT) > 0,
        ratio(usual.units[-MEMORY_WEEKS:].sum(axis=0), rates.lump[-1]),
        season_parts,
    )


def _with_a_history(lines: Lines, catalogue: Catalogue) -> Integers:
    sold, style = np.bincount(lines.product, minlength=len(catalogue.is_goods)) > 0, catalogue.sizes.style
    return np.flatnonzero(sold | (catalogue.is_listed & (style > 0) & np.isin(style, style[sold])))


def _outcomes(history: History, promotions: Found, promoted: Lines) -> Floats:
    """Promotions widen the margin only in a shop that keeps running them."""
    week = (promotions.start - history.start) // 7
    weeks = len({*week[week >= history.weeks - YEAR_WEEKS].tolist()})
    if not (share := np.interp(weeks, _PROMOTION_WEEKS, (0, 1))):
        return history.units
    units = history.units.copy()
    cells = (promoted.day - history.start) // 7, np.searchsorted(history.products, promoted.product)
    np.add.at(units, cells, share * promoted.units)
    return units


def _week_so_far(lines: Floats) -> Floats:
    of_shop = lines.sum(axis=1, keepdims=True) + _WEEKDAY_LINES / 7
    own = lines + _WEEKDAY_LINES * of_shop / of_shop.sum()
    shares = ratio(own, own.sum(axis=0))
    return np.asarray(np.cumsum(shares, axis=0) - shares)
