"""Arguments and answer for pricing a buy list whose quantities the merchant has changed."""

from pydantic import Field

from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.replies import Model, Query, Reply, Text, Units, unless_none
from tango_core.planning.models.purchases import MAX_LINES, WantedLine


class DraftOrder(Query):
    supplier: Text | None = Field(None, description="Default: none.")
    rows: list[list[WantedLine]] = Field(max_length=MAX_LINES, description="Such as a style's sizes each.")


class PricingQuery(Query):
    orders: list[DraftOrder] = Field(max_length=MAX_LINES)
    budget: float | None = Field(None, ge=0, lt=MAX_AMOUNT)
    review: bool = Field(False, description="Also say what to check before ordering, in `notes`.")


class Priced(Model):
    products_to_order: int
    units: Units
    cost: float | None = Field(description="Of the lines that have a cost.")
    lines_without_cost: int


class PricedOrder(Priced):
    row_costs: list[float | None]
    repeats: str | None = unless_none("The purchase order that this one would only repeat.")


class Pricing(Reply):
    totals: Priced
    left_in_budget: float | None = Field(description="Below zero when over it. Null if no cost is known.")
    orders: list[PricedOrder]
