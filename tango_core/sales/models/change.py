"""Why sales changed between two periods."""

from typing import Annotated

from pydantic import Field

from tango_core.domain.quantities import Units
from tango_core.domain.replies import ANY_SPELLING, Day, Model, Reply
from tango_core.sales.models.report import Basis, CoveredPeriod, MeasuredOn, SalesFilters, SalesQuery

MAX_DRIVERS = 25


class ChangeQuery(SalesQuery):
    compare: Annotated[Basis | None, ANY_SPELLING] = Field(None, description="Default: previous_period.")
    compare_from: Day | None = Field(
        None, description="With `compare_to`: any other period, instead of `compare`."
    )
    compare_to: Day | None = None
    limit: int = Field(5, ge=1, le=MAX_DRIVERS, description="Drivers to name of each kind.")


class Side(Model):
    period: CoveredPeriod
    orders: int
    units_sold: Units = Field(description="Of goods, before returns.")
    basket_size: float | None = Field(description="Units sold per order.")
    average_price: float | None = Field(description="Of goods.")
    gross_sales: float
    fees: float = Field(description="The part of gross sales that is postage, fees and tips.")
    discounts: float
    returns: float
    net_sales: float


class Parts(Model):
    orders: float
    basket_size: float
    price: float
    discounts: float
    returns: float


class PriceParts(Model):
    same_products: float = Field(description="The same products selling for more or less.")
    product_mix: float = Field(description="Dearer or cheaper products being bought.")


class Driver(Model):
    key: str
    label: str
    net_sales: float
    previous_net_sales: float
    change: float


class Drivers(Model):
    top: list[Driver]
    others: float
    unranked: float = Field(description="Postage and fees; orders without a country; guests.")


class SalesChange(Reply):
    filters: SalesFilters
    current: Side
    previous: Side
    measured_on: MeasuredOn = Field(description="Before returns, where a period has yet to have its own.")
    change: float = Field(description="In `measuredOn`. `parts` add up to it, as does each kind of driver.")
    change_percent: float | None
    parts: Parts
    price_parts: PriceParts
    fees_in_mix: float = Field(
        description="The part of `productMix` that is postage, fees and tips per order."
    )
    products: Drivers
    countries: Drivers
    customers: Drivers
