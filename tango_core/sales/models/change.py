"""Why sales changed between two periods."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tango_core.domain.replies import ANY_SPELLING, Day, Model, Reply, Units, unless_none
from tango_core.sales.models.report import Basis, CoveredPeriod, MeasuredOn, SalesFilters, SalesQuery

MAX_DRIVERS = 25
Explainable = Literal["net_sales", "gross_profit", "contribution", "net_profit"]


class ChangeQuery(SalesQuery):
    compare: Annotated[Basis | None, ANY_SPELLING] = Field(None, description="Default: previous_period.")
    compare_from: Day | None = Field(
        None, description="With `compare_to`: any other period, instead of `compare`."
    )
    compare_to: Day | None = None
    measure: Annotated[
        Explainable, BeforeValidator(lambda name: "net_profit" if name == "profit" else name), ANY_SPELLING
    ] = "net_sales"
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
    profit: float | None = unless_none("The one that `measure` names.")


class Parts(Model):
    orders: float
    basket_size: float
    price: float
    discounts: float
    returns: float
    cost_of_goods: float | None = unless_none("This and the next are parts of a change in profit.")
    shipping: float | None = unless_none()
    shipping_cost: float | None = unless_none()
    fees: float | None = unless_none()
    ad_spend: float | None = unless_none()
    other_expenses: float | None = unless_none()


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
    unranked: float = Field(
        description="Postage and fees; orders without a country; guests; costs of no order."
    )


class SalesChange(Reply):
    filters: SalesFilters
    measure: Explainable
    current: Side
    previous: Side
    measured_on: MeasuredOn = Field(description="Before returns, where a period has yet to have its own.")
    change: float = Field(description="In `measure`. `parts` add up to it, as does each kind of driver.")
    change_percent: float | None
    parts: Parts
    known_in_one_period: list[str] | None = unless_none("Costs in `parts` that are no real change.")
    price_parts: PriceParts
    fees_in_mix: float = Field(
        description="The part of `productMix` that is postage, fees and tips per order."
    )
    products: Drivers
    countries: Drivers
    customers: Drivers
