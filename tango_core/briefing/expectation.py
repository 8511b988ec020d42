"""What a day and a week should have sold, and how far this shop strays from that by chance."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tango_core.briefing.series import Floats, ShopDays, earlier, latest, share

# How often a steady shop's day, or its week, may fall outside the usual range on one side.
_BY_CHANCE = 0.002
# The pace is the middle one of these weeks, so that one sale or one closed week does not set it.
_PACE_WEEKS, _LEAST_PACE_WEEKS = 4, 2
_WEEKDAY_WEEKS = 12
_NOISE_DAYS, _YEAR = 182, 364
# A week counts as seasonal for as much as it strayed beyond this many times a middling week.
_SEASON_FROM = 2
# The range also holds all but this share of the past year's days, as big orders are no bell curve.
_TAIL = 0.005
# A bulk order or a closed day counts as this many middling strays, or a few would hide the next outage.
_WILDEST = 6
# But what happens this often is how the shop is.
_OFTEN = 0.025
_LEAST_PAST = {1: 14, 7: 28}
# However regular the past was, a sixth more or less is no news.
_LEAST_NOISE = 0.06
# Of the mean distance from the middle of a bell curve.
_DEVIATION = 1.2533


class Expected(NamedTuple):
    """For the stretch that ends on each day. NaN where too little came before to tell."""

    actual: Floats
    expected: Floats
    low: Floats
    high: Floats


def expectation(shop: ShopDays, days: int, shown: int = 1) -> Expected:
    """Of a day or a week, in sales or else in orders. Only the last `shown` days get a range."""
    values = shop.orders if shop.sales is None else shop.sales
    week = np.where(latest(shop.is_known * 1.0, 7) == 7, latest(values, 7), np.nan)
    weeks = _weeks_before(week, _WEEKDAY_WEEKS)
    plain = _middle(weeks[:_PACE_WEEKS])
    # A day takes the season of the week around it.
    season = earlier(_swing(week, plain), _YEAR - (7 - days) // 2, 1)
    if days == 1:
        shares = share(_weeks_before(values, _WEEKDAY_WEEKS), weeks, np.nan)
        plain = plain * share(np.nansum(shares, axis=0), np.isfinite(shares).sum(axis=0), 1 / 7)
    # On cube roots, a quiet Sunday and a busy Monday stray about as far.
    middle = np.cbrt(plain)
    strays = np.cbrt(week if days == 7 else np.where(shop.is_known, values, np.nan)) - middle
    # A day on which the shop is always closed says nothing of its noise.
    strays[(plain == 0) & (strays == 0)] = np.nan
    below, above = np.full((2, len(values)), np.nan)
    for day in range(max(len(values) - shown, days), len(values)):
        below[day], above[day] = _reach(strays[: day - days + 1], days, _LEAST_NOISE * middle[day] / 3)
    # Last year's swing may have been no season, so the range allows both for it and for none.
    low, high = (middle - below).clip(0) ** 3 * season.clip(None, 1), (middle + above) ** 3 * season.clip(1)
    is_whole = np.where(latest(shop.is_known * 1.0, days) == days, 1, np.nan)
    return Expected(latest(values, days), plain * season, low * is_whole, high * is_whole)


def _swing(week: Floats, pace: Floats) -> Floats:
    """Each week as a multiple of the pace before it, less what chance explains."""
    middle = np.cbrt(pace)
    strays = np.cbrt(week) - middle
    known = np.isfinite(strays)
    if not known.any():
        return np.ones(len(week))
    by_chance = _SEASON_FROM * np.median(np.abs(strays[known]))
    beyond = np.where(known, strays - strays.clip(-by_chance, by_chance), 0)
    return share(middle + beyond, middle, 1) ** 3


def _weeks_before(values: Floats, weeks: int) -> Floats:
    return np.array([earlier(values, 7 * back, np.nan) for back in range(1, weeks + 1)])


def _middle(weeks: Floats) -> Floats:
    known = np.isfinite(weeks).sum(axis=0)
    middles = np.take_along_axis(np.sort(weeks, axis=0), np.array([(known - 1) // 2, known // 2]), axis=0)
    return np.where(known >= _LEAST_PACE_WEEKS, middles.mean(axis=0), np.nan)


def _reach(past: Floats, days: int, least: float) -> tuple[float, float]:
    """How far below and above the expected value the usual range goes."""
    year = past[-_YEAR:][np.isfinite(past[-_YEAR:])]
    if len(year) < _LEAST_PAST[days]:
        return np.nan, np.nan
    recent, z = year[-_NOISE_DAYS:], NormalDist().inv_cdf(1 - _BY_CHANCE)
    # Student's widening for a short past. Weeks that overlap count as few.
    z *= 1 + (z * z + 1) / (4 * len(recent) / days)
    wildest = _WILDEST * max(float(np.median(np.abs(recent))), least)
    usual = z * max(_DEVIATION * np.abs(recent).clip(None, wildest).mean(), least)
    lowest, often, highest = np.quantile(year, [_TAIL, _OFTEN, 1 - _TAIL])
    return max(usual, min(-lowest, wildest), -often), max(usual, highest)
