"""The sales report, and the periods and filters that other reports share with it."""

from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.calendar import PeriodName
from tango_core.domain.quantities import Units
from tango_core.domain.records import ProductKind
from tango_core.domain.replies import (
    ANY_SPELLING,
    Category,
    Dates,
    Echo,
    Model,
    PagedQuery,
    PagedReply,
    PeriodQuery,
    Text,
    unless_none,
)

Coverage = Literal["full", "partial", "none"]
Basis = Literal["previous_period", "previous_year"]
MeasuredOn = Literal["net_sales", "sales_before_returns"]
GroupBy = Literal[
    "day",
    "week",
    "month",
    "year",
    "product",
    "product_family",
    "category",
    "vendor",
    "country",
    "channel",
    "discount_code",
    "customer",
]
SortBy = Literal[
    "net_sales",
    "gross_sales",
    "total_sales",
    "units",
    "orders",
    "discounts",
    "returns",
    "average_order_value",
    "margin",
    "change",
    "date",
]


class NamedPeriodQuery(PeriodQuery):
    period: Annotated[PeriodName | None, ANY_SPELLING] = Field(
        None, description="Instead of `from` and `to`."
    )


class SalesQuery(NamedPeriodQuery):
    product: Text | None = Field(None, description="A SKU, product id or whole name.")
    product_family: Text | None = Field(None, description="A product's title: all its variants.")
    category: Category = None
    vendor: Text | None = None
    country: Text | None = Field(None, description="The order's country, by name or code.")
    channel: Text | None = None
    discount_code: Text | None = None
    customer: Text | None = Field(None, description="A customer's id, email or whole name.")


class SalesReportQuery(PagedQuery, SalesQuery):
    group_by: Annotated[GroupBy | None, ANY_SPELLING] = None
    compare: Annotated[Basis | None, ANY_SPELLING] = None
    sort_by: Annotated[SortBy | None, ANY_SPELLING] = Field(
        None, description="Default: date for time groups, else net_sales. `change` needs `compare`."
    )
    order: Annotated[Literal["asc", "desc"] | None, ANY_SPELLING] = Field(
        None, description="Default: highest first, or earliest date first."
    )


class SalesFilters(Echo):
    product: str | None
    product_family: str | None
    category: str | None
    vendor: str | None
    country: str | None
    channel: str | None
    discount_code: str | None
    customer: str | None


class CoveredPeriod(Dates):
    coverage: Coverage = Field(description="How much of it the data covers.")


class Figures(Model):
    """Amounts are null where no order has prices."""

    orders: int
    units: Units = Field(description="Of goods, sold less returned.")
    gross_sales: float | None
    discounts: float | None
    returns: float | None
    net_sales: float | None
    shipping: float | None
    tax: float | None
    adjustments: float | None
    total_sales: float | None
    gift_card_sales: float | None = Field(
        description="In no other figure: a card is a sale once it is spent."
    )
    unpaid_sales: float | None
    average_order_value: float | None
    cost_of_goods: float | None = unless_none("Units times today's cost, for products that have one.")
    margin: float | None = unless_none("Net sales of those products less `costOfGoods`.")
    margin_percent: float | None = unless_none()
    cost_coverage_percent: float | None = unless_none("Units sold that have a cost. Left out at 100.")


class Earlier(Model):
    orders: int
    units: Units
    net_sales: float | None


class Group(Model):
    key: str | None = Field(description="Null for what belongs to no group, such as guests.")
    label: str
    sku: str | None = unless_none()
    kind: ProductKind | None = unless_none("Left out for goods.")
    email: str | None = unless_none()
    partial: bool | None = unless_none("The period or the data covers only part of this row's days.")


class SalesRow(Figures, Group):
    quantity: Units | None = unless_none("Of a product that is not goods, and so has no `units`.")
    previous: Earlier | None = unless_none()
    compared_with: Dates | None = unless_none()
    change: float | None = unless_none("In net sales, unless `measuredOn` is given.")
    change_percent: float | None = unless_none()
    measured_on: MeasuredOn | None = unless_none()


class Changes(Model):
    orders: float | None
    units: float | None
    gross_sales: float | None
    net_sales: float | None
    total_sales: float | None
    average_order_value: float | None
    margin: float | None = unless_none()


class Comparison(Model):
    basis: Basis
    period: CoveredPeriod
    totals: Figures
    measured_on: MeasuredOn = Field(description="Before returns, where a period has yet to have its own.")
    change: float | None = Field(description="In `measuredOn`. Null where the data misses part of a period.")
    change_percent: Changes


class SalesReport(PagedReply):
    period: CoveredPeriod
    filters: SalesFilters
    group_by: GroupBy | None
    sort_by: SortBy | None
    totals: Figures
    comparison: Comparison | None
    rows: list[SalesRow]
