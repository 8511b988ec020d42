"""The demo shop's costs: statements for its latest orders, rules for the rest, ads, rent and software."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from tango_core.domain.cost_rules import CostRule
from tango_core.domain.records import Cost, Order
from tango_core.sources.demo.catalogue import ORIGIN
from tango_core.sources.demo.timeline import Timeline

# So many of the latest orders are on a statement.
ON_STATEMENTS = 1_000
_CENT = Decimal("0.01")
_ADS_PER_ORDER, _RENT_PER_ORDER = 7, 6


def invent_rules(timeline: Timeline) -> list[CostRule]:
    return [
        CostRule("fees", percent=2.9, per_order=0.3),
        CostRule("fees", channel="marketplace", percent=15),
        CostRule("shipping", per_order=5.5, per_unit=0.6),
        CostRule("other", "rent", per_month=round(30 * _RENT_PER_ORDER * timeline.orders_per_day, -1)),
    ]


def costs_of(order: Order) -> Iterator[Cost]:
    day, total = order.placed_at.date(), order.total or Decimal(0)
    fee = (
        total * Decimal("0.15")
        if order.channel == "marketplace"
        else total * Decimal("0.027") + Decimal("0.3")
    )
    if order.status != "cancelled":
        yield Cost(ORIGIN, day, "fees", fee.quantize(_CENT), "USD", order.number)
    if order.status in ("shipped", "delivered"):
        postage = Decimal("5.15") + Decimal("0.8") * sum(line.quantity for line in order.lines)
        yield Cost(ORIGIN, day, "shipping", postage, "USD", order.number)


def invent_overheads(timeline: Timeline, days: int) -> Iterator[Cost]:
    """By each day's age, so that they add up alike on any day."""
    for age in range(days if timeline.orders else 0):
        day = timeline.now.date() - timedelta(age)
        spend = Decimal(round(_ADS_PER_ORDER * timeline.orders_per_day * (70 + age * 37 % 61))) * _CENT
        yield Cost(ORIGIN, day, "ads", spend, "USD", description="Search and social")
        if age % 30 == 15:
            yield Cost(ORIGIN, day, "other", Decimal(79), "USD", name="software")
