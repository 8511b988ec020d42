"""Which order each Stripe payment paid for."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

STRIPE = "stripe"
# Among an order's references, it starts the number of the order that a payment names.
NAMED_ORDER = "order:"
_NOT_BY_STRIPE = re.compile(r"paypal|cash|\bcod\b|^(amazon|ebay|etsy payments|tiktok)$", re.IGNORECASE)
# An invoice is paid within weeks. A checkout is paid at once, though the file may have only its day.
_DAY = 86_400
_INVOICE, _CHECKOUT, _AT_ONCE = 61 * _DAY, 3 * _DAY, 600


class Charge(NamedTuple):
    """A payment or an order."""

    id: int
    lookup: str
    # In seconds. A time without a zone is taken as UTC.
    at: float
    has_zone: bool
    total: int
    currency: str
    email: str
    name: str
    references: Sequence[str]
    method: str
    is_void: bool
    # A table's order without tax or shipping, which the payment may have had on top.
    is_only_lines: bool


_Fits = Callable[[Charge, Charge], bool]


class Paid(NamedTuple):
    """The id of each payment's order, by the payment's id."""

    certain: dict[int, int]
    # With the day of an order, and either its amount or its email, where that is so of most payments.
    likely: dict[int, int]


def orders_paid(payments: Sequence[Charge], orders: Sequence[Charge]) -> Paid:
    """Both are in order of time."""
    by_reference = {reference: order for order in orders for reference in (order.lookup, *order.references)}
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
            paid[payment.id] = min(found, key=lambda order: (order.is_void, abs(payment.at - order.at))).id

    free = [each for each in orders if each.total and not _NOT_BY_STRIPE.search(each.method)]

    def rest(taken: Mapping[int, int]) -> tuple[list[Charge], list[Charge]]:
        gone = {*taken, *taken.values()}
        return [x for x in payments if x.id not in gone], [x for x in free if x.id not in gone]

    def anonymous(taken: Mapping[int, int], within: float, fits: _Fits) -> dict[int, int]:
        some, others = rest(taken)
        found = _paired([x for x in some if not x.email], others, _amount, within, fits)
        some, others = rest({**taken, **found})
        return found | _paired(some, [x for x in others if not x.email], _amount, within, fits)

    for within in (_AT_ONCE, _CHECKOUT):
        paid |= _paired(*rest(paid), lambda x: x.email and (x.email, x.total), within)
    paid |= _paired(*rest(paid), lambda x: x.name and (x.name, x.total), _CHECKOUT)
    paid |= anonymous(paid, _AT_ONCE, lambda payment, order: payment.has_zone and order.has_zone)
    likely = anonymous(paid, _DAY, lambda *_: True)
    more = _paired(*rest(paid | likely), lambda x: x.email, _DAY, _may_add_charges)
    likely |= more if len(more) > len(paid) else {}
    first, last = (end((order.at for order in orders), default=0) for end in (min, max))
    others = sum(each.id not in paid and first - _DAY <= each.at <= last + _DAY for each in payments)
    return Paid(paid, likely if 2 * len(likely) > others else {})


def _paired(
    payments: Sequence[Charge],
    orders: Sequence[Charge],
    key: Callable[[Charge], Hashable],
    within: float,
    fits: _Fits = lambda *_: True,
) -> dict[int, int]:
    """One to one, oldest first, among those of one `key`. A cancelled order is the last resort."""
    paired: dict[int, int] = {}
    for is_void in (False, True) if payments else ():
        waiting: defaultdict[Hashable, deque[Charge]] = defaultdict(deque)
        for order in orders:
            if order.is_void == is_void and (alike := key(order)):
                waiting[alike, order.currency].append(order)
        for payment in payments if waiting else ():
            queue = waiting.get((key(payment), payment.currency))
            while queue and queue[0].at < payment.at - within:
                queue.popleft()
            for order in queue or ():
                if payment.id in paired or order.at > payment.at + within:
                    break
                if queue and fits(payment, order) and not _have_other_ids(payment, order):
                    paired[payment.id] = order.id
                    queue.remove(order)
                    break
    return paired


def _amount(charge: Charge) -> int:
    return charge.total


def _may_add_charges(payment: Charge, order: Charge) -> bool:
    return order.is_only_lines and order.total < payment.total <= 2 * order.total


def _may_pay(payment: Charge, order: Charge) -> bool:
    """For an order that the payment names. One account can serve two shops with the same numbers."""
    if (apart := abs(payment.at - order.at)) > _INVOICE:
        return False
    if payment.total == order.total or (payment.email and payment.email == order.email):
        return True
    return not (payment.email and order.email) and apart < _CHECKOUT


def _have_other_ids(payment: Charge, order: Charge) -> bool:
    """They share none, so two of a kind, such as `ch_`, show that the order was paid otherwise."""
    kinds = {each.partition("_")[0] for each in (payment.lookup, *payment.references)}
    return any(each.partition("_")[0] in kinds for each in (order.lookup, *order.references))
