"""One overview of sales: totals, best sellers, fulfilment and trend."""

from dataclasses import replace

from tango_core.catalog.lookup import category_notes, ids_where, in_category, items_of
from tango_core.sales.caveats import coverage_notes, figure_notes
from tango_core.sales.dimensions import Label
from tango_core.sales.figures import Totals, amount, average_order_value, totals_of
from tango_core.sales.leaders import Leaders, leaders
from tango_core.sales.models.metrics import (
    BestSeller,
    MetricsFilters,
    SalesMetrics,
    SalesMetricsQuery,
    StatusCounts,
)
from tango_core.sales.trend import DailySales
from tango_core.store.ledger.columns import STATUSES
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import Grouping, tally
from tango_core.store.snapshot import Snapshot

_BEST_SELLERS = 5


def sales_metrics(snapshot: Snapshot, query: SalesMetricsQuery) -> SalesMetrics:
    items = items_of(snapshot, ids_where(snapshot, in_category(query.category))) if query.category else None
    selection = Selection(query.dates, items)
    totals = totals_of(snapshot, selection, "cancelled")
    refunds = tally(snapshot.connection, replace(selection, where={"refund": [1]}), ["tax"])
    totals["tax_refunded"] = -int(refunds["tax"][0])
    by_status = tally(snapshot.connection, selection, ["orders"], Grouping(len(STATUSES), "status"))
    statuses = dict(zip(STATUSES, by_status["orders"].tolist(), strict=True))
    daily = DailySales(snapshot, selection)
    trend, trend_notes = daily.trend()
    as_named = ("discounts", "returns", "shipping", "tax", "tax_refunded", "adjustments")
    return SalesMetrics(
        **snapshot.header(
            category_notes(snapshot, query.category),
            coverage_notes(snapshot, selection.period),
            figure_notes(snapshot, totals),
            (f"In the trend's two weeks: {note[0].lower()}{note[1:]}" for note in trend_notes),
        ),
        **{name: amount(snapshot, totals, name) for name in as_named},
        filters=MetricsFilters(category=query.category, start=query.start, end=query.end),
        order_count=totals["orders"],
        period=daily.order_dates(),
        gross_revenue=amount(snapshot, totals, "gross"),
        net_sales=amount(snapshot, totals, "net"),
        total_sales=amount(snapshot, totals, "total"),
        gift_card_sales=amount(snapshot, totals, "gift_cards"),
        average_order_value=average_order_value(snapshot, totals),
        top_selling_products=[
            best_seller(snapshot, *row)
            for row in best_sellers(snapshot, selection, slice(_BEST_SELLERS)).rows
        ],
        order_fulfillment_breakdown=StatusCounts.model_validate(
            statuses | {"cancelled": totals["cancelled"]}
        ),
        trend=trend,
    )


def best_sellers(snapshot: Snapshot, selection: Selection, window: slice) -> Leaders:
    """Goods by units after returns."""
    return leaders(snapshot, selection, "product", ("units", "net"), window)


def best_seller(snapshot: Snapshot, product: Label, totals: Totals) -> BestSeller:
    return BestSeller(
        product_id=product.key or "",
        product_name=product.label,
        sku=product.sku or "",
        units_sold=totals["units"],
        revenue=amount(snapshot, totals, "net"),
    )
