"""The briefing's answer."""

from datetime import date
from typing import Literal

from pydantic import Field

from tango_core.domain.money import money_text
from tango_core.domain.replies import Model, Reply, unless_none

Verdict = Literal["as_expected", "above", "below"]
# Departures from the shop's usual course, as against work that waits.
Alarm = Literal["sales", "stopped", "product_sales", "returns", "margin", "price"]


class Outcome(Model):
    first_day: date
    last_day: date
    orders: int
    sales: float | None = Field(description="Gross sales less discounts: before returns, which come later.")
    expected: float | None = Field(description="This and its usual range are in `judgedOn`.")
    low: float | None
    high: float | None
    verdict: Verdict | None = Field(description="Null where the history is too short to tell.")


class Stretch(Outcome):
    title: str
    summary: str


class Item(Model):
    kind: Literal["stale_data", "order", "stuck_orders", Alarm]
    title: str
    detail: str
    money_at_stake: float | None = Field(description="In sales, but in margin for `margin`. Null if unknown.")
    next_step: str
    how: str = Field(description="The call or command for that step.")
    product_id: str | None = unless_none()
    product_family: str | None = unless_none()
    channel: str | None = unless_none()

    def heading(self, currency: str) -> str:
        stake = self.money_at_stake
        return f"{self.title} ({money_text(stake, currency)} at stake)" if stake else self.title


class Briefing(Reply):
    headline: str
    is_quiet: bool = Field(description="Nothing that could be checked needs attention. See `notes`.")
    judged_on: Literal["sales", "orders"] = Field(description="Orders, where some have no prices.")
    day: Stretch | None = Field(description="Yesterday, or the last whole day of older data.")
    week: Stretch | None = Field(description="The seven days that end with it.")
    items: list[Item] = Field(description="Most money at stake first.")
    days: list[Outcome] = Field(description="The latest days, for a chart.")
