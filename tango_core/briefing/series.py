"""Figures by day, as arrays whose last axis ends on the briefing's day. Money is in minor units."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


class ShopDays(NamedTuple):
    orders: Floats
    # None where some orders have no prices.
    sales: Floats | None
    # False where orders may be missing: in a long stretch without any, or for want of an exchange rate.
    is_known: Flags


class Sold(NamedTuple):
    """A row for each product, family or channel."""

    orders: Floats
    sales: Floats
    units: Floats
    costed_sales: Floats
    cost: Floats
    refunds: Floats
    returns: Floats


def earlier(values: Floats, days: int, unknown: float = 0) -> Floats:
    """For each day, the value of so many days before."""
    moved = np.full(values.shape, float(unknown))
    moved[..., days:] = values[..., : max(values.shape[-1] - days, 0)]
    return moved


def latest(values: Floats, days: int) -> Floats:
    """For each day, the sum of so many days that end with it."""
    so_far = np.cumsum(values, axis=-1)
    return so_far - earlier(so_far, days)


def share(part: Floats, whole: Floats, otherwise: float = 0) -> Floats:
    shares = np.full(np.broadcast_shapes(np.shape(part), np.shape(whole)), float(otherwise))
    return np.asarray(np.divide(part, whole, out=shares, where=whole > 0))


def by_weekday(before: Floats, days: int) -> Floats:
    """For each of the days that follow, its weekday's mean in those before."""
    padded = np.concatenate([np.full(-len(before) % 7, np.nan), before]).reshape(-1, 7)
    return np.resize(share(np.nansum(padded, axis=0), np.isfinite(padded).sum(axis=0) * 1.0), days)


def order_value(sales: Floats, orders: Floats) -> Floats:
    """The mean but for the best day, which may be one bulk order."""
    is_best = sales == sales.max(axis=-1, initial=0, keepdims=True)
    usual = ~is_best | (is_best.cumsum(axis=-1) > 1)
    return share((sales * usual).sum(axis=-1), (orders * usual).sum(axis=-1))
