"""Arguments and answer of the buy list."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.replies import (
    ANY_SPELLING,
    Category,
    CategoryFilter,
    Model,
    PagedQuery,
    PagedReply,
    Query,
    Text,
    Units,
    unless_none,
)
from tango_core.planning.models.forecast import AtLocation, ServiceLevel

USUAL_COVER_DAYS = 7
# As a supplier's name, it stands for the products that have none.
NO_SUPPLIER = "No supplier"
PlanList = Literal["lines", "styles", "transfers", "cash", "overstock"]


class Policy(Query):
    budget: float | None = Field(None, ge=0, lt=MAX_AMOUNT, description="Most to spend.")
    cover_days: int = Field(USUAL_COVER_DAYS, ge=1, le=365, description="Days until you next order.")
    service_level: ServiceLevel | None = Field(None, description="0.5 to 0.999. Default: what earns most.")


class PlanQuery(PagedQuery, Policy):
    supplier: Text | None = None
    category: Category = None
    show: Annotated[PlanList, ANY_SPELLING] = Field("lines", description="The list to page through.")


class PlanFilters(CategoryFilter):
    supplier: str | None


class PlanLine(Model):
    product_id: str
    product_name: str
    sku: str
    supplier: str | None
    style: str | None = unless_none()
    size: str | None = unless_none()
    stock: Units
    sold_since_count: Units | None = unless_none("Already taken off `stock`.")
    on_order: Units
    expected_units: float = Field(description="Demand over the lead time and `coverDays`.")
    runs_out_on: date | None = Field(description="At the expected demand. Null if over a year away.")
    order_by: date | None = Field(description="Null on data that is out of date.")
    lead_time_days: int
    lead_time_assumed: bool
    quantity: Units = Field(description="0 where the line only warns. Its `reason` says of what.")
    quantity_without_budget: Units | None = unless_none()
    unit_cost: float | None
    cost: float | None
    sales_at_risk: float | None = Field(
        description="Expected to be lost in those days if nothing is ordered."
    )
    locations: list[AtLocation] | None = unless_none("In a shop with several.")
    reason: str


class PlanTotals(Model):
    products_to_order: int
    units: Units
    cost: float | None = Field(description="Of the lines that have a cost.")
    sales_at_risk: float | None
    order_by: date | None


class SupplierTotals(PlanTotals):
    supplier: str | None
    min_order_value: float | None = unless_none()
    free_freight_from: float | None = unless_none()
    terms: str | None = unless_none("What its terms did to this order.")


class SizeToBuy(Model):
    size: str
    product_id: str
    stock: Units
    quantity: Units
    unit_cost: float | None = unless_none()


class StyleLine(PlanTotals):
    """The lines of one style from one supplier. A product that has no sizes is a row of its own."""

    style: str
    sku: str | None = unless_none("Of a product that has no sizes.")
    supplier: str | None
    stock: Units
    on_order: Units
    runs_out_on: date | None = Field(description="Of its first size to do so.")
    sizes: list[SizeToBuy] = Field(description="Every size on sale, in order.")
    reason: str


class Transfer(Model):
    product_id: str
    product_name: str
    sku: str
    from_location: str
    to_location: str
    quantity: Units
    reason: str


class SupplierCost(Model):
    supplier: str | None
    units: Units
    cost: float | None


class CashMonth(Model):
    month: str
    units: Units
    cost: float | None = Field(description="Of the products that have a cost.")
    units_without_cost: Units | None = unless_none()
    suppliers: list[SupplierCost] | None = unless_none("Given with `show` cash.")


class Overstock(Model):
    product_id: str
    product_name: str
    sku: str
    stock: Units
    excess_units: Units = Field(description="Beyond the expected demand of the lead time and six months.")
    tied_up: float | None = Field(description="Their cost.")
    value_at_retail: float | None
    weeks_to_clear: int | None = Field(
        description="All its stock. Null if it does not sell, or past ten years."
    )


class OverstockTotals(Model):
    products: int
    excess_units: Units
    tied_up: float | None = Field(description="Of those that have a cost.")
    value_at_retail: float | None


class Plan(PagedReply):
    """The paging is of the list that `show` names. With `lines`, the first styles and transfers come too."""

    filters: PlanFilters
    budget: float | None
    cover_days: int
    service_level: float | None = Field(description="Null where quantities are decided by money.")
    holding_cost_percent: float
    out_of_date: bool = Field(description="The orders end too long ago to buy from this plan.")
    stock_as_of: str | None
    totals: PlanTotals
    suppliers: list[SupplierTotals] = Field(
        description="Most sales at risk first. `lines` follow this order."
    )
    locations: list[AtLocation] | None = unless_none("Of the products that are counted by location.")
    transfers: list[Transfer] | None = unless_none("To make before buying.")
    styles: list[StyleLine] | None = unless_none("Left out beside `lines` that have no sizes.")
    lines: list[PlanLine]
    cash: list[CashMonth] = Field(description="The purchases of six months, by the month of ordering.")
    overstock_totals: OverstockTotals
    overstock: list[Overstock] | None = unless_none("Given with `show` overstock.")
