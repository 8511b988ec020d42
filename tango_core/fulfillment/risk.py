"""The money that a flagged order puts at risk.

If nothing has shipped or the payment failed, it is the total less refunds. If part has shipped, it is what
was paid for the rest, with its tax. If it shipped without payment, it is what is unpaid.
"""

from typing import NamedTuple

from tango_core.domain.money import divide
from tango_core.domain.quantities import MILLIONTHS
from tango_core.fulfillment.facts import OrderFacts
from tango_core.fulfillment.models import Cause
from tango_core.orders.lines import SoldLine, prices_include_tax


class Risk(NamedTuple):
    amount: int | None
    # The source leaves open how much has shipped or what a refund was for, so it may be less.
    is_ceiling: bool = False


def risk_of(order: OrderFacts, cause: Cause) -> Risk:
    if not order.row.priced:
        return Risk(None)
    whole = max(order.row.total - order.refunded, 0)
    if cause == "shipped_not_captured":
        return Risk(None if order.captured is None else order.row.total - order.captured)
    if cause == "payment_failed" or not order.is_partly_shipped:
        return Risk(whole)
    left = order.left_to_ship
    is_unknown = any(line.row.unshipped is None for line, _ in left)
    if is_unknown and all(line.row.unshipped is None for line in order.goods):
        return Risk(whole, is_ceiling=True)
    return Risk(min(_with_tax(order, left), whole), is_unknown or order.has_unexplained_refund)


def _with_tax(order: OrderFacts, left: list[tuple[SoldLine, float]]) -> int:
    """What the customer paid for these units. Shipping is left out, because a parcel has gone."""
    paid = sum(
        divide(line.paid * round(units * MILLIONTHS), round(line.figures.units * MILLIONTHS))
        for line, units in left
    )
    sold = [line for line in order.lines if line.row.gross]
    if prices_include_tax(order.row, sold):
        prices = sum(line.total(order.row.currency) for line in sold)
        return divide(paid * prices, sum(line.row.gross for line in sold))
    taxed = sum(line.paid for line in sold)
    return paid + divide(order.row.tax * paid, taxed) if taxed else paid
