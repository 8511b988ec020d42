"""Spends a budget where it protects the most margin."""

import numpy as np

from tango_core.domain.purchases import value_of
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.planning.forecast.history import Floats
from tango_core.planning.purchases.needs import Needs

# Each product's order is cut into this many lots. Its first units are the surest to sell.
_LOTS = 20


def within_budget(needs: Needs, budget: int, micros_per_minor: int) -> Floats:
    """Buys lots in order of expected margin for the money. `budget` is in minor units.

    A product without a cost cannot be budgeted, and gets nothing.
    """
    costs = [row.buying_price or 0 for row in needs.rows]
    wanted = needs.quantity * (np.array(costs, float) > 0)
    steps = [
        np.maximum(needs.in_packs(wanted * lot / _LOTS // needs.step * needs.step), needs.least)
        for lot in range(1, _LOTS + 1)
    ]
    totals = np.minimum([0 * wanted, *steps], wanted)
    # Demand before the delivery is lost whatever is ordered.
    before = np.maximum(needs.position, needs.forecast.expected(needs.lead) + np.minimum(needs.position, 0))
    sizes = np.diff(totals, axis=0)
    sells = -np.diff([needs.lost(before + total) for total in totals], axis=0) / sizes.clip(needs.step)
    markup = np.array(
        [(price or 0) / cost - 1 if cost else 0 for price, cost in zip(needs.prices, costs, strict=True)]
    )
    lots, positions = np.nonzero(sizes)
    # Among lots that protect nothing within the horizon, the better markup goes first.
    worth = ((sells + 1e-6) * markup)[lots, positions]

    bought: list[float] = [0] * len(costs)
    for choice in np.argsort(-worth, kind="stable").tolist():
        at = positions[choice]
        pack, least, total = map(exact, (needs.pack[at], needs.least[at], totals[lots[choice] + 1, at]))
        available = budget + value_of(bought[at], costs[at], micros_per_minor)
        packs = available * micros_per_minor * MILLIONTHS // costs[at] // round(pack * MILLIONTHS)
        total = min(total, exact(packs * pack))
        if total >= least and total > bought[at]:
            bought[at], budget = total, available - value_of(total, costs[at], micros_per_minor)
    return np.array(bought, float)
