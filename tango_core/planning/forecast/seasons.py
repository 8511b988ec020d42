"""Yearly seasons: how far the same weeks of earlier years were from the rate that led up to them.

A product with few orders leans on its category and then on the shop. Each of those levels is trusted as far
as it has come true.
"""

import numpy as np

from tango_core.planning.forecast.history import YEAR_WEEKS, Floats, Integers, ratio

LEVELS = ("shop", "category", "product")
# With this many orders, a level's own season counts as much as that of the level above.
_SHOP_ORDERS, _CATEGORY_ORDERS, _PRODUCT_ORDERS = 20, 40, 20
_USUAL_TRUST = 0.8
_MOST_TRUST = 1.2
_PRIOR_SHARE = 0.02
_PRIOR_ORDERS = 5
_ROUNDS = 6
# A shop's first weeks show its launch, not a season.
_SETTLING_WEEKS = 4


def earlier_years(origins: Integers) -> list[Integers]:
    """The same origins one and two years before, and -1 for those that tell nothing."""
    return [
        np.where(then >= _SETTLING_WEEKS, then, -1)
        for then in (origins - YEAR_WEEKS, origins - 2 * YEAR_WEEKS)
    ]


def season_signs(then_expected: Floats, then_sold: Floats, categories: Integers) -> Floats:
    """For each level and origin, the logarithm of the season's factor over that of the level above.

    The arguments are orders in the `earlier_years` together. Category 0 is none.
    """

    def of_shop(orders: Floats) -> Floats:
        return np.asarray(orders.sum(axis=1, keepdims=True))

    def of_category(orders: Floats) -> Floats:
        sums = np.array([np.bincount(categories, row)[categories] for row in orders], np.float32)
        return sums * (categories > 0)

    shop = (of_shop(then_sold) + _SHOP_ORDERS) / (of_shop(then_expected) + _SHOP_ORDERS)
    category = _shrunk(of_category(then_sold), of_category(then_expected), shop, _CATEGORY_ORDERS)
    product = _shrunk(then_sold, then_expected, category, _PRODUCT_ORDERS)
    return np.asarray(np.log(np.broadcast_arrays(shop, category / shop, product / category)))


def _shrunk(sold: Floats, expected: Floats, above: Floats, orders: int) -> Floats:
    """The prior is worth `orders` on its larger side, so it gives way as fast to a rise as to a fall."""
    prior = orders / np.maximum(above, 1)
    return ratio(sold + prior * above, expected + prior)


def learn_trust(signs: Floats, expected: Floats, sold: Floats) -> Floats:
    """How much of each level's season came true in this shop: a Poisson regression, by Newton's method."""
    trust = np.full(len(LEVELS), _USUAL_TRUST)
    strength = _PRIOR_SHARE * (signs**2 @ expected) + _PRIOR_ORDERS
    for _ in range(_ROUNDS):
        seasonal = expected * np.exp(trust.astype(np.float32) @ signs)
        slope = signs @ (sold - seasonal) - strength * (trust - _USUAL_TRUST)
        curve = (signs * seasonal) @ signs.T + np.diag(strength)
        trust = np.clip(trust + np.linalg.solve(curve, slope), 0, _MOST_TRUST)
    return trust


def returning(units: Floats, first: int, last: int) -> Floats:
    """Units a week for a product that is out of season now, and sold in these weeks of both earlier years."""
    now, quarter = len(units), YEAR_WEEKS // 4
    if now < 2 * YEAR_WEEKS - last + 1:
        return np.zeros(units.shape[1], np.float32)
    year_ago, two_ago = (
        units[max(now - back + first, 0) : now - back + last] for back in (YEAR_WEEKS, 2 * YEAR_WEEKS)
    )
    dormant = ~units[-quarter:].any(axis=0) & ~units[-YEAR_WEEKS - quarter : -YEAR_WEEKS - 1].any(axis=0)
    return np.asarray(dormant * np.minimum(year_ago.mean(axis=0), two_ago.mean(axis=0)))
