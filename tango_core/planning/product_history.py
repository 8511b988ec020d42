"""One product's history and forecast week by week, and the steps from one to the other in words."""

from collections.abc import Iterator

import numpy as np

from tango_core.domain.periods import ONE_DAY, Period, day_from
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.forecast.forecast import STRETCH_ENDS, STRETCH_STARTS
from tango_core.planning.forecast.history import YEAR_WEEKS
from tango_core.planning.forecast.rates import HALF_LIVES
from tango_core.planning.forecast.seasons import LEVELS
from tango_core.planning.models.forecast import ComingWeek, ForecastDetail, ForecastQuery, PastWeek
from tango_core.planning.outlook import DEAD_AFTER, Outlook, sold_lines

_WEEKS_SHOWN = 26
_WORTH_NAMING = 0.03
_BASES = {
    "new_product": "It is new, so its sales are weighed by how this shop's earlier launches went on.",
    "out_of_stock": "It has been out of stock, so the pace is the one from before it ran out.",
    "returning_season": "It is out of season now, but sold in the coming weeks of both earlier years.",
    "dead": f"It has not sold in {DEAD_AFTER} days on offer, so it is never put on the buy list.",
}


def explained(outlook: Outlook, product: int, query: ForecastQuery) -> ForecastDetail:
    columns = np.flatnonzero(outlook.fit.history.products == product)
    if not len(columns):
        return ForecastDetail(history=[], weeks=[], method=["It has no recent sales to forecast from."])
    column = int(columns[0])
    edges = np.array([*range(0, query.days, 7), query.days])
    expected = np.diff(outlook.forecast.of(np.full(len(edges), product)).expected(edges))
    history = list(_past_weeks(outlook, column))
    return ForecastDetail(
        history=history,
        weeks=[
            ComingWeek(start=outlook.start + start * ONE_DAY, days=days, expected_units=round(units, 2))
            for start, days, units in zip(edges.tolist(), np.diff(edges).tolist(), expected, strict=False)
        ],
        method=[*_left_out(history), *_steps(outlook, product, column, query)],
    )


def _past_weeks(outlook: Outlook, column: int) -> Iterator[PastWeek]:
    fit = outlook.fit
    decimals = 3 if fit.forecast.in_fractions[fit.history.products[column]] else 0
    first_sale = int(fit.history.sold_on[column].argmax()) // 7
    for week in range(max(fit.history.weeks - _WEEKS_SHOWN, first_sale), fit.history.weeks):
        yield PastWeek(
            start=day_from(fit.history.start + 7 * week),
            units=_units(fit.history.units[week, column], decimals),
            bulk_units=_units(fit.bulk_units[week, column], decimals) or None,
            days_out_of_stock=int(fit.availability.counted_out[week, column]) or None,
            days_out_of_stock_inferred=int(fit.availability.inferred_out[week, column]) or None,
        )


def _units(value: float, decimals: int) -> float:
    """The history is in single precision."""
    return round(float(value), decimals)


def _left_out(weeks: list[PastWeek]) -> Iterator[str]:
    if units := sum(week.bulk_units or 0 for week in weeks):
        yield f"Set aside as one-off bulk orders: {counted(units, 'unit')}."
    if days := sum(week.days_out_of_stock or 0 for week in weeks):
        yield f"Left out: {counted(days, 'day')} that stock counts show it was sold out."
    if days := sum(week.days_out_of_stock_inferred or 0 for week in weeks):
        yield f"Left out: {counted(days, 'day')} inferred to be out of stock, from an unusual pause in sales."


def _steps(outlook: Outlook, product: int, column: int, query: ForecastQuery) -> Iterator[str]:
    fit, days = outlook.fit, query.days
    if step := _BASES.get(outlook.basis[product]):
        yield step
    averages = ", ".join(f"{rate:,.2f}" for rate in fit.averages[:, column])
    half_lives = ", ".join(map(str, HALF_LIVES))
    yield f"Its moving averages (half-lives of {half_lives} weeks) are {averages} units a week."
    factor = outlook.forecast.season_factor(days)[product]
    plain = outlook.forecast.expected(days)[product] / factor
    yield f"Blended as worked best in the shop's past year, they give {plain:,.1f} in {counted(days, 'day')}."
    if abs(factor - 1) >= _WORTH_NAMING:
        weeks = (np.minimum(STRETCH_ENDS, days / 7) - STRETCH_STARTS)[: len(fit.season_parts)]
        parts = np.exp(np.average(fit.season_parts[:, :, column], axis=0, weights=weeks))
        by_level = ", ".join(f"{level} {part:.2f}" for level, part in zip(LEVELS, parts, strict=True))
        yield f"The season, as in these weeks of earlier years, scales that by {factor:,.2f} ({by_level})."
    if days % 7:
        yield f"The last {counted(days % 7, 'day')} count by their weekdays' share of its sales."
    yield (
        f"The upper level adds the error that {query.service_level * 100:g}% of this shop's past forecasts "
        "stayed under, for products that sell about as often. A textbook margin fills in for a short past."
    )
    year_ago = outlook.start - 7 * YEAR_WEEKS * ONE_DAY
    if fit.history.weeks > YEAR_WEEKS and days < 7 * YEAR_WEEKS:
        lines = sold_lines(outlook.snapshot, Period(year_ago, year_ago + days * ONE_DAY))
        sold = sum(each.units[each.product == product].sum() for each in lines)
        yield f"For comparison, it sold {quantity_text(sold)} in the same days a year ago."
