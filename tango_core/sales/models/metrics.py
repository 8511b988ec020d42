"""The overview that clients of Project Tango know."""

from datetime import date

from pydantic import Field

from tango_core.domain.periods import Grain
from tango_core.domain.replies import Category, CategoryFilter, Dates, Model, PeriodQuery, Reply, Units
from tango_core.sales.models.report import MeasuredOn


class SalesMetricsQuery(PeriodQuery):
    category: Category = None


class MetricsFilters(Dates, CategoryFilter):
    pass


class OrderDates(Model):
    first_order_date: date | None
    last_order_date: date | None


class BestSeller(Model):
    product_id: str
    product_name: str
    sku: str
    units_sold: Units
    revenue: float | None


class StatusCounts(Model):
    pending: int
    shipped: int
    delivered: int
    unknown: int = Field(description="The source does not say.")
    cancelled: int = Field(description="Not part of `orderCount`.")


class Activity(Model):
    orders: int
    units: Units
    revenue: float | None


class TrendPoint(Activity):
    bucket_start: date


class TrendWindow(Activity):
    start: date | None
    end: date | None = Field(description="The last day, included.")


class Trend(Model):
    granularity: Grain
    points: list[TrendPoint]
    recent: TrendWindow
    previous: TrendWindow
    measured_on: MeasuredOn = Field(description="Before returns, where a week has yet to have its own.")
    revenue_change_percent: float | None
    units_change_percent: float | None


class SalesMetrics(Reply):
    filters: MetricsFilters
    order_count: int
    period: OrderDates
    gross_revenue: float | None
    discounts: float | None
    returns: float | None
    net_sales: float | None
    shipping: float | None
    tax: float | None = Field(description="Less `taxRefunded`.")
    tax_refunded: float | None
    adjustments: float | None
    total_sales: float | None
    gift_card_sales: float | None = Field(
        description="In no other figure: a card is a sale once it is spent."
    )
    average_order_value: float | None
    top_selling_products: list[BestSeller]
    order_fulfillment_breakdown: StatusCounts
    trend: Trend
