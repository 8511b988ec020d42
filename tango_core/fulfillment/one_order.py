"""One order: its story, its payment and its progress. Each answer carries the same diagnosis."""

from collections.abc import Iterator
from typing import Any

from tango_core.domain.advice import to_callers
from tango_core.domain.money import money_text, to_major
from tango_core.domain.pages import ROW_BUDGET, size_of
from tango_core.domain.text import counted
from tango_core.fulfillment.escalations import open_escalations, shown
from tango_core.fulfillment.facts import OrderFacts
from tango_core.fulfillment.models import Event, FulfillmentStatus, OneOrder, OrderStory, PaymentStatus
from tango_core.fulfillment.order_lookup import order_named
from tango_core.fulfillment.stuck_rules import Judge
from tango_core.orders.details import found_order
from tango_core.orders.lines import paid_back
from tango_core.store.escalations import read_escalations
from tango_core.store.snapshot import Snapshot

_TIMELINE_BUDGET = 8_000
# For the escalation, the diagnosis and the order's own fields.
_REST_BUDGET = 4_000


class _Case:
    def __init__(self, snapshot: Snapshot, query: OneOrder) -> None:
        self.judge = Judge(snapshot)
        self.order = order_named(snapshot, query.order_id)
        self.verdict = self.judge.verdict(self.order)

    def shared_fields(self, *notes: str) -> dict[str, Any]:
        order, judge = self.order, self.judge
        if self.verdict.flag and judge.is_old(order):
            days = judge.thresholds.max_age_days
            notes = (*notes, f"It is over {days} days old, so it may just never have been closed.")
        if order.row.currency != judge.snapshot.currency:
            notes = (*notes, f"This order's amounts are in {order.row.currency}.")
        return {
            **judge.header(notes),
            "order_id": order.number,
            "flag": self.verdict.flag,
            "diagnosis": self.verdict.diagnosis,
            "escalation": open_escalations(judge.snapshot, order.name).get(order.name),
        }


def order_story(snapshot: Snapshot, query: OneOrder) -> OrderStory:
    case, notes = _Case(snapshot, query), []
    events = sorted(_events(snapshot, case.order), key=lambda event: (event.at is None, event.at or ""))
    timeline = snapshot.fitting(events[::-1], _TIMELINE_BUDGET)[::-1]
    if len(timeline) < len(events):
        notes.append(f"The timeline has the latest {len(timeline)} of {len(events):,} events.")
    order = found_order(
        snapshot, case.order.row.id, 0, ROW_BUDGET - _REST_BUDGET - sum(map(size_of, timeline))
    )
    if len(order.lines) < order.line_count:
        rest = to_callers(f" `find_orders` with `line_offset` {len(order.lines)} gives the next ones.")
        notes.append(f"It has {counted(order.line_count, 'line')}.{rest}")
    return OrderStory(
        **case.shared_fields(*notes), order=order, timeline=timeline, thresholds=case.judge.thresholds
    )


def payment_status(snapshot: Snapshot, query: OneOrder) -> PaymentStatus:
    case = _Case(snapshot, query)
    order, currency = case.order, case.order.row.currency
    total = order.row.total if order.row.priced else None
    captured = order.captured
    owed = None if total is None or captured is None else max(total - captured, 0)
    notes = ["The source does not say how much has been paid."] if captured is None else []
    if order.balance and order.payment in ("captured", "refunded"):
        owed = None if order.balance > 0 else 0
        notes.append(
            f"It is marked {order.stated_payment.replace('_', ' ')}, yet the source gives an outstanding "
            f"balance of {money_text(to_major(order.balance, currency), currency)}, which the captured "
            "amount allows for. Editing an order leaves such a balance, so check it on your platform."
        )
    return PaymentStatus(
        **case.shared_fields(*notes),
        status=order.payment,
        source_status=order.stated_payment or None,
        method=next((each.method for each in reversed(order.payments) if each.method), None),
        order_currency=currency,
        total_amount=None if total is None else to_major(total, currency),
        captured_amount=None if captured is None else to_major(captured, currency),
        refunded_amount=to_major(order.refunded, currency),
        outstanding_amount=0 if order.row.status == "cancelled" else owed and to_major(owed, currency),
        paid_at=order.paid_at or None,
    )


def fulfillment_status(snapshot: Snapshot, query: OneOrder) -> FulfillmentStatus:
    case = _Case(snapshot, query)
    verdict, stage = case.verdict, case.verdict.stage
    notes = []
    if stage.name == "unshipped":
        notes.append("The source names no warehouse stage, only that it has not shipped.")
    return FulfillmentStatus(
        **case.shared_fields(*notes),
        stage=stage.name,
        since=stage.since or None,
        hours_in_stage=verdict.hours,
        threshold_hours=verdict.allowed,
        stuck=verdict.flag is not None and verdict.allowed is not None,
        carrier=stage.carrier or None,
        tracking=stage.tracking or None,
        error_reason=stage.error or None,
        thresholds=case.judge.thresholds,
    )


def _events(snapshot: Snapshot, order: OrderFacts) -> Iterator[Event]:
    def event(at: str, name: str, *details: str | None) -> Event:
        return Event(at=at or None, event=name, detail=", ".join(filter(None, details)) or None)

    def amount(minor: int | None) -> str | None:
        currency = order.row.currency
        return None if minor is None else money_text(to_major(minor, currency), currency)

    yield event(order.row.placed_at, "placed", order.row.channel)
    for payment in order.payments:
        # An export gives the payment's present status beside the time that it was paid.
        status = (
            "captured" if payment.status in ("paid", "refunded", "partially_refunded") else payment.status
        )
        yield event(payment.at, f"payment_{status or 'recorded'}", amount(payment.amount), payment.method)
    for step in order.steps:
        yield event(step.at, step.stage, step.carrier, step.tracking, step.error)
    for at, back in paid_back(order.refunds):
        if back:
            yield event(at, "refunded" if back > 0 else "charged_more", amount(abs(back)))
        else:
            yield event(at, "returned_without_refund")
    if order.row.status == "cancelled":
        yield event(order.row.cancelled_at, "cancelled")
    for row in read_escalations(snapshot.connection, order.name):
        escalation = shown(snapshot, row)
        yield event(escalation.created_at, "escalated", escalation.id, escalation.reason)
        if escalation.resolved_at:
            yield event(escalation.resolved_at, "escalation_resolved", escalation.id, escalation.resolution)
