"""Products whose sales, returns or margin have moved further than this shop's products move by chance."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from tango_core.briefing.series import Flags, Floats, Sold, earlier, latest, share
from tango_core.briefing.stops import BEFORE_DAYS, clumping

WEEK, RETURN_DAYS, RETURNS_BEFORE = 7, 28, 112
# Of a steady shop's days, for each of the four tests and all products together.
_BY_CHANCE = 0.003
# Less than this share of the shop's week is not worth a merchant's morning.
_LEAST_STAKE = 0.01
_LEAST_ORDERS, _LEAST_SELLING_DAYS = 4, 7
_LEAST_AGE = 21
_LEAST_MARGIN_MOVE = 0.05
_NOISE_DAYS = 182
_LEAST_NOISE_SAMPLE = 100


class Shift(NamedTuple):
    """Sales, or else orders, against those expected; or a rate against its usual one."""

    kind: Literal["product_sales", "returns", "margin"]
    row: int
    now: float
    usual: float
    stake: float


def shifts(sold: Sold, shop_orders: Floats, shop_sales: Floats | None) -> Iterator[Shift]:
    yield from _in_sales(sold, shop_orders, shop_sales)
    if shop_sales is not None:
        yield from _in_returns(sold, shop_sales)
        yield from _in_margin(sold, shop_sales)


def _in_sales(sold: Sold, shop_orders: Floats, shop_sales: Floats | None) -> Iterator[Shift]:
    """Against the shop's other orders, so that a busy week is not news of every product."""
    others, before = shop_orders - sold.orders, slice(-WEEK - BEFORE_DAYS, -WEEK)
    values, whole = (sold.orders, shop_orders) if shop_sales is None else (sold.sales, shop_sales)
    now, then = values[:, -WEEK:].sum(axis=1), values[:, before]
    usual = then.sum(axis=1) * share(others[:, -WEEK:].sum(axis=1), others[:, before].sum(axis=1))
    direction = np.sign(now - usual)
    # Orders show a change soonest, and units show one in the size of the orders.
    per_order = share(sold.units[:, before].sum(axis=1), sold.orders[:, before].sum(axis=1), 1).clip(1)
    found = _moves(sold.orders, others, 1, direction)
    found |= _moves(_without_a_peak(sold.units) / per_order[:, None], others, 1 / per_order, direction)
    # A launch has no usual pace.
    has_a_pace = sold.orders[:, : -WEEK - _LEAST_AGE].any(axis=1) & (usual > 0)
    for row in _worth_telling(found & has_a_pace, abs(now - usual), whole):
        yield Shift("product_sales", row, now[row], usual[row], abs(now - usual)[row])


def _without_a_peak(units: Floats) -> Floats:
    """The week's best day may be one bulk order, so it counts as its second best."""
    week = units[:, -WEEK:]
    return np.hstack([units[:, :-WEEK], np.minimum(week, np.sort(week)[:, -2:][:, :1])])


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
    (sales, sales_before), (cost, cost_before), (orders, orders_before) = (
        _now_and_before(each, WEEK, BEFORE_DAYS) for each in (sold.costed_sales, sold.cost, sold.orders)
    )
    now, usual = 1 - share(cost, sales), 1 - share(cost_before, sales_before)
    # How much one order's margin differs from the next, as far as the days before show it.
    before = slice(-WEEK - BEFORE_DAYS, -WEEK)
    sold_then = sold.costed_sales[:, before]
    off = sold_then * (1 - usual[:, -1:]) - sold.cost[:, before]
    selling_days = np.count_nonzero(sold_then, axis=1)
    variance = share((off**2).sum(axis=1) * orders_before[:, -1], sales_before[:, -1] ** 2)
    fewness = 1 / orders.clip(1) + 1 / orders_before.clip(1)
    noise = np.sqrt(variance.clip(_LEAST_MARGIN_MOVE**2)[:, None] * fewness)
    can_tell = (sales > 0) & (sales_before > 0) & (orders >= _LEAST_ORDERS)
    moved = abs(now - usual)[:, -1]
    found = _stands_out((now - usual) / noise, can_tell, WEEK) & (moved >= _LEAST_MARGIN_MOVE)
    stake = moved * sales[:, -1]
    # A sum lost in margin weighs about twice as much as one lost in sales.
    for row in _worth_telling(found & (selling_days >= _LEAST_SELLING_DAYS), 2 * stake, shop_sales):
        yield Shift("margin", row, now[row, -1], usual[row, -1], stake[row])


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
