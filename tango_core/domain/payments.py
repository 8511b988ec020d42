"""Which order each Stripe payment paid for."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

STRIPE = "stripe"
# Among an order's references, it starts the number of the order that a payment names.
NAMED_ORDER = "order:"
_NOT_BY_STRIPE = re.compile(r"paypal|cash|\bcod\b", re.IGNORECASE)
# An invoice is paid within weeks. A checkout is paid at once, though the file may have only its day.
_INVOICE_DAYS, _CHECKOUT_DAYS = 60, 3
_AT_ONCE = timedelta(minutes=10)


class Charge(NamedTuple):
    """A payment or an order."""

    id: int
    lookup: str
    at: datetime
    total: int
    currency: str
    email: str
    name: str
    references: Sequence[str]
    method: str = ""
    is_void: bool = False


class Paid(NamedTuple):
    """The id of each payment's order, by the payment's id."""

    certain: dict[int, int]
    # With the amount and day of an order and nothing else to compare, where that is so of most payments.
    likely: dict[int, int]


def orders_paid(payments: Sequence[Charge], orders: Sequence[Charge]) -> Paid:
    by_reference = {reference: order for order in orders for reference in order.references}
    by_number: defaultdict[str, list[Charge]] = defaultdict(list)
    for order in orders:
        by_number[order.lookup].append(order)
    paid: dict[int, int] = {}
    for payment in payments:
        named = [
            each.removeprefix(NAMED_ORDER) for each in payment.references if each.startswith(NAMED_ORDER)
        ]
        ids = [payment.lookup, *(each for each in payment.references if not each.startswith(NAMED_ORDER))]
        found = [by_reference[each] for each in ids if each in by_reference]
        found = found or [
            order for number in named for order in by_number[number] if _may_pay(payment, order)
        ]
        if found:
            paid[payment.id] = min(found, key=lambda order: (order.is_void, _apart(payment, order))).id

    def pair_off(key: Callable[[Charge], Hashable], fits: Callable[[Charge, Charge], bool]) -> dict[int, int]:
        taken = set(paid.values())
        free = [each for each in orders if each.id not in taken and not _NOT_BY_STRIPE.search(each.method)]
        return _paired([each for each in payments if each.id not in paid], free, key, fits)

    paid |= pair_off(lambda each: each.email or None, _is_near)
    paid |= pair_off(lambda each: each.name or None, _is_near)
    paid |= pair_off(lambda _: True, lambda *both: _is_anonymous(*both) and _is_at_once(*both))
    likely = pair_off(
        lambda _: True, lambda *both: _is_anonymous(*both) and _apart(*both) <= timedelta(days=1)
    )
    days = sorted(order.at.date() for order in orders)
    others = (
        sum(each.id not in paid and days[0] <= each.at.date() <= days[-1] for each in payments)
        if likely
        else 0
    )
    return Paid(paid, likely if 2 * len(likely) > others else {})


def _paired(
    payments: Sequence[Charge],
    orders: Sequence[Charge],
    key: Callable[[Charge], Hashable],
    fits: Callable[[Charge, Charge], bool],
) -> dict[int, int]:
    """One to one, the closest in time first, among those of one amount and one `key`."""
    by_day: defaultdict[Hashable, list[Charge]] = defaultdict(list)
    for order in orders:
        if order.total and key(order):
            by_day[key(order), order.total, order.currency, order.at.toordinal()].append(order)
    pairs = sorted(
        (order.is_void, _apart(payment, order), payment.lookup, order.lookup, payment.id, order.id)
        for payment in payments
        for day in range(payment.at.toordinal() - _CHECKOUT_DAYS, payment.at.toordinal() + _CHECKOUT_DAYS + 1)
        for order in by_day.get((key(payment), payment.total, payment.currency, day), ())
        if fits(payment, order) and not _have_other_ids(payment, order)
    )
    paired: dict[int, int] = {}
    taken: set[int] = set()
    for *_, payment_id, order_id in pairs:
        if payment_id not in paired and order_id not in taken:
            paired[payment_id] = order_id
            taken.add(order_id)
    return paired


def _may_pay(payment: Charge, order: Charge) -> bool:
    """For an order that the payment names. One account can serve two shops with the same numbers."""
    if _apart(payment, order).days > _INVOICE_DAYS:
        return False
    if payment.total == order.total or (payment.email and payment.email == order.email):
        return True
    return _is_anonymous(payment, order) and _is_near(payment, order)


def _have_other_ids(payment: Charge, order: Charge) -> bool:
    """They share none, so two of a kind, such as `ch_`, show that the order was paid otherwise."""
    kinds = {each.partition("_")[0] for each in (payment.lookup, *payment.references)}
    return any(each.partition("_")[0] in kinds for each in order.references)


def _is_anonymous(payment: Charge, order: Charge) -> bool:
    return not (payment.email and order.email)


def _is_near(payment: Charge, order: Charge) -> bool:
    return _apart(payment, order).days < _CHECKOUT_DAYS


def _is_at_once(payment: Charge, order: Charge) -> bool:
    return bool(payment.at.tzinfo and order.at.tzinfo) and _apart(payment, order) <= _AT_ONCE


def _apart(payment: Charge, order: Charge) -> timedelta:
    if payment.at.tzinfo and order.at.tzinfo:
        return abs(payment.at - order.at)
    return abs(payment.at.replace(tzinfo=None) - order.at.replace(tzinfo=None))
