"""Decides whether an order is stuck. Every tool, and the check before an escalation, asks this."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import func, select

from tango_core.domain.money import to_major
from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.records import COUNTED_STATUSES, SIMULATED
from tango_core.domain.replies import Header
from tango_core.fulfillment.clock import hours_between
from tango_core.fulfillment.facts import SENT, OrderFacts, Stage
from tango_core.fulfillment.models import Cause, Flag
from tango_core.fulfillment.risk import risk_of
from tango_core.fulfillment.thresholds import thresholds_of
from tango_core.sales.query import Selection, totals_of, with_status
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders

# An order whose payment failed is no sale, but somebody must still see to it.
CHECKED_STATUSES = (*COUNTED_STATUSES, "not_paid")
# Cash on delivery reaches the merchant well after the parcel leaves.
_CASH_ON_DELIVERY_HOURS = 14 * 24
# With this many orders overdue, and this many for each that shipped, nobody marks them shipped.
_MANY_OVERDUE, _OVERDUE_PER_SHIPPED = 20, 9
_NEXT_STEPS: dict[Cause, str] = {
    "payment_failed": "Ask the customer to pay again, or cancel the order. Do not ship it.",
    "shipped_not_captured": "Capture the payment or collect it from the customer, then mark it paid.",
    "stuck_in_picking": "Ask the warehouse to find the items, or offer a substitute or a refund.",
    "stuck_in_packing": "Ask the packing station what is missing.",
    "stuck_in_carrier_handoff": "Ask the carrier for a scan, or book a new collection.",
    "not_shipped": "Ship it and tell the customer or, if it has gone, mark it shipped on your platform.",
}
_CHECK_THE_REST = "See what is left to ship. Send it, or close the order on your platform."
_STAGE_CAUSES: dict[str, Cause] = {
    "picking": "stuck_in_picking",
    "packing": "stuck_in_packing",
    "carrier_handoff": "stuck_in_carrier_handoff",
}


class Verdict(NamedTuple):
    stage: Stage
    hours: float | None
    # None where no threshold applies.
    allowed: float | None
    flag: Flag | None
    diagnosis: str


class Judge:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.thresholds = thresholds_of(snapshot)
        self.as_of = snapshot.as_of
        if snapshot.extent.simulated:
            # A simulated order brings no news of the others, so it does not age them.
            newest = select(func.max(orders.c.updated_at)).where(orders.c.platform != SIMULATED)
            self.as_of = snapshot.connection.scalar(newest) or self.as_of
        self._now = datetime.fromisoformat(self.as_of) if self.as_of else datetime.now()
        self.recent = Period.ending_on(self._now.date(), self.thresholds.max_age_days + 1)

    def header(self, *notes: Iterable[str]) -> Header:
        header = self.snapshot.header(*notes)
        header["as_of"] = self.as_of
        return header

    def count(self, period: Period, *statuses: str) -> int:
        chosen = with_status(Selection(period).only(is_simulated=[0]), *statuses)
        return int(totals_of(self.snapshot, chosen, ["orders"])["orders"])

    def has_unpaid(self, period: Period, *statuses: str) -> bool:
        chosen = with_status(Selection(period), *statuses)
        return bool(totals_of(self.snapshot, chosen, ["unpaid_sales"])["unpaid_sales"])

    @cached_property
    def marks_shipped(self) -> bool:
        due = self._now.date() - int(self.thresholds.unshipped_hours // 24) * ONE_DAY
        overdue = self.count(Period(self.recent.start, max(due, self.recent.start)), "pending")
        return overdue < _MANY_OVERDUE or overdue < _OVERDUE_PER_SHIPPED * self.count(self.recent, *SENT)

    def is_old(self, order: OrderFacts) -> bool:
        return bool(order.row.day < day_number(self.recent.start))

    def verdict(self, order: OrderFacts) -> Verdict:
        stage = order.stage
        if excuse := _closed(order):
            return Verdict(stage, self._hours(stage.since), None, None, excuse)
        if stage.name in SENT:
            return self._sent(order, stage)
        if order.payment == "failed":
            hours = self._hours(max([order.row.placed_at, *(each.at for each in order.payments)])) or 0
            marked = order.stated_payment.replace("_", " ") or "failed"
            said = f"Its payment is marked {marked}, and it has not been cancelled."
            return Verdict(stage, self._hours(stage.since), None, _flag(order, "payment_failed", hours), said)
        if stage.name == "partly_shipped" and order.payment == "pending" and not order.pays_on_delivery:
            return self._sent(order, stage)
        if excuse := self._not_due(order, stage):
            return Verdict(stage, self._hours(stage.since), None, None, excuse)
        return self._waiting(order, stage)

    def _sent(self, order: OrderFacts, stage: Stage) -> Verdict:
        hours, gone = self._hours(stage.since), f"It has been {stage.name.replace('_', ' ')}"
        if order.payment in ("captured", "unknown") or (order.row.priced and order.row.total <= 0):
            return Verdict(stage, hours, None, None, f"{gone}.")
        unpaid = self._hours(stage.since or order.row.placed_at) or 0
        if order.payment == "pending" and order.pays_on_delivery:
            if unpaid <= _CASH_ON_DELIVERY_HOURS:
                return Verdict(stage, hours, None, None, f"{gone}, to be paid on delivery.")
            unpaid -= _CASH_ON_DELIVERY_HOURS
        said = f"{gone}, but its payment is marked {order.stated_payment.replace('_', ' ')}."
        return Verdict(stage, hours, None, _flag(order, "shipped_not_captured", unpaid), said)

    def _not_due(self, order: OrderFacts, stage: Stage) -> str | None:
        if stage.name == "unknown":
            return "The source does not say whether it has shipped, so Tango cannot tell if it is stuck."
        if not order.goods:
            return "It has nothing to ship."
        if not order.left_to_ship and stage.name not in _STAGE_CAUSES:
            return "Nothing is left to ship: each line has gone or was refunded."
        if stage.name == "scheduled":
            return "It is scheduled to ship later."
        if stage.name in _STAGE_CAUSES:
            return None
        if not self.marks_shipped:
            return "This shop seldom or never marks orders shipped, so Tango cannot tell if it is stuck."
        if order.payment == "pending" and not order.pays_on_delivery:
            return "It is waiting for the customer's payment, so it is not due to ship."
        return None

    def _waiting(self, order: OrderFacts, stage: Stage) -> Verdict:
        limits, words = self.thresholds, stage.name.replace("_", " ")
        is_staged = stage.name in _STAGE_CAUSES
        allowed: float = getattr(limits, f"{stage.name}_hours") if is_staged else limits.unshipped_hours
        exact = hours_between(datetime.fromisoformat(stage.since), self._now, limits.working_days)
        hours, is_late = round(exact, 1), exact > allowed
        said = (
            f"It has been {f'in {words}' if is_staged else words} for {hours:,g} hours"
            f"{' of working days' if limits.working_days else ''}, "
            f"{'past' if is_late else 'within'} the {allowed:,g} allowed."
        )
        if stage.error:
            said += f" The source reports: {stage.error.rstrip('.')}."
        if is_late and order.has_unexplained_refund:
            said += " Part of it was refunded, which may be all that was left to ship."
        cause = _STAGE_CAUSES.get(stage.name, "not_shipped")
        flag = _flag(order, cause, exact - allowed) if is_late else None
        if flag and flag.at_risk_is_ceiling:
            said += " The source does not say just what is left, so the money at risk is a ceiling."
        return Verdict(stage, hours, allowed, flag, said)

    def _hours(self, since: str) -> float | None:
        return round(hours_between(datetime.fromisoformat(since), self._now), 1) if since else None


def _closed(order: OrderFacts) -> str | None:
    if order.row.status == "cancelled":
        return "It was cancelled."
    if order.row.status == "duplicate":
        return "It is a second record of a sale that another order counts."
    if order.row.status not in CHECKED_STATUSES:
        return f"It is marked {order.row.status.replace('_', ' ')}, and is not a sale."
    if order.row.platform == SIMULATED:
        return "It is simulated, so nothing is paid or shipped."
    return "It was refunded." if order.payment == "refunded" else None


def _flag(order: OrderFacts, cause: Cause, hours_overdue: float) -> Flag:
    at_risk, is_ceiling = risk_of(order, cause)
    is_part = cause == "not_shipped" and (order.refunded or order.is_partly_shipped)
    return Flag(
        cause=cause,
        hours_overdue=round(hours_overdue, 1),
        money_at_risk=None if at_risk is None else to_major(at_risk, order.row.currency),
        at_risk_is_ceiling=is_ceiling or None,
        next_step=_CHECK_THE_REST if is_part else _NEXT_STEPS[cause],
    )
