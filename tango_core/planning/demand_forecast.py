"""The forecast for every product or, with its history and reasoning, for one."""

from collections.abc import Iterator

import numpy as np

from tango_core.catalog.lookup import ProductRow, category_notes, products_named, sharing_notes
from tango_core.domain.advice import reply_field
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.replies import Dates
from tango_core.domain.text import fold
from tango_core.planning.models.forecast import (
    DemandForecast,
    ForecastFilters,
    ForecastQuery,
    ProductForecast,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.product_history import explained
from tango_core.store.snapshot import Snapshot

_USUAL_ROWS = 25


def forecast_demand(snapshot: Snapshot, query: ForecastQuery) -> DemandForecast:
    named = None if query.sku is None else products_named(snapshot, query.sku)
    outlook = Outlook(snapshot, query.days)
    expected = outlook.forecast.expected(query.days).round(2)
    upper = np.maximum(outlook.forecast.upper(query.days, query.service_level), expected)
    recent = outlook.sold_lately(30)

    def shown(row: ProductRow) -> ProductForecast:
        return ProductForecast(
            product_id=row.key,
            product_name=row.name,
            sku=row.sku,
            expected_units=expected[row.id],
            upper_units=upper[row.id],
            units_last30_days=recent[row.id],
            basis=outlook.basis[row.id],
            detail=explained(outlook, row.id, query) if named and len(named) == 1 else None,
        )

    category = query.category and fold(query.category)
    rows = [row for row in named or outlook.rows if category in (None, row.category_search)]
    rows.sort(key=lambda row: (row.kind != "goods", -expected[row.id]))
    pager = snapshot.pager(query, _USUAL_ROWS)
    page, paging = pager.take(map(shown, rows[pager.window]), len(rows))
    return DemandForecast(
        **snapshot.header(
            category_notes(snapshot, query.category),
            sharing_notes(query.sku, named) if query.sku and named else [],
            outlook.notes(),
            _notes(page),
            pager.notes,
        ),
        **paging,
        filters=ForecastFilters(category=query.category, sku=query.sku),
        period=Dates(start=outlook.start, end=outlook.start + query.days * ONE_DAY),
        days=query.days,
        service_level=query.service_level,
        forecasts=page,
    )


def _notes(page: list[ProductForecast]) -> Iterator[str]:
    yield "Demand is what would sell with stock on the shelf, before returns. No promotion is foreseen."
    if len(page) > 1:
        yield "Expected units add up across products, but upper ones do not."
    if any(row.basis == "out_of_stock" for row in page):
        yield (
            f"A product marked {reply_field('out_of_stock')} is forecast at its pace before it ran out. "
            "Unless a count dates that, the day is inferred from its sales."
        )
