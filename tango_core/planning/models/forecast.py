"""Arguments and answers of the forecast and its backtest."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tango_core.domain.quantities import Units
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
    unless_none,
)


def _as_share(level: float) -> float:
    share = round(level / 100, 6) if level > 1 else level
    if not 0.5 <= share <= 0.999:
        raise ValueError("must be from 0.5 to 0.999, such as 0.95 for 95%")
    return share


USUAL_SERVICE_LEVEL = 0.95
ServiceLevel = Annotated[
    float, AfterValidator(_as_share), Field(description="The chance to cover demand, 0.5 to 0.999.")
]
Basis = Literal["history", "new_product", "out_of_stock", "returning_season", "dead", "no_sales"]


class ForecastQuery(PagedQuery):
    sku: ProductName | None = None
    category: Category = None
    days: int = Field(30, ge=1, le=365)
    service_level: ServiceLevel = USUAL_SERVICE_LEVEL


class ForecastFilters(CategoryFilter):
    sku: str | None


class PastWeek(Model):
    start: date
    units: Units
    bulk_units: Units | None = unless_none("Of `units`, those set aside as one-off.")
    days_out_of_stock: int | None = unless_none("By stock counts.")
    days_out_of_stock_inferred: int | None = unless_none("From an unusual pause in sales.")


class ComingWeek(Model):
    start: date
    days: int
    expected_units: float


class ForecastDetail(Model):
    history: list[PastWeek]
    weeks: list[ComingWeek]
    method: list[str] = Field(description="How the forecast was reached, step by step.")


class ProductForecast(Model):
    product_id: str
    product_name: str
    sku: str
    expected_units: float = Field(description="The mean.")
    upper_units: float = Field(description="Demand stays at or under this, at the service level.")
    units_last30_days: Units
    basis: Basis
    detail: ForecastDetail | None = unless_none("Given when `sku` names one product.")


class DemandForecast(PagedReply):
    filters: ForecastFilters
    period: Dates
    days: int
    service_level: float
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
    policy: str
    fill_rate_percent: float | None
    average_stock_units: float
    order_lines: int


class Backtest(Reply):
    days: int
    service_level: float
    origins: list[date]
    cases: int = Field(description="At each origin, the goods that sold in the 90 days before it.")
    scores: list[Score]
    pinball_ratio: float | None = Field(description="Tango's loss over the rule's. Below 1 is better.")
    policies: list[PolicyResult]
