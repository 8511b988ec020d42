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
    # False in a long stretch without any order, which may be a missing export.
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
