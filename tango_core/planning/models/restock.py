"""Arguments and answer of `smart_restock_predictor`, in Project Tango's fields."""

from datetime import date
from typing import Literal

from pydantic import Field

from tango_core.catalog.models import MAX_THRESHOLD
from tango_core.domain.replies import Category, CategoryFilter, Model, PagedQuery, PagedReply, Units


class RestockQuery(PagedQuery):
    threshold: int | None = Field(
        None, ge=1, le=MAX_THRESHOLD, description="List stock at or below this. Default: all that is at risk."
    )
    category: Category = None


class Assumptions(Model):
    supplier_lead_time_days: int = Field(description="Where none is set.")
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
    current_stock: Units
    units_sold_in_window: Units
    daily_velocity: float = Field(description="As forecast.")
    days_of_cover: float | None
    basis: Literal["demand_velocity", "fallback_flat_rate"]
    recommended_reorder_quantity: Units
    reason: str


class Restock(PagedReply):
    filters: CategoryFilter
    threshold_used: int | None
    assumptions: Assumptions
    window: DemandWindow
    recommendations: list[Recommendation]
