"""One overview of sales: totals, best sellers, fulfilment and trend."""

from tango_core.catalog.lookup import category_notes, ids_where, in_category, items_of
from tango_core.domain.fields import MEASURES, Totals
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, figure_notes
from tango_core.sales.groups import Label
from tango_core.sales.leaders import Leaders, leaders
from tango_core.sales.models.metrics import (
    BestSeller,
    MetricsFilters,
    SalesMetrics,
    SalesMetricsQuery,
    StatusCounts,
)
from tango_core.sales.query import Grouping, Selection, add_up, totals_of
from tango_core.sales.trend import DailySales
from tango_core.store.sales_facts import STATUSES
from tango_core.store.snapshot import Snapshot

_BEST_SELLERS = 5
_AS_NAMED = [name for name in SalesMetrics.model_fields if name in MEASURES]


def sales_metrics(snapshot: Snapshot, query: SalesMetricsQuery) -> SalesMetrics:
    selection = Selection(query.dates)
    if query.category:
        selection = selection.only(item=items_of(snapshot, ids_where(snapshot, in_category(query.category))))
    totals = totals_of(snapshot, selection, [*_AS_NAMED, *FOR_NOTES, "gross_sales", "orders", "cancelled"])
    by_status = add_up(snapshot, selection, ["orders"], Grouping(len(STATUSES), "status"))
    statuses = dict(zip(STATUSES, by_status["orders"].tolist(), strict=True))
    refunded = totals_of(snapshot, selection.only(is_refund=[1]), ["tax"])["tax"]
    daily = DailySales(snapshot, selection)
    trend, trend_notes = daily.trend()
    return SalesMetrics(
        **snapshot.header(
            category_notes(snapshot, query.category),
            coverage_notes(snapshot, selection.period),
            figure_notes(snapshot, totals),
            (f"In the trend's two weeks: {note[0].lower()}{note[1:]}" for note in trend_notes),
        ),
        **{name: totals.shown(name) for name in _AS_NAMED},
        filters=MetricsFilters(category=query.category, start=query.start, end=query.end),
        order_count=totals["orders"],
        period=daily.order_dates(),
        gross_revenue=totals.shown("gross_sales"),
        tax_refunded=snapshot.money(-refunded) if totals["has_prices"] else None,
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
    return leaders(snapshot, selection, "product", ("units", "net_sales"), window)


def best_seller(snapshot: Snapshot, product: Label, totals: Totals) -> BestSeller:
    return BestSeller(
        product_id=product.key or "",
        product_name=product.label,
        sku=product.sku or "",
        units_sold=totals["units"],
        revenue=totals.shown("net_sales"),
    )
