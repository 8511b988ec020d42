"""The money side of the plan: the coming months' purchases, and the stock that ties money up."""

from datetime import date
from functools import cache

import numpy as np

from tango_core.domain.money import micros_per_minor
from tango_core.domain.periods import day_number
from tango_core.domain.quantities import exact
from tango_core.planning.decision.quantity import Decision
from tango_core.planning.decision.shortfall import CHANCES, Supply
from tango_core.planning.forecast.forecast import MOST_DAYS
from tango_core.planning.forecast.history import Flags, Floats, Integers, ratio
from tango_core.planning.models.plan import CashMonth, Overstock, OverstockTotals, SupplierCost
from tango_core.planning.purchases.needs import Needs

_MONTHS = 6
_OVERSTOCK_DAYS = 182
_MOST_WEEKS = 520
_PRODUCTS_AT_ONCE = 5_000


def cash_by_month(needs: Needs, chosen: Flags, today: Floats, suppliers: list[str | None]) -> list[CashMonth]:
    """Today's order, then what regular orders must add to keep up with the expected demand."""
    snapshot, cover, forecast = needs.outlook.snapshot, needs.policy.cover_days, needs.forecast
    safety = _safety_stock(needs)
    # What is lost before today's order arrives is never bought.
    served = forecast.expected(needs.horizon) - (needs.decision.futures.shortfall @ CHANCES + needs.position)
    lost, held = served.clip(0), needs.stock + needs.on_order
    is_bought = (
        chosen
        & needs.is_live
        & (safety + needs.expected >= needs.step)
        & ~needs.lot_loses
        & (needs.usual_margin > 0)
    )
    # A last week of the month would otherwise leave five months.
    first = snapshot.today.year * 12 + snapshot.today.month - 1
    count = _MONTHS + (snapshot.today.day > 1)
    months, so_far = [], 0 * today
    for month in range(first, first + count):
        end = day_number(date((month + 1) // 12, (month + 1) % 12 + 1, 1)) - needs.today
        last_order = (min(end, _OVERSTOCK_DAYS) - 1 - needs.ordered) // cover * cover
        wanted = forecast.expected(_horizon_after(needs, last_order.clip(0))) + safety - lost - held
        more = (wanted - np.maximum(so_far, today)) // needs.step * needs.step * is_bought * (last_order > 0)
        bought = np.where(last_order < 0, 0, (today - so_far).clip(0) + needs.in_lots(more))
        so_far = so_far + bought
        rows = _by_supplier(needs, bought, suppliers)
        costs = [each.cost for each in rows if each.cost is not None]
        months.append(
            CashMonth(
                month=f"{month // 12}-{month % 12 + 1:02}",
                units=exact(bought.sum()),
                cost=round(sum(costs), 3) if costs or not rows else None,
                units_without_cost=exact(bought[needs.buying_prices == 0].sum()) or None,
                suppliers=rows,
            )
        )
    return months


def _horizon_after(needs: Needs, days: Integers) -> Integers:
    """Of an order that many days after today's. One before a closure has to last through it."""
    horizon, lead_times = needs.horizon + days, needs.lead_times
    arrival = cache(lead_times.arrival)
    closing = [at for at, name in enumerate(needs.suppliers) if lead_times.closes(name)]
    for at in np.flatnonzero(np.isin(needs.supplier, closing)).tolist():
        timing, following = needs.timings[at], int(days[at]) + needs.policy.cover_days
        arrives = arrival(needs.suppliers[needs.supplier[at]], timing.ordered + following, timing.lead_time)
        horizon[at] = max(arrives + timing.late_days, needs.horizon[at])
    return np.asarray(horizon)


def _safety_stock(needs: Needs) -> Floats:
    """What the same decision keeps beyond the expected demand, once deliveries come regularly."""
    until_arrival, level = needs.forecast.expected(needs.lead), needs.policy.service_level
    supply = Supply(until_arrival, needs.lead, needs.horizon, needs.lead[:, None], 0 * until_arrival[:, None])
    ordered, holding = 0 * until_arrival, needs.stakes.holding_cost_percent / 100
    for some in np.array_split(np.arange(len(ordered)), len(ordered) // _PRODUCTS_AT_ONCE + 1):
        decision = Decision(needs.forecast.of(some), supply.of(some), needs.usual_margin[some], holding)
        ordered[some] = decision.by_service_level(level) if level else decision.by_money()
    return np.where(ordered > 0, ordered + until_arrival - needs.expected, -needs.expected)


def _by_supplier(needs: Needs, bought: Floats, suppliers: list[str | None]) -> list[SupplierCost]:
    snapshot = needs.outlook.snapshot
    minor = np.floor(bought * needs.buying_prices / micros_per_minor(snapshot.currency) + 0.500001)
    units, costs = (np.bincount(needs.supplier, x, len(suppliers)) for x in (bought, minor))
    return [
        SupplierCost(
            supplier=suppliers[at], units=exact(units[at]), cost=snapshot.money(int(costs[at])) or None
        )
        for at in np.lexsort((-units, -costs)).tolist()
        if units[at]
    ]


class Overstocked:
    def __init__(self, needs: Needs, chosen: Flags) -> None:
        self._needs, self._snapshot = needs, needs.outlook.snapshot
        demand = needs.forecast.expected(needs.lead + _OVERSTOCK_DAYS) * needs.is_live
        # One on the shelf is no excess while it sells, and nothing is before the orders can tell.
        can_tell = needs.is_live | (needs.outlook.fit.history.weeks >= 13)
        self._excess = np.floor(needs.stock - np.maximum(demand, needs.is_live)).clip(0) * chosen * can_tell
        order = np.lexsort((-self._excess * needs.prices, -self._excess * needs.costs))
        self.places: list[int] = order[self._excess[order] > 0].tolist()
        a_year = needs.forecast.expected(MOST_DAYS) * needs.is_live
        within = needs.forecast.days_within(needs.stock)
        self._days = np.where(within < MOST_DAYS, within, ratio(needs.stock * MOST_DAYS, a_year, np.inf))

    def totals(self) -> OverstockTotals:
        return OverstockTotals(
            products=len(self.places),
            excess_units=exact(self._excess.sum()),
            tied_up=self._value(self.places, self._needs.costs),
            value_at_retail=self._value(self.places, self._needs.prices),
        )

    def row(self, at: int) -> Overstock:
        row, weeks = self._needs.rows[at], self._days[at] / 7
        return Overstock(
            product_id=row.key,
            product_name=row.name,
            sku=row.sku,
            stock=row.stock,
            excess_units=exact(self._excess[at]),
            tied_up=self._value([at], self._needs.costs),
            value_at_retail=self._value([at], self._needs.prices),
            weeks_to_clear=round(weeks) if self._needs.is_live[at] and weeks <= _MOST_WEEKS else None,
        )

    def _value(self, places: list[int], each: Floats) -> float | None:
        step = micros_per_minor(self._snapshot.currency)
        minor = np.rint(self._excess[places] * each[places] / step)
        return self._snapshot.money(int(minor.sum())) if each[places].any() or not places else None
