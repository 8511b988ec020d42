"""How fast each product sells: five readings of its pace, blended the way that has worked in this shop."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.bulk_orders import Usual
from tango_core.planning.forecast.history import Flags, Floats, History, Integers, ratio
from tango_core.planning.forecast.size_curves import SizeCurves, Sizes

HALF_LIVES = (1, 4, 13)
# The paces after those of the half-lives: by the number of orders, and by the style.
BY_ORDERS, BY_STYLE = 3, 4
# Where a blend starts from, for a product on its own and for a size of a style.
USUAL_BLENDS = np.array([[0.08, 0.04, 0.08, 0.8, 0], [0.05, 0.1, 0.15, 0.2, 0.5]])
YOUNG_WEEKS = 5
# A product was on offer for some time before its first sale: up to this long, if it has sold only once.
_WAIT_WEEKS = 4
# The weight of the usual blend: a share of the shop's evidence, plus a number of orders.
_PRIOR_SHARE = 0.02
_PRIOR_ORDERS = 30
# With this many recent orders, their size counts half, if sizes vary by as much as their mean.
_SIZE_ORDERS = 100
_ROUNDS = 25
_LIVE_WEEKS = 13


class Rates(NamedTuple):
    """As known at each origin that was asked for."""

    # Units a week on offer, by each pace.
    paces: Floats
    # The size of its orders.
    lump: Floats
    is_young: Flags
    # It or its style sold in the last quarter of a year on offer.
    is_live: Flags
    # Of its style's demand, at the last origin. 0 without a style.
    size_share: Floats


def moving_rates(
    history: History, usual: Usual, on_offer: Floats, sizes: Sizes, origins: Integers, columns: Integers
) -> Rates:
    """The past fades only while a product is on offer, so a stock-out freezes its rate."""
    keeps = (0.5 ** (1 / np.array(HALF_LIVES, np.float32)))[:, None]
    paces = np.zeros((BY_STYLE + 1, len(origins), len(columns)), np.float32)
    lump, is_live = np.ones_like(paces[0]), np.zeros(paces[0].shape, bool)
    units, orders, time = np.zeros((3, len(HALF_LIVES), len(columns)), np.float32)
    squares, sale_days, quiet = np.zeros((3, len(columns)), np.float32)
    faded, curves = np.ones_like(units), SizeCurves(Sizes._make(x[columns] for x in sizes))
    first_week = (on_offer > 0).argmax(axis=0)
    first_sale = np.where(sizes.style > 0, 7 * first_week, history.sold_on.argmax(axis=1))
    could_wait = ((first_sale[columns] - min(first_sale, default=0)) / 7).astype(np.float32)
    place = {week: at for at, week in enumerate(origins.tolist())}
    for week in range(history.weeks):
        sold, offered = usual.units[week, columns], on_offer[week, columns]
        fading = keeps**offered
        units = units * fading + sold
        orders = orders * fading + usual.orders[week, columns]
        time = time * fading + offered
        squares = squares * fading[-1] + usual.squares[week, columns]
        faded *= fading
        days = history.sold_on[columns, 7 * week : 7 * week + 7].sum(axis=1)
        if len(curves.columns):
            curves.add_week(sold, offered)
            days[curves.columns] = curves.of_style(days[curves.columns])
        sale_days += days
        quiet = np.where(days > 0, 0, quiet + offered)
        if (at := place.get(week)) is None:
            continue
        waited = np.minimum(_WAIT_WEEKS / np.maximum(sale_days, 1) ** 1.5, could_wait)
        weeks = time + faded * (1 - keeps**waited) / (1 - keeps)
        paces[:BY_ORDERS, at] = ratio(units, weeks)
        # How often it sells turns sooner than its units do, and one large order does not move it. So the
        # recent size of its orders counts only as far as they are many and alike.
        size, weighed_size = ratio(units[-1], orders[-1], 1), ratio(squares, units[-1], 1)
        often, much = (np.sqrt(ratio(each, weeks)[:2].prod(axis=0)) for each in (orders, units))
        trust = ratio(orders[1], orders[1] + _SIZE_ORDERS * (weighed_size / size - 1).clip(0))
        paces[BY_ORDERS, at] = trust * much + (1 - trust) * often * size
        paces[BY_STYLE, at, curves.columns] = curves.pace()
        # Weighed by units alone, one large order would set the size.
        lump[at] = weighed_size**0.25 * size**0.75
        is_live[at] = (sale_days > 0) & (quiet < _LIVE_WEEKS)
    size_share = np.zeros(len(columns), np.float32)
    size_share[curves.columns] = curves.share
    return Rates(paces, lump, origins[:, None] - first_week[columns] < YOUNG_WEEKS, is_live, size_share)


def learn_blend(offered: Floats, sold: Floats, weight: Floats, order_size: float, prior: Floats) -> Floats:
    """The weights that best explain `sold` by the rows of `offered`, by Poisson likelihood.

    They need not add up to 1: in a shop whose products fade after their launch, they add up to less.
    """
    evidence = offered @ weight
    strength = _PRIOR_SHARE * evidence.mean() + _PRIOR_ORDERS * order_size
    some = np.flatnonzero(sold)
    offered, sold = offered.take(some, axis=1), sold[some] * weight[some]
    blend = prior
    for _ in range(_ROUNDS):
        explained = blend * (offered @ ratio(sold, blend.astype(np.float32) @ offered))
        blend = (explained + strength * prior) / (evidence + strength)
    return blend
