"""Best sellers and channels that have gone without an order for longer than luck explains."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tango_core.briefing.series import Flags, Floats, Sold, by_weekday, order_value, share

BEFORE_DAYS = 56
_LATELY_DAYS = 14
# Fewer days with a sale than this are a burst, and no pace.
_LEAST_SELLING_DAYS = 7
# In a wide range, something small has always just sold out. Past the first few, it takes this share of sales.
_BEST_SELLERS, _LARGE_SHARE = 10, 0.01
# As a share of a middling day's orders.
_ORDINARY_DAY = 0.6
# Orders expected in a day.
_SURE_SALE = 2


class Stop(NamedTuple):
    row: int
    silent_days: int
    orders_missed: float
    sales_missed: float


def stops(sold: Sold, shop_orders: Floats, by_chance: float, shortest: int, longest: int) -> Iterator[Stop]:
    """Silence is counted in the shop's other orders, so a holiday stops nothing.

    A steady shop has a stop on `by_chance` of its days. The biggest sellers get most of that allowance,
    as that is where a day's delay costs most.
    """
    silent = (sold.orders[:, ::-1] > 0).argmax(axis=1)
    allowance = by_chance * _weights(sold, longest)
    for row in np.flatnonzero((silent >= shortest) & (silent <= longest)).tolist():
        days = int(silent[row])
        before, since = slice(-days - BEFORE_DAYS, -days), shop_orders[-days:]
        own, others = sold.orders[row, before], (shop_orders - sold.orders[row])[before]
        open_days = np.count_nonzero(by_weekday((own + others > 0) * 1.0, days) >= 0.5)
        if np.count_nonzero(own) < _LEAST_SELLING_DAYS or open_days < shortest:
            continue
        if min(_luck(own, others, since), _luck_by_day(own, others, since)) < allowance[row]:
            # At its usual pace, or at less if the whole shop has slowed down.
            slowed = min((since.sum() + 1) / (by_weekday(others, days).sum() + 1), 1)
            missed = by_weekday(own, days).sum() * own[-_LATELY_DAYS:].mean() / own.mean() * slowed
            yield Stop(row, days, missed, missed * float(order_value(sold.sales[row, before], own)))


def clumping(own: Floats, others: Floats) -> Floats:
    """How many times more its share of the orders varies from day to day than it would by luck."""
    total = own.sum(axis=-1)
    rate = share(total, others.sum(axis=-1))
    # From one day to the next, so that a trend does not pass for noise.
    steps = np.diff(own - rate[..., None] * others, axis=-1) ** 2
    return share(steps.sum(axis=-1), 2 * total * (1 + rate))


def _luck(own: Floats, others: Floats, since: Floats) -> float:
    """The chance that so many orders pass it by, as a negative binomial's zero."""
    # One that was fading is held to its lower pace.
    rate = min(own[-n:].sum() / (others[-n:].sum() + 1) for n in (BEFORE_DAYS, _LATELY_DAYS))
    # A weekday counts as far as it sells on that weekday: a till may be closed at weekends.
    on_weekday = share(by_weekday(own, len(since)), by_weekday(own + others, len(since)))
    chances = (since * (on_weekday * (own + others).sum() / own.sum()).clip(None, 1)).sum()
    # The variance over the mean: its clumps, and how little the days before say of its rate.
    spread = max(float(clumping(own, others)), 1) + (chances + 1) / (own.sum() + others.sum())
    luck = np.exp(-chances * np.log1p(rate) * np.log(spread) / (spread - 1))
    return float(max(luck, _missing_again(own[others * rate >= _SURE_SALE] == 0, since * rate)))


def _missing_again(was_missing: Flags, expected: Floats) -> float:
    """What is often missing on days when it should sell, such as a day's special, can be missing again."""
    is_sure = expected >= _SURE_SALE
    if not (is_sure.any() and len(was_missing)):
        return 0
    # One long stock-out is one time.
    times = np.count_nonzero(was_missing[1:] & ~was_missing[:-1])
    return float((times / len(was_missing)) ** is_sure.sum() * np.exp(-expected[~is_sure].sum()))


def _luck_by_day(own: Floats, others: Floats, since: Floats) -> float:
    """The same by days of ordinary trade. It serves a shop of one product, and one row for a day's sales."""
    middling = np.median(others)
    ordinary = min(middling * _ORDINARY_DAY, middling - 2 * np.sqrt(middling))
    is_chance = (since >= ordinary) & (by_weekday((own > 0) * 1.0, len(since)) >= 0.5)
    sold_on, days = own[others >= ordinary] > 0, np.arange(1, np.count_nonzero(is_chance) + 1)
    return float(np.prod((np.count_nonzero(~sold_on) + days) / (len(sold_on) + 1 + days)))


def _weights(sold: Sold, longest: int) -> Floats:
    """They add up to at most 1: a half for the first, a sixth for the second, and so on."""
    lately = slice(-BEFORE_DAYS - longest, None)
    measures = [each[:, lately].sum(axis=1) for each in (sold.sales, sold.orders, sold.units)]
    ranks = np.array([np.argsort(np.argsort(-each, kind="stable")) + 1 for each in measures if each.any()])
    if not len(ranks):
        return np.zeros(len(sold.orders))
    matters = (ranks <= _BEST_SELLERS).any(axis=0) | (share(measures[0], measures[0].sum()) >= _LARGE_SHARE)
    return np.asarray((1 / (ranks * (ranks + 1))).mean(axis=0) * matters)
