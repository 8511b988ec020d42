"""Arguments and answers of the questions about an order's payment and delivery."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tango_core.domain.replies import Model, PagedQuery, PagedReply, Query, Reply, Text, unless_none
from tango_core.orders.models import FoundOrder

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
PaymentState = Literal["captured", "authorized", "pending", "failed", "refunded", "unknown"]
Cause = Literal[
    "payment_failed",
    "shipped_not_captured",
    "stuck_in_picking",
    "stuck_in_packing",
    "stuck_in_carrier_handoff",
    "not_shipped",
]
MAX_NOTE_LENGTH = 500


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


OrderId = Annotated[Text, BeforeValidator(_as_text), Field(description="An id or number, such as #1042.")]
Hours = Annotated[float, Field(gt=0, le=24 * 365)]


class Thresholds(Model):
    picking_hours: float = 8
    packing_hours: float = 4
    carrier_handoff_hours: float = 48
    unshipped_hours: float = Field(72, description="Where the source knows no stage.")
    working_days: list[Weekday] | None = Field(
        None, description="Only their hours count. Null for every day."
    )
    max_age_days: int = Field(180, description="Older orders raise no alarm.")


class NewThresholds(Query):
    picking_hours: Hours | None = None
    packing_hours: Hours | None = None
    carrier_handoff_hours: Hours | None = None
    unshipped_hours: Hours | None = None
    working_days: list[Weekday] | None = Field(None, min_length=1)
    max_age_days: int | None = Field(None, ge=1, le=36_500)


class ShopThresholds(Reply):
    thresholds: Thresholds


class OneOrder(Query):
    order_id: OrderId


class NewEscalation(OneOrder):
    reason: str | None = Field(None, max_length=MAX_NOTE_LENGTH, description="For whoever takes it up.")


class Resolution(OneOrder):
    note: str = Field(max_length=MAX_NOTE_LENGTH)


class FlaggedQuery(PagedQuery):
    include_old: bool = Field(False, description="Also orders past `maxAgeDays`.")


class Escalation(Model):
    id: str
    order_id: str
    status: Literal["open", "resolved"]
    cause: str
    reason: str | None
    created_at: str
    created_by: str
    resolved_at: str | None = unless_none()
    resolution: str | None = unless_none()


class Flag(Model):
    cause: Cause
    hours_overdue: float = Field(description="Past the threshold. For a payment fault, since it arose.")
    money_at_risk: float | None = Field(
        description="The total less refunds; if partly shipped, what was paid for the rest; once shipped, "
        "what is unpaid. Null if not known."
    )
    at_risk_is_ceiling: bool | None = unless_none("The source does not say what is left, so it may be less.")
    next_step: str


class OrderReply(Reply):
    order_id: str
    flag: Flag | None = Field(description="Null if nothing is known to be wrong.")
    diagnosis: str
    escalation: Escalation | None = Field(description="The open one.")


class Event(Model):
    at: str | None = Field(description="Null where the source gives no time.")
    event: str
    detail: str | None = unless_none()


class OrderStory(OrderReply):
    order: FoundOrder
    timeline: list[Event]
    thresholds: Thresholds


class PaymentStatus(OrderReply):
    status: PaymentState
    source_status: str | None = Field(description="As the platform words it.")
    method: str | None
    order_currency: str
    total_amount: float | None
    captured_amount: float | None = Field(description="Before refunds.")
    refunded_amount: float
    outstanding_amount: float | None
    paid_at: str | None


class FulfillmentStatus(OrderReply):
    stage: str = Field(description="`unshipped` where the source says no more than that.")
    since: str | None
    hours_in_stage: float | None
    threshold_hours: float | None
    stuck: bool = Field(description="Past the stage's threshold.")
    carrier: str | None
    tracking: str | None
    error_reason: str | None
    thresholds: Thresholds


class FlaggedOrder(Flag):
    order_id: str
    customer_name: str
    placed_at: str
    stage: str
    hours_in_stage: float | None
    error_reason: str | None = unless_none()
    order_currency: str | None = unless_none("Given where it is not the shop's.")
    escalated: bool
    escalation_id: str | None = unless_none()


class FlaggedOrders(PagedReply):
    thresholds: Thresholds
    can_tell: bool = Field(description="False where the data does not say which orders have shipped.")
    money_at_risk: float | None = Field(description="Of all flagged orders in the shop's currency.")
    at_risk_is_ceiling: bool | None = unless_none("It is one for some of them.")
    orders: list[FlaggedOrder] = Field(description="Those not yet escalated first, by money at risk.")


class Escalated(Reply):
    created: bool = Field(description="False if the order already had this open escalation.")
    change_id: int | None
    escalation: Escalation


class Resolved(Reply):
    change_id: int
    escalation: Escalation


class Escalations(Reply):
    escalations: list[Escalation]
