"""Products whose sales, returns or margin have moved further than this shop's products move by chance."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from tango_core.briefing.series import Flags, Floats, Sold, earlier, latest, order_value, share
from tango_core.briefing.stops import BEFORE_DAYS, clumping

WEEK, RETURN_DAYS, RETURNS_BEFORE = 7, 28, 112
# Of a steady shop's days, for each test and all products together.
_BY_CHANCE = 0.003
# Less than this share of the shop's week is not worth a merchant's morning.
_LEAST_STAKE = 0.01
_LEAST_ORDERS, _LEAST_SELLING_DAYS = 4, 7
_LEAST_AGE = 21
_LEAST_MARGIN_MOVE, _LEAST_PRICE_FALL = 0.05, 0.25
# In standard deviations.
_LEAST_OWN_MOVE = 3
_NOISE_DAYS = 182
_LEAST_NOISE_SAMPLE = 100


class Shift(NamedTuple):
    """Sales, or else orders, against those expected; or a rate against its usual one."""

    kind: Literal["product_sales", "returns", "margin", "price"]
    row: int
    now: float
    usual: float
    stake: float


def shifts(sold: Sold, shop_orders: Floats, shop_sales: Floats | None) -> Iterator[Shift]:
    yield from _in_sales(sold, shop_orders, shop_sales)
    if shop_sales is not None:
        yield from _in_returns(sold, shop_sales)
        yield from _in_margin(sold, shop_sales)
        yield from _in_price(sold, shop_sales)


def _in_sales(sold: Sold, shop_orders: Floats, shop_sales: Floats | None) -> Iterator[Shift]:
    """Against the shop's other orders, so that a busy week is not news of every product."""
    others, before = shop_orders - sold.orders, slice(-WEEK - BEFORE_DAYS, -WEEK)
    values, whole = (sold.orders, shop_orders) if shop_sales is None else (sold.sales, shop_sales)
    now, orders_before = values[:, -WEEK:].sum(axis=1), sold.orders[:, before].sum(axis=1)
    then = orders_before * order_value(values[:, before], sold.orders[:, before])
    by_share = then * share(others[:, -WEEK:].sum(axis=1), others[:, before].sum(axis=1))
    by_pace = then * WEEK / max(len(shop_orders[before]), 1)
    # It must differ from both, or a best seller's leap would be a fall of everything else.
    usual = now.clip(np.minimum(by_share, by_pace), np.maximum(by_share, by_pace))
    direction = np.sign(now - usual)
    # Orders show a change soonest, and units show one in the size of the orders.
    per_order = share(sold.units[:, before].sum(axis=1), orders_before, 1).clip(1)
    found = _moves(sold.orders, others, 1, direction)
    found |= _moves(_without_peaks(sold.units) / per_order[:, None], others, 1 / per_order, direction)
    # A launch has no usual pace.
    has_a_pace = sold.orders[:, : -WEEK - _LEAST_AGE].any(axis=1) & (usual > 0)
    for row in _worth_telling(found & has_a_pace, abs(now - usual), whole):
        yield Shift("product_sales", row, now[row], usual[row], abs(now - usual)[row])


def _without_peaks(units: Floats) -> Floats:
    """A week's best day may be one bulk order, so it counts as its second best."""
    capped = units.copy()
    for end in range(units.shape[1], WEEK - 1, -WEEK):
        week = capped[:, end - WEEK : end]
        np.minimum(week, np.sort(week)[:, -2:-1], out=week)
    return capped


def _moves(counts: Floats, others: Floats, least_noise: Floats | float, direction: Floats) -> Flags:
    (own, own_before), (exposure, exposure_before) = (
        _now_and_before(each, WEEK, BEFORE_DAYS) for each in (counts, others)
    )
    # The week's own counts too, so that a few big orders do not pass for a new pace.
    stretches = slice(-WEEK - BEFORE_DAYS, -WEEK), slice(-WEEK, None)
    clumps = np.maximum(*(clumping(counts[:, days], others[:, days]) for days in stretches))
    noise = np.sqrt(np.maximum(clumps, least_noise))
    surprise = _surprise(own, own_before, exposure, exposure_before) / noise[:, None]
    # One mailing, one big order or one sold-out day is no shift: most days must agree.
    by_day = counts[:, -WEEK:] - share(own_before, exposure_before)[:, -1:] * others[:, -WEEK:]
    agrees = ((by_day * direction[:, None] > 0).sum(axis=1) > WEEK / 2) & (surprise[:, -1] * direction > 0)
    days, days_before = _now_and_before(np.ones(counts.shape[1]), WEEK, BEFORE_DAYS)
    agrees &= _surprise(own, own_before, days, days_before)[:, -1] * direction > _LEAST_OWN_MOVE * noise
    can_tell = (own_before > 0) & (own + own_before >= _LEAST_ORDERS)
    return np.asarray(agrees & _stands_out(surprise, can_tell, WEEK))


def _in_returns(sold: Sold, shop_sales: Floats) -> Iterator[Shift]:
    """Only a rise, as a fall may be refunds that have yet to come."""
    refunds, refunds_before = _now_and_before(sold.refunds, RETURN_DAYS, RETURNS_BEFORE)
    orders, orders_before = _now_and_before(sold.orders, RETURN_DAYS, RETURNS_BEFORE)
    # Returns follow sales by weeks, so a busy month explains those of the next.
    exposed = np.maximum.reduce([earlier(orders, days) for days in range(0, RETURN_DAYS + 1, 7)])
    surprise = _surprise(refunds, refunds_before, exposed, orders_before)
    stands_out = _stands_out(surprise, (refunds + refunds_before > 0) & (orders_before > 0), RETURN_DAYS)
    (returns, returns_before), (sales, sales_before) = (
        (each[:, -1] for each in _now_and_before(values, RETURN_DAYS, RETURNS_BEFORE))
        for values in (sold.returns, sold.sales)
    )
    now, usual = share(returns, sales), share(returns_before, sales_before)
    stake = (now - usual) * sales
    rose = stands_out & (surprise[:, -1] > 0) & (refunds[:, -1] >= _LEAST_ORDERS)
    for row in _worth_telling(rose, stake, shop_sales):
        yield Shift("returns", row, now[row], usual[row], stake[row])


def _in_margin(sold: Sold, shop_sales: Floats) -> Iterator[Shift]:
    found, now, usual = _rate_moves(sold.costed_sales - sold.cost, sold.costed_sales, sold.orders)
    costed_units = sold.units * share(sold.costed_sales, sold.sales, 1) * (sold.cost > 0)
    (margin, margin_before), (units, units_before) = (
        (each[:, -1] for each in _now_and_before(values, WEEK, BEFORE_DAYS))
        for values in (sold.costed_sales - sold.cost, costed_units)
    )
    stake = abs(margin - units * share(margin_before, units_before))
    # A sum lost in margin weighs about twice as much as one lost in sales.
    for row in _worth_telling(found & (abs(now - usual) >= _LEAST_MARGIN_MOVE), 2 * stake, shop_sales):
        yield Shift("margin", row, now[row], usual[row], stake[row])


def _in_price(sold: Sold, shop_sales: Floats) -> Iterator[Shift]:
    """Where no cost is known, a mistyped price or a leaked code shows in nothing else."""
    price = share(*(each[:, -WEEK - BEFORE_DAYS : -WEEK].sum(axis=1) for each in (sold.sales, sold.units)))
    at_usual_price = sold.units * price[:, None]
    found, now, _ = _rate_moves(sold.sales, at_usual_price, sold.orders)
    found &= (now <= 1 - _LEAST_PRICE_FALL) & ~sold.cost[:, -WEEK:].any(axis=1)
    stake = (1 - now) * at_usual_price[:, -WEEK:].sum(axis=1)
    for row in _worth_telling(found, stake, shop_sales):
        yield Shift("price", row, now[row] * price[row], price[row], stake[row])


def _rate_moves(part: Floats, whole: Floats, orders: Floats) -> tuple[Flags, Floats, Floats]:
    """Whose part of the whole has moved in the last week, what it is now, and what it was before."""
    (parts, parts_before), (wholes, wholes_before), (count, count_before) = (
        _now_and_before(each, WEEK, BEFORE_DAYS) for each in (part, whole, orders)
    )
    now, usual = share(parts, wholes), share(parts_before, wholes_before)
    # How much one order's rate differs from the next, as far as the days before show it.
    before = slice(-WEEK - BEFORE_DAYS, -WEEK)
    off = part[:, before] - whole[:, before] * usual[:, -1:]
    variance = share((off**2).sum(axis=1) * count_before[:, -1], wholes_before[:, -1] ** 2)
    fewness = 1 / count.clip(1) + 1 / count_before.clip(1)
    noise = np.sqrt(variance.clip(_LEAST_MARGIN_MOVE**2)[:, None] * fewness)
    can_tell = (wholes > 0) & (wholes_before > 0) & (count >= _LEAST_ORDERS)
    has_a_past = np.count_nonzero(whole[:, before], axis=1) >= _LEAST_SELLING_DAYS
    return _stands_out((now - usual) / noise, can_tell, WEEK) & has_a_past, now[:, -1], usual[:, -1]


def _now_and_before(values: Floats, days: int, days_before: int) -> tuple[Floats, Floats]:
    return latest(values, days), earlier(latest(values, days_before), days)


def _surprise(count: Floats, count_before: Floats, exposure: Floats, exposure_before: Floats) -> Floats:
    """In standard deviations, how far two counts are from one rate: the root of a G-test."""
    rate = share(count + count_before, exposure + exposure_before)
    deviance = sum(
        seen * np.log(share(seen, rate * chances, 1).clip(1e-12))
        for seen, chances in ((count, exposure), (count_before, exposure_before))
    )
    return np.asarray(np.sign(count - rate * exposure) * np.sqrt(2 * np.clip(deviance, 0, None)))


def _stands_out(surprise: Floats, can_tell: Flags, days: int) -> Flags:
    """On the last day, allowing for how many products are watched and how far they strayed before."""
    past = slice(-days - _NOISE_DAYS, -days)
    strays = np.abs(surprise[:, past][can_tell[:, past]])
    # A bell curve has 95% within 1.96.
    noise = max(float(np.quantile(strays, 0.95)) / 1.96, 1) if len(strays) >= _LEAST_NOISE_SAMPLE else 1
    least = NormalDist().inv_cdf(1 - _BY_CHANCE / 2 / max(can_tell[:, -1].sum(), 1))
    return np.asarray(can_tell[:, -1] & (np.abs(surprise[:, -1]) > least * noise))


def _worth_telling(found: Flags, stake: Floats, shop_sales: Floats) -> list[int]:
    least = _LEAST_STAKE * shop_sales[-WEEK:].sum()
    return list(map(int, np.flatnonzero(found & (stake > 0) & (stake >= least))))
