"""Arguments and answers of the forecast and its backtest."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tango_core.domain.replies import (
    Category,
    CategoryFilter,
    Dates,
    Model,
    PagedQuery,
    PagedReply,
    ProductName,
    Query,
    Reply,
    Text,
    Units,
    unless_none,
)


def _as_share(level: float) -> float:
    share = round(level / 100, 6) if level > 1 else level
    if not 0.5 <= share <= 0.999:
        raise ValueError("must be from 0.5 to 0.999, such as 0.95 for 95%")
    return share


USUAL_SERVICE_LEVEL = 0.95
BROKEN_RUN = "Sold out while others are in stock, if together they make a fifth of its demand."
ServiceLevel = Annotated[
    float, AfterValidator(_as_share), Field(description="The chance to cover demand, 0.5 to 0.999.")
]
Style = Annotated[Text | None, Field(description="A title: all sizes.")]
Basis = Literal[
    "history", "new_product", "like_another", "out_of_stock", "returning_season", "dead", "no_sales"
]


class ForecastQuery(PagedQuery):
    sku: ProductName | None = None
    style: Style = None
    category: Category = None
    days: int = Field(30, ge=1, le=365)
    service_level: ServiceLevel = USUAL_SERVICE_LEVEL


class ForecastFilters(CategoryFilter):
    sku: str | None
    style: str | None = unless_none()


class PastWeek(Model):
    start: date
    units: Units
    bulk_units: Units | None = unless_none("Of `units`, those set aside as one-off.")
    promotion_units: float | None = unless_none("Of `units`, those that a promotion added.")
    days_out_of_stock: int | None = unless_none("By stock counts.")
    days_out_of_stock_inferred: int | None = unless_none("From an unusual pause in sales.")


class ComingWeek(Model):
    start: date
    days: int
    expected_units: float
    low_units: float = Field(description="Nine weeks in ten sell from this to `highUnits`.")
    high_units: float


class ForecastDetail(Model):
    history: list[PastWeek]
    weeks: list[ComingWeek]
    method: list[str] = Field(description="How the forecast was reached, step by step.")
    stock: Units | None = Field(None, description="Null if unknown as the forecast starts, and for a style.")
    runs_out_on: date | None = Field(None, description="Null without `stock`, or if over a year away.")


class AtLocation(Model):
    location: str
    stock: Units
    expected_units: float | None = Field(description="Null if no order names a location.")


class ProductForecast(Model):
    product_id: str
    product_name: str
    sku: str
    expected_units: float = Field(description="The mean.")
    upper_units: float = Field(description="Demand stays at or under this, at the service level.")
    units_last30_days: Units
    basis: Basis
    style: str | None = unless_none()
    size: str | None = unless_none()
    locations: list[AtLocation] | None = unless_none("In a shop with several.")
    detail: ForecastDetail | None = unless_none("Given when `sku` names one product.")


class SizeForecast(Model):
    size: str
    expected_units: float
    share_percent: float | None = Field(description="Of the style's demand with every size in stock.")
    stock: Units | None


class StyleForecast(Model):
    style: str
    expected_units: float
    units_last30_days: Units
    sizes: list[SizeForecast]
    missing_sizes: list[str] = Field(description=BROKEN_RUN)
    detail: ForecastDetail | None = unless_none("Given when `style` names one.")


class DemandForecast(PagedReply):
    filters: ForecastFilters
    period: Dates
    days: int
    service_level: float
    styles: list[StyleForecast] | None = unless_none("Given with `style`.")
    forecasts: list[ProductForecast]


class BacktestQuery(Query):
    days: int = Field(21, ge=1, le=365)
    service_level: ServiceLevel = USUAL_SERVICE_LEVEL
    origins: int = Field(12, ge=1, le=100)


class Score(Model):
    method: str
    mean_absolute_error: float
    mean_squared_error: float
    bias_percent: float | None = Field(description="All forecasts over all sales, less 100%.")
    coverage_percent: float
    pinball_loss: float


class PolicyResult(Model):
    """Money is over the replayed days, and null without prices."""

    policy: str
    fill_rate_percent: float | None = Field(description="Of the units wanted.")
    sales_fill_percent: float | None = Field(description="Of their value.")
    average_stock_units: float
    average_stock_value: float | None = Field(description="At cost.")
    order_lines: int
    holding_cost: float | None
    lost_margin: float | None
    total_cost: float | None = Field(description="Those two together.")
    dead_stock: float | None = Field(description="At the end, the cost of the stock unsold for 90 days.")


class Curves(Model):
    """Each way of ordering at a range of settings, from least stock to most."""

    tango: list[PolicyResult]
    rule: list[PolicyResult]


class Saving(Model):
    fill_rate_percent: float
    tango_stock_value: float
    rule_stock_value: float
    less_stock_percent: float


class Backtest(Reply):
    days: int
    service_level: float
    origins: list[date]
    cases: int = Field(description="At each origin, the goods that sold in the 90 days before it.")
    scores: list[Score]
    pinball_ratio: float | None = Field(description="Tango's loss over the rule's. Below 1 is better.")
    replayed: Dates
    policies: list[PolicyResult] = Field(
        description="Tango's default first, and the rule's best setting last."
    )
    curves: Curves
    savings: list[Saving] = Field(description="At 80%, 90% and the highest fill rate, as far as both reach.")
