"""Arguments and answer of the buy list."""

from datetime import date

from pydantic import Field

from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.quantities import Units
from tango_core.domain.replies import (
    Category,
    CategoryFilter,
    Model,
    PagedQuery,
    PagedReply,
    Query,
    Text,
    unless_none,
)
from tango_core.planning.models.forecast import USUAL_SERVICE_LEVEL, ServiceLevel

USUAL_COVER_DAYS = 7
# As a supplier's name, it stands for the products that have none.
NO_SUPPLIER = "No supplier"


class Policy(Query):
    budget: float | None = Field(None, ge=0, lt=MAX_AMOUNT, description="Most to spend.")
    cover_days: int = Field(
        USUAL_COVER_DAYS, ge=1, le=365, description="Days until you next order. Added to the lead time."
    )
    service_level: ServiceLevel = USUAL_SERVICE_LEVEL


class PlanQuery(PagedQuery, Policy):
    supplier: Text | None = None
    category: Category = None


class PlanFilters(CategoryFilter):
    supplier: str | None


class PlanLine(Model):
    product_id: str
    product_name: str
    sku: str
    supplier: str | None
    stock: Units
    sold_since_count: Units | None = unless_none("Already taken off `stock`.")
    on_order: Units
    expected_units: float = Field(description="Demand over the lead time and `coverDays`.")
    runs_out_on: date | None = Field(description="At the expected demand. Null if over a year away.")
    order_by: date | None
    lead_time_days: int
    lead_time_assumed: bool
    quantity: Units = Field(
        description="0 where the line only warns of a late delivery, or is over the budget."
    )
    quantity_without_budget: Units | None = unless_none()
    unit_cost: float | None
    cost: float | None
    sales_at_risk: float | None = Field(
        description="Expected to be lost in those days if nothing is ordered."
    )
    reason: str


class PlanTotals(Model):
    products_to_order: int
    units: Units
    cost: float | None = Field(description="Of the lines that have a cost.")
    sales_at_risk: float | None
    order_by: date | None


class SupplierTotals(PlanTotals):
    supplier: str | None


class Plan(PagedReply):
    filters: PlanFilters
    budget: float | None
    cover_days: int
    service_level: float
    stock_as_of: str | None
    totals: PlanTotals
    suppliers: list[SupplierTotals] = Field(
        description="Most sales at risk first. `lines` follow this order."
    )
    lines: list[PlanLine]
