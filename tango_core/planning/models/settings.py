"""Arguments and answer of the planner's settings, promotions and closures."""

from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.replies import Dates, Day, Model, Query, Reply, Text, unless_none

MAX_EVENTS = 200


class _Days(Query):
    start: Day = Field(alias="from")
    end: Day = Field(alias="to", description="Not included.")


class NewPromotion(_Days):
    discount_percent: float | None = Field(None, gt=0, le=90)
    lift: float | None = Field(None, ge=1, le=100, description="Times usual sales. Default: estimated.")
    category: Text | None = None
    sku: Text | None = Field(None, description="Or style. Default: all.")


class NewClosure(_Days):
    supplier: Text


class PlanSettingsQuery(Query):
    holding_cost_percent: float | None = Field(None, ge=1, le=500, description="Of cost, a year.")
    assumed_margin_percent: float | None = Field(None, ge=1, le=99, description="Where no cost is known.")
    promotion: NewPromotion | None = None
    closure: NewClosure | None = None
    remove: Annotated[int | None, Field(ge=1, description="An event's number.")] = None


class PlanEvent(Model):
    number: int
    kind: Literal["promotion", "closure"]
    days: Dates
    about: str = Field(description="The supplier, or the products.")
    discount_percent: float | None = unless_none()
    lift: float | None = unless_none()


class PlanSettings(Reply):
    summary: str | None
    change_id: int | None
    holding_cost_percent: float
    assumed_margin_percent: float
    events: list[PlanEvent] = Field(description="The latest first.")
