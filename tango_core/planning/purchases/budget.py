"""Spends a budget where it protects the most margin."""

import numpy as np

from tango_core.domain.purchases import value_of
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.planning.forecast.history import Flags, Floats, ratio
from tango_core.planning.purchases.needs import Needs

# Each product's order is cut into this many lots. Its first units are the surest to sell.
_LOTS = 20


def within_budget(needs: Needs, chosen: Flags, budget: int, micros_per_minor: int) -> Floats:
    """`budget` is in minor units. A supplier whose minimum it does not reach gets none of it."""
    minimums = np.array([needs.lead_times.terms[name].min_order_value for name in needs.suppliers], float)
    wanted = needs.quantity * chosen

    def reached(quantity: Floats) -> Floats:
        values = np.bincount(needs.supplier, quantity * needs.buying_prices, len(minimums)).astype(float)
        return ratio(values, minimums, 1)

    can_reach = reached(wanted) >= 1
    while True:
        bought = _by_margin(needs, wanted, budget, micros_per_minor)
        shares = np.where(can_reach & ((share := reached(bought)) > 0), share, 1)
        if shares.min(initial=1) >= 1:
            return bought
        wanted = wanted * (needs.supplier != shares.argmin())


def _by_margin(needs: Needs, wanted: Floats, budget: int, micros_per_minor: int) -> Floats:
    """Buys lots in order of expected margin for the money. A product without a cost gets nothing."""
    costs = [row.buying_price or 0 for row in needs.rows]
    wanted = wanted * (needs.buying_prices > 0)
    steps = [
        needs.in_lots(np.maximum(wanted * lot / _LOTS // needs.step, 1) * needs.step)
        for lot in range(1, _LOTS)
    ]
    totals = np.minimum([0 * wanted, *steps, wanted], wanted)
    sizes = np.diff(totals, axis=0)
    sells = np.diff([needs.decision.futures.saved_by(total) for total in totals], axis=0) / sizes.clip(
        needs.step
    )
    lots, positions = np.nonzero(sizes)
    # Among lots that protect nothing within the horizon, the better markup goes first.
    worth = ((sells + 1e-6) * needs.margin)[lots, positions]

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
