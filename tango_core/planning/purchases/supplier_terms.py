"""Meets a supplier's minimum order or free freight by buying ahead, where that pays, and else waits.

An order below the minimum is raised with what would be needed next. It waits if that loses less margin than
the order would cost to hold meanwhile. A minimum beyond a year's demand is only named. Free freight is
reached if holding the extra costs less than the freight.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from tango_core.planning.decision.quantity import YEAR_DAYS
from tango_core.planning.decision.shortfall import CHANCES, at_level
from tango_core.planning.forecast.history import Floats, Integers

if TYPE_CHECKING:
    from tango_core.planning.purchases.needs import Needs

# Freight that was not stated is taken to be this share of the order that avoids it.
ASSUMED_FREIGHT = 0.05
# A product that is not yet needed joins an order on the day that it would be, at this service level.
_JOINS_AT = 0.9
# Of the supplier's sales. With thin margins an order would otherwise wait for ever.
_MOST_LOST_WAITING = 0.25
Outcome = Literal["minimum", "free_freight", "waits", "pays_freight", "out_of_reach", "no_costs"]


class Met(NamedTuple):
    quantity: Floats
    # By a supplier's place in `Needs.suppliers`, where its order fell short of a term.
    outcomes: dict[int, Outcome]


def meet_terms(needs: "Needs") -> Met:
    quantity, outcomes = needs.before_terms.copy(), {}
    for supplier, name in enumerate(needs.suppliers):
        terms = needs.lead_times.terms[name]
        if not (terms.min_order_value or terms.free_freight_from):
            continue
        own = np.flatnonzero((needs.supplier == supplier) & needs.is_live)
        order = _Order(needs, own)
        value = order.value_of(order.wanted)
        if not order.wanted.any() or value >= max(terms.min_order_value, terms.free_freight_from):
            continue
        outcome: Outcome = "pays_freight"
        if (order.wanted * (order.prices == 0)).any():
            outcome = "no_costs"
        elif value < terms.min_order_value:
            if (raised := order.raised_to(terms.min_order_value)) is None:
                outcome = "out_of_reach"
            elif order.pays_now(raised.quantity):
                outcome, quantity[own] = "minimum", raised.quantity
            else:
                outcome, quantity[own] = "waits", 0
        value = order.value_of(quantity[own])
        if outcome in ("pays_freight", "minimum") and (raised := order.raised_to(terms.free_freight_from)):
            # Buying ahead is also a risk, which is taken to cost as much again as the holding.
            holding = (order.value_of(raised.quantity) - value) * order.holding * raised.days / YEAR_DAYS
            if 0 < holding < (terms.freight or ASSUMED_FREIGHT * terms.free_freight_from):
                outcome, quantity[own] = "free_freight", raised.quantity
        outcomes[supplier] = outcome
    return Met(quantity, outcomes)


class _Raised(NamedTuple):
    quantity: Floats
    # How far past the horizon it buys.
    days: int


class _Order:
    """One supplier's products. Money is in millionths."""

    def __init__(self, needs: "Needs", own: Integers) -> None:
        self._needs, self._own = needs, own
        self.wanted, self.prices = needs.before_terms[own], needs.buying_prices[own]
        self.holding = needs.stakes.holding_cost_percent / 100
        self._forecast, self._shortfall = needs.forecast.of(own), needs.decision.futures.shortfall[own]
        self._short = np.where(
            needs.short[own] > 0, needs.short[own], at_level(self._shortfall, _JOINS_AT).clip(None, 0)
        )
        self._may_grow = (self.prices > 0) & (needs.margin[own] > 0) & ~needs.lot_loses[own]

    def value_of(self, quantity: Floats) -> float:
        return float(quantity @ self.prices)

    def raised_to(self, value: int) -> _Raised | None:
        """By the fewest days of further demand, up to a year's."""
        too_few, enough = 0, YEAR_DAYS
        if self.value_of(self._ahead(enough)) < value:
            return None
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            too_few, enough = (
                (too_few, middle) if self.value_of(self._ahead(middle)) >= value else (middle, enough)
            )
        quantity, most = self._ahead(too_few), self._ahead(enough)
        for at in np.argsort((most - quantity) * self.prices, kind="stable").tolist():
            if (missing := value - self.value_of(quantity)) > 0 and most[at] > quantity[at]:
                quantity[at] = min(most[at], self._in_lots(quantity + missing / self.prices[at])[at])
        return _Raised(quantity, enough)

    def pays_now(self, quantity: Floats) -> bool:
        """The minimum must be met some day. Today is right if waiting would lose more than it saves."""
        needs, own = self._needs, self._own
        saved = np.clip(self._shortfall, 0, quantity[:, None]) @ CHANCES
        waiting = self.holding * self.value_of(quantity) * needs.policy.cover_days / YEAR_DAYS
        demand = self._forecast.expected(needs.horizon[own]) - self._forecast.expected(needs.lead[own])
        is_urgent = self.value_of(saved) > _MOST_LOST_WAITING * self.value_of(demand)
        return bool(
            needs.policy.service_level or is_urgent or self.value_of(saved * needs.margin[own]) > waiting
        )

    def _ahead(self, days: int) -> Floats:
        horizon, step = self._needs.horizon[self._own], self._needs.step[self._own]
        more = self._forecast.expected(horizon + days) - self._forecast.expected(horizon)
        return np.maximum(self._in_lots((self._short + more) // step * step) * self._may_grow, self.wanted)

    def _in_lots(self, units: Floats) -> Floats:
        return self._needs.in_lots(units, self._own)
