"""The checklist's answer."""

from typing import Literal

from pydantic import Field

from tango_core.domain.cost_rules import RuleCategory
from tango_core.domain.replies import Dates, Model, Reply

ProductFact = Literal["cost", "stock", "lead_time"]
Fact = Literal["cost", "stock", "lead_time", "fees", "shipping", "ads", "other"]


class Lacking(Model):
    product_id: str
    name: str
    size: str
    price: float | None


class Missing(Model):
    """What one edit supplies: a rule, suppliers' terms, or a figure for each of some products."""

    fact: Fact
    name: str = Field(description="The style, product or supplier, or the cost.")
    sales: float | None = Field(description="The period's net sales that it concerns. Null without prices.")
    consequence: str = Field(description="What Tango's answers lack meanwhile.")
    product_count: int | None = None
    rule: RuleCategory | None = None
    days: list[Dates] = Field([], description="Where other days have a bill or a rule, those that lack one.")
    suppliers: list[str] = Field([], description="As many as one change can take.")
    products: list[Lacking] = Field([], description="As many as one change can take.")


class Progress(Model):
    fact: Fact
    known_percent: float | None = Field(
        description="Of the sales that need it. Null where none does, or they have no prices."
    )
    is_complete: bool


class Checklist(Reply):
    period: Dates
    complete: bool = Field(description="False also for a shop without sales, of which nothing can be told.")
    progress: list[Progress]
    costs_are_estimated: bool = Field(description="A rule stands in for every cost that products lack.")
    missing: list[Missing] = Field(description="The largest first.")
