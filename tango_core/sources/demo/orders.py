"""Invents the orders. No draw depends on a date, so an order holds the same things on any day."""

from bisect import bisect
from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from random import Random

from tango_core.domain.records import Line, Order, Payment, Refund
from tango_core.sources.demo.buyers import invent_buyers
from tango_core.sources.demo.catalogue import ORIGIN, Offer
from tango_core.sources.demo.delivery import act_out, deliver, plan_cases
from tango_core.sources.demo.timeline import Timeline

# Leaves no ties at the top of the default shop's rankings. Change any draw and a test says if that holds.
_SEED = 3
_FIRST_NUMBER = 1001
_FREE_SHIPPING_CENTS = 10_000

# Each entry is equally likely.
_QUANTITIES = (1,) * 41 + (2,) * 6 + (3,) * 2 + (4,)
_CHANNELS = ("web",) * 13 + ("mobile app",) * 4 + ("marketplace",) * 2 + ("social",)
_METHODS = ("card",) * 5 + ("wallet",) * 2
_CODES = (("", 0),) * 33 + (("THANKS10", 10),) * 4 + (("NEWSLETTER15", 15),) * 2 + (("FRIENDS20", 20),)

_ANOTHER_LINE = 0.28
_BOUGHT_TOGETHER = 0.35
_CANCELLED = 0.025
_REFUNDED = 0.045
_REFUNDED_IN_FULL = 0.6
_CANCELLED_AFTER = timedelta(minutes=95)


def invent_orders(catalogue: list[Offer], timeline: Timeline, customers: int) -> Iterator[Order]:
    # Of Random's methods, only random() is promised to give the same numbers in every Python version.
    draw = Random(_SEED).random
    baskets = _invent_baskets(catalogue, timeline.orders, draw)
    buyers = invent_buyers(timeline.orders, customers, draw)
    cases = plan_cases(timeline)
    for index, ((lines, goods), (buyer, market)) in enumerate(zip(baskets, buyers, strict=True)):
        code, percent_off = _CODES[int(draw() * len(_CODES))]
        discount = goods * percent_off // 100
        net = goods - discount
        shipping = market.shipping_cents if net < _FREE_SHIPPING_CENTS else 0
        tax = (net * market.tax_percent + 50) // 100
        cents = net + shipping + tax
        placed_at, total = timeline.moment(index), _dollars(cents)
        order = Order(
            ORIGIN,
            f"ord_{_FIRST_NUMBER + index}",
            placed_at,
            lines,
            buyer,
            currency="USD",
            payment_status="paid",
            channel=_CHANNELS[int(draw() * len(_CHANNELS))],
            discount_code=code,
            discount=_dollars(discount),
            shipping=_dollars(shipping),
            tax=_dollars(tax),
            total=total,
            payments=(Payment("captured", total, _METHODS[index % len(_METHODS)], placed_at),),
        )
        fate = draw()
        if index in cases:
            act_out(order, cases[index], index, timeline.now)
        elif fate < _CANCELLED and index < timeline.orders - 1:
            order.status = "cancelled"
            order.payment_status = order.payments[0].status = "voided"
            order.cancelled_at = min(placed_at + _CANCELLED_AFTER, timeline.now)
        else:
            deliver(order, index, timeline.now)
            if fate > 1 - _REFUNDED:
                _refund(order, index, cents, timeline, draw)
        yield order


def _invent_baskets(
    catalogue: list[Offer], orders: int, draw: Callable[[], float]
) -> Iterator[tuple[list[Line], int]]:
    """Each order's lines, and their worth in cents."""
    *bounds, all_demand = accumulate(offer.demand for offer in catalogue)
    for index in range(orders):
        progress = index / orders
        lines: list[Line] = []
        chosen: list[int] = []
        cents = 0
        partner = None
        # This ends, because the first product is on sale throughout.
        while not lines or partner is not None or draw() < _ANOTHER_LINE:
            position = bisect(bounds, draw() * all_demand) if partner is None else partner
            offer, partner = catalogue[position], None
            if position in chosen or not offer.sells_from <= progress <= offer.sells_until:
                continue
            quantity = _QUANTITIES[int(draw() * len(_QUANTITIES))]
            lines.append(Line(offer.item, quantity, offer.price))
            chosen.append(position)
            cents += quantity * offer.cents
            if draw() < _BOUGHT_TOGETHER:
                partner = offer.goes_with
        yield lines, cents


def _refund(order: Order, index: int, cents: int, timeline: Timeline, draw: Callable[[], float]) -> None:
    """Dated by a later order, so whether the refund has happened yet does not depend on the calendar."""
    later = index + timeline.orders_in(days=14 + int(draw() * 14))
    if later >= timeline.orders:
        return
    in_full = draw() < _REFUNDED_IN_FULL
    order.refunds = (Refund(_dollars(cents if in_full else cents // 4), timeline.moment(later)),)
    order.payment_status = "refunded" if in_full else "partially_refunded"


@lru_cache(maxsize=16_384)
def _dollars(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)
