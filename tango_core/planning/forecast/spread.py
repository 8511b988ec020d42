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
# How unsure the rate itself is, as a share of it: to compare errors by, and until a shop has any.
_DRIFT, _TEXTBOOK_DRIFT = 0.5, 0.25
# With this many errors of its own, a pool counts as much as the textbook shape.
_PRIOR_ERRORS = 30
# Its width takes far fewer errors to learn than its shape.
_PRIOR_WIDTH_ERRORS = 4
_WIDTHS = 0.15, 2
_MOST_SKEW, _OUTLIER = 3, 4


def scale(expected: Floats, lump: Floats) -> Floats:
    return np.asarray(np.sqrt(expected * lump + (_DRIFT * expected) ** 2))


def pool_position(expected: Floats, lump: Floats) -> Floats:
    orders = np.maximum(expected / lump, POOLS[0])
    return np.asarray(np.interp(np.log(orders), np.log(POOLS), np.arange(len(POOLS))))


def error_quantiles(
    expected: Floats, sold: Floats, lump: Floats, weight: Floats, weeks: int, width: float
) -> tuple[Floats, float]:
    """By pool and level. The arrays list past forecasts of `weeks` weeks, made a week apart.

    `width` is the shop's variance over the textbook's, as nearer forecasts showed it. It is returned renewed.
    """
    errors = (sold - expected) / scale(expected, lump)
    pools = np.rint(pool_position(expected, lump)).astype(int)
    usual = np.sqrt((1 / POOLS + _TEXTBOOK_DRIFT**2) / (1 / POOLS + _DRIFT**2))
    if len(errors):
        seen = float(np.average(np.minimum(abs(errors / usual[pools]), _OUTLIER) ** 2, weights=weight))
        width += (seen - width) * len(errors) / (len(errors) + _PRIOR_WIDTH_ERRORS * weeks)
    quantiles = _textbook() * (usual * np.sqrt(np.clip(width, *_WIDTHS)))[:, None]
    for pool, prior in enumerate(quantiles):
        if len(own := np.flatnonzero(pools == pool)):
            own = own[np.argsort(errors[own])]
            so_far = np.cumsum(weight[own], dtype=float)
            found = errors[own[np.searchsorted(so_far, LEVELS * so_far[-1])]]
            # Forecasts that overlap repeat one another's errors.
            independent = len(own) / weeks
            quantiles[pool] += (found - prior) * independent / (independent + _PRIOR_ERRORS)
    return quantiles, width


def _textbook() -> Floats:
    """A normal curve, skewed as counts of rare orders are (Cornish-Fisher)."""
    normal = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
    skew = np.minimum(1 / np.sqrt(POOLS) + 2 * _TEXTBOOK_DRIFT, _MOST_SKEW)[:, None]
    normal = np.maximum(normal, -3 / skew)
    return np.asarray(normal + (normal**2 - 1) * skew / 6)
