"""Runs the shop's past weeks again under each way of ordering, to set service against the stock it takes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tango_core.domain.money import micros_per_minor, percent
from tango_core.planning.decision.quantity import YEAR_DAYS, Decision
from tango_core.planning.decision.shortfall import Supply
from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import YEAR_WEEKS, Floats, Integers
from tango_core.planning.models.forecast import Curves, PolicyResult, Saving
from tango_core.planning.models.plan import USUAL_COVER_DAYS
from tango_core.planning.outlook import DEAD_AFTER
from tango_core.planning.past import LEAST_DAYS, Past
from tango_core.planning.purchases.lead_times import ASSUMED_LEAD_DAYS
from tango_core.planning.purchases.needs import margins
from tango_core.store.shop_settings import plan_stakes
from tango_core.store.snapshot import Snapshot

LEAD_DAYS = ASSUMED_LEAD_DAYS
HORIZON = LEAD_DAYS + USUAL_COVER_DAYS
_RULE_DAYS = HORIZON + USUAL_COVER_DAYS
_LOW_STOCK = 5
_LEANER_LEVEL = 0.8
# The settings that draw each curve: times the cost and risk of stock, and days of the 30-day average.
_TIMES_COST = 15, 7, 3.5, 1.8, 1, 0.5, 0.2, 0.06, 0.01
_DAYS_OF_COVER = 7, 14, 17, 21, 24, 28, 35, 42, 49, 56, 70, 84, 112, 150, 200, 270, 365
_FILL_RATES = 80, 90


class _Review(NamedTuple):
    """What is known on a day of ordering, of the products that sold lately."""

    products: Integers
    forecast: Forecast
    daily_average: Floats


Order = Callable[[_Review, Supply], Floats]


class Replay:
    """Money is in minor units."""

    def __init__(self, snapshot: Snapshot, past: Past, service_level: float) -> None:
        self._snapshot, self._past = snapshot, past
        stakes = plan_stakes(snapshot.connection)
        self._holding, self._price = stakes.holding_cost_percent / 100, past.average_price()
        cost = np.array([0, *(row.cost or 0 for row in past.rows)]) / micros_per_minor(snapshot.currency)
        self._margin = margins(self._price, cost, stakes)
        self._cost = np.where(cost > 0, cost, self._price / (1 + self._margin))
        # The last year, after a first quarter to learn from where the orders allow one.
        learning = np.clip((past.end - past.first_day) // 3, LEAST_DAYS, DEAD_AFTER)
        self.start = past.end - 7 * int(np.clip((past.end - past.first_day - learning) // 7, 1, YEAR_WEEKS))

        tango = {
            "Tango" if times == 1 else f"Tango, if stock cost {times:g} times as much": self._by_money(times)
            for times in _TIMES_COST
        }
        levels = {f"Tango at {x * 100:g}%": self._by_level(x) for x in (service_level, _LEANER_LEVEL)}
        rule = {f"{days} days of the 30-day average": _days_of_cover(days) for days in _DAYS_OF_COVER}
        when_low = {f"{HORIZON} days of it, at {_LOW_STOCK} or fewer in stock": _when_low}
        results = self._run(tango | levels | rule | when_low)
        self.curves = Curves(tango=[results[name] for name in tango], rule=[results[name] for name in rule])
        best = min(self.curves.rule, key=lambda each: each.total_cost or 0)
        usual = self.curves.rule[_DAYS_OF_COVER.index(_RULE_DAYS)]
        self.policies = [
            results["Tango"],
            *map(results.__getitem__, levels),
            usual,
            *map(results.__getitem__, when_low),
        ]
        if best.total_cost is not None:
            self.policies.append(
                best.model_copy(update={"policy": f"The rule at its best: {best.policy.split(' of')[0]}"})
            )

    def savings(self) -> Iterator[Saving]:
        if not self._price.any() or self.curves.tango[0].fill_rate_percent is None:
            return
        curves = [_frontier(self.curves.tango), _frontier(self.curves.rule)]
        lowest, highest = max(fills[0] for fills, _ in curves), min(fills[-1] for fills, _ in curves)
        for fill in sorted({*_FILL_RATES, highest}):
            if lowest <= fill <= highest:
                # Stock grows about geometrically between two settings.
                tango, rule = (np.exp(np.interp(fill, fills, np.log(values))) for fills, values in curves)
                yield Saving(
                    fill_rate_percent=fill,
                    tango_stock_value=round(tango),
                    rule_stock_value=round(rule),
                    less_stock_percent=round(100 * (1 - tango / rule), 1),
                )

    def _by_money(self, times: float) -> Order:
        return lambda review, supply: self._decision(review, supply, times).by_money()

    def _by_level(self, level: float) -> Order:
        return lambda review, supply: self._decision(review, supply, 1).by_service_level(level)

    def _decision(self, review: _Review, supply: Supply, times: float) -> Decision:
        return Decision(review.forecast, supply, self._margin[review.products] / times, self._holding)

    def _run(self, policies: dict[str, Order]) -> dict[str, PolicyResult]:
        """A product joins at its first review, with the same opening stock under every policy."""
        past = self._past
        joined = np.zeros(len(self._price), bool)
        stock, filled, held = np.zeros((3, len(policies), len(joined)))
        wanted, order_lines = np.zeros(len(joined)), np.zeros(len(policies), int)
        arriving: dict[int, Floats] = {}
        for day in range(self.start, past.end):
            stock += arriving.pop(day, 0)
            if (day - self.start) % USUAL_COVER_DAYS == 0:
                selling, average = past.selling(day), past.daily_average(day)
                stock += np.ceil(HORIZON * average - 1e-9) * (selling & ~joined)
                joined |= selling
                [some] = selling.nonzero()
                review, each = (
                    _Review(some, past.forecast(day).of(some), average[some]),
                    np.ones(len(some), int),
                )
                due = np.outer(each, [*arriving]) - day
                orders = np.zeros_like(stock)
                for at, order in enumerate(policies.values()):
                    coming = np.array([units[at, some] for units in arriving.values()]).reshape(due.T.shape).T
                    orders[at, some] = order(
                        review, Supply(stock[at, some], LEAD_DAYS * each, HORIZON * each, due, coming)
                    )
                arriving[day + LEAD_DAYS] = orders
                order_lines += np.count_nonzero(orders, axis=1)
            demand = past.sold(day, day + 1) * joined
            sold = np.minimum(demand, stock)
            stock -= sold
            wanted, filled, held = wanted + demand, filled + sold, held + stock
        unsold = stock * ~past.selling(past.end)
        return {
            name: self._result(name, wanted, filled[at], held[at], unsold[at], order_lines[at])
            for at, name in enumerate(policies)
        }

    def _result(
        self, name: str, wanted: Floats, filled: Floats, held: Floats, unsold: Floats, lines: int
    ) -> PolicyResult:
        days = self._past.end - self.start
        stock_value = float(held @ self._cost) / days
        holding = round(stock_value * self._holding * days / YEAR_DAYS)
        lost = round(float((wanted - filled) @ (self._cost * self._margin.clip(0))))
        dead = round(float(unsold @ self._cost))
        value, holding_cost, lost_margin, dead_stock, total = (
            self._snapshot.money(minor) if self._price.any() else None
            for minor in (round(stock_value), holding, lost, dead, holding + lost)
        )
        return PolicyResult(
            policy=name,
            fill_rate_percent=percent(filled.sum(), wanted.sum()),
            sales_fill_percent=percent(float(filled @ self._price), float(wanted @ self._price)),
            average_stock_units=round(held.sum() / days, 1),
            average_stock_value=value,
            order_lines=lines,
            holding_cost=holding_cost,
            lost_margin=lost_margin,
            dead_stock=dead_stock,
            total_cost=total,
        )


def _days_of_cover(days: int) -> Order:
    def order(review: _Review, supply: Supply) -> Floats:
        target = np.ceil(days * review.daily_average - 1e-9)
        return np.asarray((target - supply.stock - supply.coming.sum(axis=1)).clip(0))

    return order


def _when_low(review: _Review, supply: Supply) -> Floats:
    return _days_of_cover(HORIZON)(review, supply) * (supply.stock <= _LOW_STOCK)


def _frontier(curve: Sequence[PolicyResult]) -> tuple[list[float], list[float]]:
    """The fill rates and stock values of the settings that fill more than every leaner one."""
    fills: list[float] = []
    values: list[float] = []
    for value, fill in sorted(
        (each.average_stock_value or 0.01, each.fill_rate_percent or 0) for each in curve
    ):
        if not fills or fill > fills[-1]:
            fills.append(fill)
            values.append(value)
    return fills, values
