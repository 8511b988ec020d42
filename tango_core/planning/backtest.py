"""Forecasts from past days, knowing only what was known then, set against what went on to sell."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import percent, percent_change
from tango_core.domain.periods import day_from
from tango_core.domain.replies import Dates
from tango_core.domain.text import counted
from tango_core.planning.decision.quantity import DAYS_AFTER
from tango_core.planning.forecast.history import Floats
from tango_core.planning.models.forecast import Backtest, BacktestQuery, Score
from tango_core.planning.models.plan import USUAL_COVER_DAYS
from tango_core.planning.past import LEAST_DAYS, Past
from tango_core.planning.replay import LEAD_DAYS, Replay
from tango_core.store.shop_settings import plan_stakes
from tango_core.store.snapshot import Snapshot


class Cases(NamedTuple):
    """A product at an origin, in each position."""

    sold: Floats
    expected: Floats
    upper: Floats
    daily_average: Floats


def backtest(snapshot: Snapshot, query: BacktestQuery) -> Backtest:
    past = Past(snapshot, max(query.days, DAYS_AFTER))
    origins = past.origins(query.days, query.origins)
    cases = cases_at(past, origins, query) if origins else None
    if cases is None or not len(cases.sold):
        raise BadRequest(
            f"A backtest of {counted(query.days, 'day')} needs sales of goods over at least "
            f"{LEAST_DAYS + query.days} days. Import older orders, or lower {argument('days')}."
        )
    rule_days = query.days + USUAL_COVER_DAYS
    tango = _score("Tango", cases.sold, cases.expected, cases.upper, query.service_level)
    average = cases.daily_average
    rule = _score("30-day rule", cases.sold, query.days * average, rule_days * average, query.service_level)
    replay = Replay(snapshot, past, query.service_level)
    return Backtest(
        **snapshot.header(_notes(snapshot, query, len(origins))),
        days=query.days,
        service_level=query.service_level,
        origins=[day_from(origin) for origin in origins],
        cases=len(cases.sold),
        scores=[tango, rule],
        pinball_ratio=round(tango.pinball_loss / rule.pinball_loss, 3) if rule.pinball_loss else None,
        replayed=Dates(start=day_from(replay.start), end=day_from(past.end)),
        policies=replay.policies,
        curves=replay.curves,
        savings=list(replay.savings()),
    )


def cases_at(past: Past, origins: list[int], query: BacktestQuery) -> Cases:
    def at(origin: int) -> Floats:
        forecast = past.forecast(origin)
        expected = forecast.expected(query.days).round(2)
        upper = np.maximum(forecast.upper(query.days, query.service_level), expected)
        columns = past.sold(origin, origin + query.days), expected, upper, past.daily_average(origin)
        return np.array(columns)[:, past.selling(origin)]

    return Cases(*np.concatenate([at(origin) for origin in origins], axis=1))


def _score(method: str, sold: Floats, expected: Floats, upper: Floats, level: float) -> Score:
    short = sold - upper
    return Score(
        method=method,
        mean_absolute_error=np.abs(sold - expected).mean().round(4),
        mean_squared_error=((sold - expected) ** 2).mean().round(4),
        bias_percent=percent_change(expected.sum(), sold.sum()),
        coverage_percent=percent(int((short <= 0).sum()), len(sold)) or 0,
        pinball_loss=np.maximum(level * short, (level - 1) * short).mean().round(4),
    )


def _notes(snapshot: Snapshot, query: BacktestQuery, origins: int) -> Iterator[str]:
    if origins < query.origins:
        yield f"The orders allow only {counted(origins, 'origin')} of the {query.origins} asked for."
    yield (
        f"The rule expects {counted(query.days, 'day')} of the last 30 days' average, and its upper level is "
        f"{query.days + USUAL_COVER_DAYS} days of it. Coverage is how often sales stayed within the upper "
        "level. Pinball loss charges for a level that is too low or too high, and lower is better."
    )
    yield (
        f"The replay orders every {USUAL_COVER_DAYS} days with a lead time of {LEAD_DAYS}, without packs or "
        "minimums. It takes sales for demand, so what was lost to real stock-outs is not in it."
    )
    stakes = plan_stakes(snapshot.connection)
    yield (
        f"Holding costs {stakes.holding_cost_percent:g}% of cost a year, and a product without a cost is "
        f"taken to have a {stakes.assumed_margin_percent:g}% margin. The rule's best is by hindsight."
    )
