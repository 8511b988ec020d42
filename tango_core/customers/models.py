"""Arguments and answers of the customer report."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.replies import ANY_SPELLING, Model, Reply, Text, unless_none
from tango_core.sales.models.report import CoveredPeriod, NamedPeriodQuery

Section = Literal["overview", "cohorts", "value", "lapsed", "bought_together"]
MAX_LISTED = 50


class CustomerQuery(NamedPeriodQuery):
    section: Annotated[Section | None, ANY_SPELLING] = Field(
        None, description="Only this part. Default: all."
    )
    lapsed_days: int = Field(90, ge=1, le=3660, description="Without an order.")
    bought_with: Text | None = Field(None, description="Only pairs with this SKU, product id or whole name.")
    limit: int = Field(10, ge=1, le=MAX_LISTED, description="Rows of each list.")


class Segment(Model):
    customers: int | None = Field(description="Null for guests, who cannot be told apart.")
    orders: int
    net_sales: float | None


class Overview(Model):
    customers: int = Field(description="With a counted order in the period.")
    repeat_customers: int = Field(description="With two or more in the period.")
    repeat_rate_percent: float | None
    new: Segment = Field(description="Customers whose first order is in the period.")
    returning: Segment
    guests: Segment


class Cohort(Model):
    month: str = Field(description="Of their first order.")
    customers: int
    repeat_rate_percent: float | None = Field(description="Those who have ordered again.")
    net_sales: float | None = Field(description="Up to the period's end.")
    active_in_later_months: list[int] = Field(description="How many ordered 1, 2... 12 months later.")


class Cohorts(Model):
    count: int
    total_matches: int
    rows: list[Cohort]


class ValueRow(Model):
    key: str | None
    label: str
    customers: int
    month1: float | None = Field(
        description="Contribution before ads for each, a month after their first order."
    )
    month3: float | None = Field(description="Null while they are too new, or a product's cost is unknown.")
    month6: float | None
    month12: float | None
    acquisition_cost: float | None = Field(
        description="Ad spend for each new customer, in their first month."
    )
    payback_months: int | None = Field(description="Until contribution covers it. 0: the first order does.")


class Value(Model):
    by_cohort: list[ValueRow]
    by_first_product: list[ValueRow] = Field(
        description="The dearest in the first order. The commonest first."
    )
    by_first_discount_code: list[ValueRow]


class LapsedCustomer(Model):
    customer_id: str
    name: str
    email: str | None = unless_none()
    orders: int
    spend: float | None
    last_order_date: date
    days_since_last_order: int


class Lapsed(Model):
    days: int
    counted_to: date
    count: int
    total_matches: int
    rows: list[LapsedCustomer]


class PairedProduct(Model):
    product_id: str
    product_name: str
    orders: int


class Pair(Model):
    orders: int = Field(description="With both products.")
    products: list[PairedProduct]


class CustomerReport(Reply):
    period: CoveredPeriod
    overview: Overview | None
    cohorts: Cohorts | None
    value: Value | None
    lapsed: Lapsed | None
    bought_together: list[Pair] | None = Field(description="The commonest pairs of goods in one order.")
