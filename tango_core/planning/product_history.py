"""A product's or a style's history and forecast week by week, and the steps between them in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from tango_core.domain.periods import ONE_DAY, Period, day_from
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.forecast.forecast import STRETCH_ENDS, STRETCH_STARTS
from tango_core.planning.forecast.history import YEAR_WEEKS, Integers
from tango_core.planning.forecast.rates import BY_ORDERS, BY_STYLE, HALF_LIVES
from tango_core.planning.forecast.seasons import LEVELS
from tango_core.planning.models.forecast import ComingWeek, ForecastDetail, ForecastQuery, PastWeek
from tango_core.planning.outlook import DEAD_AFTER, Outlook

_WEEKS_SHOWN = 26
_WORTH_NAMING = 0.03
_BAND = np.array([0.05, 0.95])
_OF_A_STYLE = "Its pace is split by its size curve, allowing for sold-out sizes, and blended with their own."
_BASES = {
    "new_product": "It is new, so its sales are weighed by how this shop's earlier launches went on.",
    "out_of_stock": "It has been out of stock, so the pace is the one from before it ran out.",
    "returning_season": "It is out of season now, but sold in the coming weeks of both earlier years.",
    "dead": f"It has not sold in {DEAD_AFTER} days on offer, so it is never put on the buy list.",
}


def explained(outlook: Outlook, products: Sequence[int], query: ForecastQuery) -> ForecastDetail:
    """Several `products` are the sizes of a style."""
    [columns] = np.isin(outlook.fit.history.products, products).nonzero()
    if not (len(columns) or outlook.is_live[products].any()):
        return ForecastDetail(history=[], weeks=[], method=["It has no recent sales to forecast from."])
    edges = np.array([*range(0, query.days, 7), query.days])
    forecast = outlook.forecast.together(np.array(products)).of(np.zeros(len(edges) - 1, np.int64))
    expected = forecast.expected(edges[1:]) - forecast.expected(edges[:-1])
    low, high = forecast.quantiles(np.diff(edges), _BAND).T * (
        expected / forecast.expected(np.diff(edges)).clip(1e-9)
    )
    history = list(_past_weeks(outlook, columns)) if len(columns) else []
    steps = _steps(outlook, products[0], columns, query) if len(products) == 1 else [_OF_A_STYLE]
    return ForecastDetail(
        history=history,
        weeks=[
            ComingWeek(
                start=outlook.start + start * ONE_DAY,
                days=int(edges[at + 1] - start),
                expected_units=round(expected[at], 2),
                low_units=round(min(low[at], expected[at]), 2),
                high_units=round(max(high[at], expected[at]), 2),
            )
            for at, start in enumerate(edges[:-1].tolist())
        ],
        method=[*_left_out(history), *steps],
    )


def _past_weeks(outlook: Outlook, columns: Integers) -> Iterator[PastWeek]:
    fit, history = outlook.fit, outlook.fit.history
    decimals = 3 if fit.forecast.in_fractions[history.products[columns]].any() else 0
    own = fit.promoted.where(np.isin(fit.promoted.product, history.products[columns]))
    promoted = np.bincount((own.day - history.start) // 7, own.units, history.weeks)
    units, usual = (each[:, columns].sum(axis=1, dtype=float) for each in (history.units, fit.usual_units))
    # A style is out of stock only while every size is.
    counted_out, inferred = (
        fit.availability.counted_out[:, columns],
        fit.availability.inferred_out[:, columns],
    )
    first_week = int((fit.availability.on_offer[:, columns] > 0).any(axis=1).argmax())
    for week in range(max(history.weeks - _WEEKS_SHOWN, first_week), history.weeks):
        out, by_counts = int((counted_out[week] + inferred[week]).min()), int(counted_out[week].min())
        yield PastWeek(
            start=day_from(history.start + 7 * week),
            # The history is in single precision.
            units=round(units[week] + promoted[week], decimals),
            bulk_units=round(units[week] - usual[week], decimals) or None,
            promotion_units=round(promoted[week], 1) or None,
            days_out_of_stock=by_counts or None,
            days_out_of_stock_inferred=out - by_counts or None,
        )


def _left_out(weeks: list[PastWeek]) -> Iterator[str]:
    if units := sum(week.bulk_units or 0 for week in weeks):
        yield f"Set aside as one-off bulk orders: {counted(units, 'unit')}."
    if units := round(sum(week.promotion_units or 0 for week in weeks)):
        yield f"Set aside as what promotions added: {counted(units, 'unit')}."
    if days := sum(week.days_out_of_stock or 0 for week in weeks):
        yield f"Left out: {counted(days, 'day')} that stock counts show it was sold out."
    if days := sum(week.days_out_of_stock_inferred or 0 for week in weeks):
        yield f"Left out: {counted(days, 'day')} inferred to be out of stock, from an unusual pause in sales."


def _steps(outlook: Outlook, product: int, columns: Integers, query: ForecastQuery) -> Iterator[str]:
    row, days = outlook.rows[product - 1], query.days
    if step := _BASES.get(outlook.basis[product]):
        yield step
    if len(columns):
        yield from _from_its_sales(outlook, product, int(columns[0]), days)
    if in_bundles := outlook.components.through(outlook.forecast.expected(days))[product]:
        yield f"Bundles add {in_bundles:,.1f} to that. Their sales are not in its weeks of history."
    if share := outlook.borrowed[product]:
        like = outlook.rows[row.sells_like - 1]
        yield f"While it is new, {share:.0%} of its forecast is that of {like.name}."
    if promoted := outlook.forecast.promoted(days)[product]:
        yield f"Promotions that were entered add {promoted:,.1f}."
    if days % 7:
        yield f"The last {counted(days % 7, 'day')} count by their weekdays' share of its sales."
    yield (
        f"The upper level adds the error that {query.service_level * 100:g}% of this shop's past forecasts "
        "stayed under, for products that sell about as often. A textbook margin fills in for a short past."
    )
    year_ago = outlook.start - 7 * YEAR_WEEKS * ONE_DAY
    if outlook.fit.history.weeks > YEAR_WEEKS and days < 7 * YEAR_WEEKS:
        sold = outlook.sold_in(Period(year_ago, year_ago + days * ONE_DAY))[product]
        yield f"For comparison, it sold {quantity_text(sold)} in the same days a year ago."


def _from_its_sales(outlook: Outlook, product: int, column: int, days: int) -> Iterator[str]:
    fit = outlook.fit
    paces = fit.paces[:, column]
    averages, half_lives = ", ".join(f"{x:,.2f}" for x in paces[:BY_ORDERS]), ", ".join(map(str, HALF_LIVES))
    yield (
        f"Its moving averages (half-lives of {half_lives} weeks) are {averages} units a week. "
        f"By how often it is ordered, the pace is {paces[BY_ORDERS]:,.2f}."
    )
    if share := fit.size_share[column]:
        yield f"With every size in stock it makes {share:.0%} of its style, or {paces[BY_STYLE]:,.2f} a week."
    factor = fit.forecast.season_factor(days)[product]
    plain = fit.forecast.expected(days)[product] / factor
    yield f"Blended as worked best in the shop's past year, they give {plain:,.1f} in {counted(days, 'day')}."
    if abs(factor - 1) >= _WORTH_NAMING:
        weeks = (np.minimum(STRETCH_ENDS, days / 7) - STRETCH_STARTS).clip(0)[: len(fit.season_parts)]
        parts = np.exp(np.average(fit.season_parts[:, :, column], axis=0, weights=weeks))
        by_level = ", ".join(f"{level} {part:.2f}" for level, part in zip(LEVELS, parts, strict=True))
        yield f"The season, as in these weeks of earlier years, scales that by {factor:,.2f} ({by_level})."
