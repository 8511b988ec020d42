"""Runs the shop's past weeks again under each way of ordering, to set service against the stock it takes."""

from collections.abc import Callable

import numpy as np

from tango_core.domain.money import percent
from tango_core.planning.forecast.history import Floats
from tango_core.planning.models.forecast import PolicyResult
from tango_core.planning.models.plan import USUAL_COVER_DAYS
from tango_core.planning.past import Past
from tango_core.planning.purchases.needs import ASSUMED_LEAD_DAYS

LEAD_DAYS = ASSUMED_LEAD_DAYS
_HORIZON = LEAD_DAYS + USUAL_COVER_DAYS
_LOW_STOCK = 5
_LEANER_LEVEL = 0.8
_MOST_WEEKS = 52
# From the day and the stock on the shelf, the units to have on the shelf and on order.
Target = Callable[[int, Floats], Floats]


def replay_policies(past: Past, since: int, service_level: float) -> list[PolicyResult]:
    def average_of(days: int) -> Target:
        return lambda day, _: np.ceil(days * past.daily_average(day) - 1e-9)

    def tango(level: float) -> Target:
        return lambda day, _: past.forecast(day).upper(_HORIZON, level)

    rule_days = _HORIZON + USUAL_COVER_DAYS
    policies: dict[str, Target] = {
        **{f"Tango at {level * 100:g}%": tango(level) for level in (service_level, _LEANER_LEVEL)},
        f"{rule_days} days of the 30-day average": average_of(rule_days),
        f"{_HORIZON} days of it, at {_LOW_STOCK} or fewer in stock": lambda day, stock: (
            average_of(_HORIZON)(day, stock) * (stock <= _LOW_STOCK)
        ),
    }
    start = max(since, past.end - 7 * _MOST_WEEKS)
    return [_replay(past, start, name, target, average_of(_HORIZON)) for name, target in policies.items()]


def _replay(past: Past, start: int, name: str, target: Target, opening: Target) -> PolicyResult:
    """A product joins at its first review, with the same `opening` stock under every policy."""
    joined = np.zeros_like(past.selling(start))
    stock = np.zeros(len(joined))
    arriving: dict[int, Floats] = {}
    wanted, filled, held, order_lines = 0.0, 0.0, 0.0, 0
    for day in range(start, past.end):
        stock += arriving.pop(day, 0)
        if (day - start) % USUAL_COVER_DAYS == 0:
            selling = past.selling(day)
            stock += opening(day, stock) * (selling & ~joined)
            joined |= selling
            order = np.maximum(target(day, stock) - stock - sum(arriving.values()), 0) * selling
            arriving[day + LEAD_DAYS] = order
            order_lines += int(np.count_nonzero(order))
        demand = past.sold(day, day + 1) * joined
        sold = np.minimum(demand, stock)
        stock -= sold
        wanted, filled, held = wanted + demand.sum(), filled + sold.sum(), held + stock.sum()
    return PolicyResult(
        policy=name,
        fill_rate_percent=percent(filled, wanted),
        average_stock_units=round(held / (past.end - start), 1),
        order_lines=order_lines,
    )
