"""How fast each product sells: three moving averages, blended the way that has worked in this shop."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.bulk_orders import Usual
from tango_core.planning.forecast.history import Flags, Floats, History, ratio

HALF_LIVES = (1, 4, 13)
USUAL_BLEND = np.array([0.15, 0.35, 0.5])
YOUNG_WEEKS = 5
# A product was on offer for some time before its first sale: up to this long, if it has sold only once.
_WAIT_WEEKS = 4
# The weight of the usual blend: a share of the shop's evidence, plus a number of orders.
_PRIOR_SHARE = 0.02
_PRIOR_ORDERS = 30
_ROUNDS = 25
_LIVE_WEEKS = 13


class Rates(NamedTuple):
    """As known at each origin."""

    # Units a week on offer, for each half-life.
    averages: Floats
    # The size of the order that a typical unit is in.
    lump: Floats
    is_young: Flags
    # Sold in the last quarter of a year on offer.
    is_live: Flags


def moving_rates(history: History, usual: Usual, on_offer: Floats) -> Rates:
    """The past fades only while a product is on offer, so a stock-out freezes its rate."""
    weeks, products = usual.units.shape
    keeps = (0.5 ** (1 / np.array(HALF_LIVES, np.float32)))[:, None]
    averages = np.zeros((len(HALF_LIVES), weeks, products), np.float32)
    lump, is_live = np.ones_like(usual.units), np.zeros(usual.units.shape, bool)
    units, time = np.zeros((2, len(HALF_LIVES), products), np.float32)
    squares, sale_days, quiet = np.zeros((3, products), np.float32)
    faded = np.ones_like(units)
    first_sale = history.sold_on.argmax(axis=1)
    could_wait = ((first_sale - min(first_sale, default=0)) / 7).astype(np.float32)
    for week in range(weeks):
        fading = keeps ** on_offer[week]
        units = units * fading + usual.units[week]
        time = time * fading + on_offer[week]
        squares = squares * fading[-1] + usual.squares[week]
        faded *= fading
        sale_days += history.sold_on[:, 7 * week : 7 * week + 7].sum(axis=1)
        waited = np.minimum(_WAIT_WEEKS / np.maximum(sale_days, 1) ** 1.5, could_wait)
        averages[:, week] = ratio(units, time + faded * (1 - keeps**waited) / (1 - keeps))
        lump[week] = ratio(squares, units[-1], 1)
        quiet = np.where(usual.units[week] > 0, 0, quiet + on_offer[week])
        is_live[week] = (sale_days > 0) & (quiet < _LIVE_WEEKS)
    is_young = np.arange(weeks)[:, None] - first_sale // 7 < YOUNG_WEEKS
    return Rates(averages, lump, is_young, is_live)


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
