"""The forecast for every product or, with its history and reasoning, for one product or style."""

from collections.abc import Iterator

import numpy as np

from tango_core.catalog.lookup import ProductRow, category_notes, products_named, sharing_notes, style_named
from tango_core.domain.advice import argument, reply_field
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.replies import Dates
from tango_core.domain.text import fold
from tango_core.planning.forecast.history import Floats
from tango_core.planning.locations import Locations
from tango_core.planning.models.forecast import (
    DemandForecast,
    ForecastDetail,
    ForecastFilters,
    ForecastQuery,
    ProductForecast,
    SizeForecast,
    StyleForecast,
)
from tango_core.planning.models.plan import Policy
from tango_core.planning.outlook import OUT_OF_DATE_DAYS, Outlook
from tango_core.planning.product_history import explained
from tango_core.planning.purchases.needs import Needs
from tango_core.planning.styles import Run, broken_notes, size_runs
from tango_core.store.snapshot import Snapshot

_USUAL_ROWS = 25
_STYLES_BUDGET, _ROWS_BESIDE_STYLES = 11_000, 10_000


def forecast_demand(snapshot: Snapshot, query: ForecastQuery) -> DemandForecast:
    if query.sku and query.style:
        raise BadRequest(f"Give {argument('sku')} or {argument('style')}, not both.")
    named = (
        products_named(snapshot, query.sku)
        if query.sku
        else query.style and style_named(snapshot, query.style)
    )
    outlook = Outlook(snapshot)
    expected = outlook.forecast.expected(query.days).round(2)
    upper = np.maximum(outlook.forecast.upper(query.days, query.service_level), expected)
    recent, locations = outlook.sold_in(Period.ending_on(outlook.start - ONE_DAY, 30)), Locations(outlook)

    def shown(row: ProductRow) -> ProductForecast:
        return ProductForecast(
            product_id=row.key,
            product_name=row.name,
            sku=row.sku,
            expected_units=expected[row.id],
            upper_units=upper[row.id],
            units_last30_days=recent[row.id],
            basis=outlook.basis[row.id],
            style=row.style or None,
            size=row.size if row.style else None,
            locations=locations.of(row.id, expected[row.id]),
            detail=_detail(outlook, row, query) if query.sku and len(rows) == 1 else None,
        )

    category = query.category and fold(query.category)
    rows = [row for row in named or outlook.rows if category in (None, row.category_search)]
    rows.sort(key=lambda row: (row.kind != "goods", -expected[row.id]))
    runs = size_runs(outlook, rows)
    styles = snapshot.fitting((_style(run, expected, recent) for run in runs if query.style), _STYLES_BUDGET)
    if query.style and len(runs) == 1:
        styles[0].detail = explained(outlook, [row.id for row in runs[0].sizes.values()], query)
    pager = snapshot.pager(query, _USUAL_ROWS)
    page, paging = pager.take(
        map(shown, rows[pager.window]), len(rows), *[_ROWS_BESIDE_STYLES] if styles else ()
    )
    return DemandForecast(
        **snapshot.header(
            category_notes(snapshot, query.category),
            sharing_notes(query.sku, named) if query.sku and named else [],
            outlook.notes(),
            outlook.promotions.notes(day_number(outlook.start), query.days),
            [] if query.sku else broken_notes(runs),
            _notes(page, outlook),
            [f"`styles` has the first {len(styles)} of {len(runs)} colours."]
            if 0 < len(styles) < len(runs)
            else [],
            pager.notes,
        ),
        **paging,
        filters=ForecastFilters(category=query.category, sku=query.sku, style=query.style),
        period=Dates(start=outlook.start, end=outlook.start + query.days * ONE_DAY),
        days=query.days,
        service_level=query.service_level,
        styles=styles or None,
        forecasts=page,
    )


def _detail(outlook: Outlook, row: ProductRow, query: ForecastQuery) -> ForecastDetail:
    detail = explained(outlook, [row.id], query)
    if row.kind == "goods" and row.stock is not None:
        needs = Needs(outlook, Policy(), [row])
        # A count taken months after the last order is not the stock that this forecast starts from.
        if needs.known_on[0] - day_number(outlook.start) <= OUT_OF_DATE_DAYS:
            detail.stock, detail.runs_out_on = row.stock, needs.runs_out_on(0, needs.days_left)
    return detail


def _style(run: Run, expected: Floats, recent: Floats) -> StyleForecast:
    ids = [row.id for row in run.sizes.values()]
    return StyleForecast(
        style=run.style,
        expected_units=round(expected[ids].sum(), 2),
        units_last30_days=recent[ids].sum(),
        sizes=[
            SizeForecast(
                size=size,
                expected_units=expected[row.id],
                share_percent=round(100 * run.shares[size], 1) if any(run.shares.values()) else None,
                stock=row.stock,
            )
            for size, row in run.sizes.items()
        ],
        missing_sizes=run.missing,
    )


def _notes(page: list[ProductForecast], outlook: Outlook) -> Iterator[str]:
    yield "Demand is what would sell with stock on the shelf, before returns. Entered promotions count."
    if len(page) > 1:
        yield "Expected units add up across products, but upper ones do not."
    if len(page) > 1 and len(outlook.components.bundle):
        yield "A component's demand includes that of its bundles, so do not add the two."
    if any(row.basis == "out_of_stock" for row in page):
        yield (
            f"A product marked {reply_field('out_of_stock')} is forecast at its pace before it ran out. "
            "Unless a count dates that, the day is inferred from its sales."
        )
