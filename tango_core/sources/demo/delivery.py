"""How far an order has come, given its age. A few recent ones are stuck."""

from datetime import datetime, timedelta
from typing import NamedTuple

from tango_core.domain.records import Fulfilment, Order
from tango_core.sources.demo.timeline import Timeline

_CARRIERS = ("Parcelwing", "Swiftcrate", "Postlark")
_IN_TRANSIT = tuple(timedelta(hours=hours) for hours in (47, 55, 70, 76, 93))
# How long after the order each stage begins: soon enough that no ordinary order looks stuck.
_PACKING = timedelta(hours=5)
_HANDOFF = timedelta(hours=8)
_SHIPPED = timedelta(hours=27)


class Case(NamedTuple):
    """An order that is there on every day under a name that examples can quote."""

    number: str
    # At the shop's average pace. In a rush the order is younger, yet still older than `hours`.
    days_old: int
    stage: str
    hours: int = 0
    error: str = ""


ESCALATED = Case("ord_escalated_006", 5, "picking", 30, "Item damaged; waiting for another")
_CASES = (
    Case("ord_clean_001", 14, "delivered"),
    Case("ord_pick_002", 3, "picking", 12, "Item not found on its shelf"),
    Case("ord_pack_003", 2, "packing", 7, "No box of the right size"),
    Case("ord_carrier_004", 9, "carrier_handoff", 60, "The carrier missed the collection"),
    Case("ord_payfail_005", 1, "unpaid"),
    ESCALATED,
)


def plan_cases(timeline: Timeline) -> dict[int, Case]:
    """By order index. A shop with less than an order a day has too few recent ones to hold any up."""
    if timeline.orders_per_day < 1:
        return {}
    return {timeline.orders - 1 - timeline.orders_in(case.days_old): case for case in _CASES}


def act_out(order: Order, case: Case, index: int, now: datetime) -> None:
    order.number, order.status = case.number, "pending"
    if case.stage == "delivered":
        deliver(order, index, now)
    elif case.stage == "unpaid":
        order.payment_status = order.payments[0].status = "failed"
    else:
        since = max(order.placed_at, now - timedelta(hours=case.hours))
        carrier = _CARRIERS[0] if case.stage == "carrier_handoff" else ""
        order.fulfilments = (Fulfilment(case.stage, since, carrier, error=case.error),)


def deliver(order: Order, index: int, now: datetime) -> None:
    """Gives the order one fulfilment, at the stage it has reached by `now`."""
    placed_at = order.placed_at
    shipped_at = placed_at + _SHIPPED
    carrier = _CARRIERS[index % len(_CARRIERS)]
    if shipped_at <= now:
        delivered_at = shipped_at + _IN_TRANSIT[index % len(_IN_TRANSIT)]
        order.status, since = ("delivered", delivered_at) if delivered_at <= now else ("shipped", shipped_at)
        order.fulfilments = (Fulfilment(order.status, since, carrier, f"DEMO{70_001_001 + index}"),)
        return
    order.status = "pending"
    if placed_at + _HANDOFF <= now:
        order.fulfilments = (Fulfilment("carrier_handoff", placed_at + _HANDOFF, carrier),)
    elif placed_at + _PACKING <= now:
        order.fulfilments = (Fulfilment("packing", placed_at + _PACKING),)
    else:
        order.fulfilments = (Fulfilment("picking", placed_at),)
