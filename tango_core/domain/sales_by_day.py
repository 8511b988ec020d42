"""What each order adds to total sales on each day, which is what a platform's own report can confirm."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from sys import intern
from typing import NamedTuple

from tango_core.domain.money import MICROS, divide, micros_per_minor
from tango_core.domain.records import COUNTED_STATUSES, GIFT_CARDS, NEVER_PAID, ZERO, Order


class Sale(NamedTuple):
    number: str
    currency: str
    # Each day and its millionths: the order's own, then its refunds'. Empty unless the order counts.
    amounts: tuple[tuple[date, int], ...]

    @property
    def total(self) -> int:
        return sum(amount for _, amount in self.amounts)


# A shop's sales are all held at once, and sharing their days saves a sixth of the memory.
_shared = cache(lambda day: day)


def sale_of(order: Order) -> Sale:
    """As `store.synced.read_held` will find it, given the order's total."""
    is_never_paid = order.payment_status in NEVER_PAID and not order.fulfilments
    if order.status not in COUNTED_STATUSES or is_never_paid:
        return Sale(order.number, intern(order.currency), ())
    cards = {
        place: (line.unit_price or ZERO) * int(line.quantity) - line.discount
        for place, line in enumerate(order.lines)
        if line.item.category == GIFT_CARDS
    }
    moved = [(order.placed_at, (order.total or ZERO) - sum(cards.values()))]
    for refund in order.refunds:
        of_cards = sum(line.amount for line in refund.lines or () if line.line in cards)
        moved.append((refund.at or order.placed_at, of_cards - refund.amount))
    # Not by `to_minor`, whose cache would keep the memory of all sales from being given back.
    step = micros_per_minor(order.currency)
    amounts = tuple((_shared(at.date()), divide(round(amount * MICROS), step) * step) for at, amount in moved)
    return Sale(order.number, intern(order.currency), amounts)


def by_month_and_day(sales: Iterable[Sale], first: date = date.min) -> Counter[str]:
    """Under both `2026-03` and `2026-03-14`."""
    days, both = Counter[date](), Counter[str]()
    for sale in sales:
        for day, amount in sale.amounts:
            days[day] += amount
    for day, amount in days.items():
        if day >= first:
            both.update({str(day): amount, str(day)[:7]: amount})
    return both
