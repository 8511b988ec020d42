"""Arguments and answers of the questions about what to stock."""

from datetime import date
from typing import Literal

from pydantic import Field

from tango_core.catalog.models import AlertQuery
from tango_core.domain.replies import CategoryFilter, Model, PagedReply


class RestockQuery(AlertQuery):
    pass


class Assumptions(Model):
    supplier_lead_time_days: int
    safety_stock_days: int
    sales_lookback_days: int
    fallback_flat_restock_quantity: int


class DemandWindow(Model):
    start: date
    end: date = Field(description="The last day, included.")
    orders_in_window: int
    total_orders: int


class Recommendation(Model):
    product_id: str
    product_name: str
    sku: str
    current_stock: int
    units_sold_in_window: int
    daily_velocity: float
    days_of_cover: float | None
    basis: Literal["demand_velocity", "fallback_flat_rate"]
    recommended_reorder_quantity: int


class Restock(PagedReply):
    filters: CategoryFilter
    threshold_used: int
    assumptions: Assumptions
    window: DemandWindow
    recommendations: list[Recommendation]
