"""How far above its forecast demand can turn out, read from the shop's own past errors.

Errors are divided by a product's `scale`, which makes them comparable, and pooled among products that
expect a similar number of orders.
"""

from statistics import NormalDist

import numpy as np

from tango_core.planning.forecast.history import Floats

LEVELS = np.concatenate([np.arange(1, 99) / 100, [0.985, 0.99, 0.995, 0.999]])
# The expected orders at the middle of each pool.
POOLS = np.array([0.05, 0.17, 0.55, 1.7, 5.5, 17, 55])
# How unsure the rate itself is, as a share of it.
_DRIFT = 0.3
# With this many errors of its own, a pool counts as much as the textbook shape.
_PRIOR_ERRORS = 30
_MOST_SKEW = 3


def scale(expected: Floats, lump: Floats) -> Floats:
    return np.asarray(np.sqrt(expected * lump + (_DRIFT * expected) ** 2))


def pool_position(expected: Floats, lump: Floats) -> Floats:
    orders = np.maximum(expected / lump, POOLS[0])
    return np.asarray(np.interp(np.log(orders), np.log(POOLS), np.arange(len(POOLS))))


def error_quantiles(expected: Floats, sold: Floats, lump: Floats, weight: Floats, weeks: int) -> Floats:
    """By pool and level. The arguments list past forecasts of `weeks` weeks, made a week apart."""
    errors = (sold - expected) / scale(expected, lump)
    pools = np.rint(pool_position(expected, lump))
    quantiles = _textbook()
    for pool, prior in enumerate(quantiles):
        if len(own := np.flatnonzero(pools == pool)):
            own = own[np.argsort(errors[own])]
            so_far = np.cumsum(weight[own], dtype=float)
            found = errors[own[np.searchsorted(so_far, LEVELS * so_far[-1])]]
            # Forecasts that overlap repeat one another's errors.
            independent = len(own) / weeks
            quantiles[pool] += (found - prior) * independent / (independent + _PRIOR_ERRORS)
    return quantiles


def _textbook() -> Floats:
    """A normal curve, skewed as counts of rare orders are (Cornish-Fisher)."""
    normal = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
    skew = np.minimum(1 / np.sqrt(POOLS) + 2 * _DRIFT, _MOST_SKEW)[:, None]
    normal = np.maximum(normal, -3 / skew)
    return np.asarray(normal + (normal**2 - 1) * skew / 6)
