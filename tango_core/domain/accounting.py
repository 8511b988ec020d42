"""Turns an order into whole minor units that add up: the one place where sales are defined."""

from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.money import MAX_AMOUNT, MICROS, divide, micros_per_minor, spread, to_micros
from tango_core.domain.quantities import exact
from tango_core.domain.records import VOID_STATUSES, Item, Order, OrderStatus, Refund

_MAX_MICROS = MAX_AMOUNT * MICROS
_step = lru_cache(maxsize=256)(micros_per_minor)


class Amounts(NamedTuple):
    """What an order or a refund adds to the sales figures. Refunded tax and shipping are negative."""

    units: float = 0
    gross: int = 0
    discounts: int = 0
    returns: int = 0
    shipping: int = 0
    tax: int = 0
    adjustments: int = 0

    @property
    def net(self) -> int:
        return self.gross - self.discounts - self.returns

    @property
    def total(self) -> int:
        return self.net + self.shipping + self.tax + self.adjustments


class RefundAccount(NamedTuple):
    at: datetime | None
    amount: int
    # False where the source gave one amount and Tango spread it.
    itemised: bool
    amounts: Amounts
    # Position of the line, units (negative) and amount returned.
    lines: list[tuple[int, float, int]]


class Account(NamedTuple):
    """The four lists have one value per line."""

    status: OrderStatus
    priced: bool
    amounts: Amounts
    units: list[float]
    gross: list[int]
    discounts: list[int]
    returns: list[int]
    refunds: list[RefundAccount]


def account_for(order: Order, currency: str) -> Account:
    account = _as_sold(order, step := _step(currency))
    # `owed` is what came back in goods and has not yet been paid back, as when a return precedes its refund.
    refunded, owed, whole = 0, 0, False
    out = _still_out(order, account) if order.refunds else []
    for refund in order.refunds:
        refunded += (amount := _minor(refund.amount, step))
        if refund.lines is not None or 0 < amount <= owed:
            account.refunds.append(itemised := _itemised_refund(refund, amount, step))
            owed = max(owed + itemised.amounts.adjustments, 0)
            for position, units, _ in itemised.lines:
                out[position] = max(exact(out[position] + units), 0)
            continue
        # An amount does not say which units came back, until it covers the whole order.
        marked = order.payment_status == "refunded" and refund is order.refunds[-1]
        completes = not whole and (marked or 0 < account.amounts.total <= refunded)
        whole |= completes
        back = [units if completes else 0 for units in out]
        settled = min(owed, max(amount, 0))
        account.refunds.append(_spread_refund(account, refund.at, amount, settled, back))
        owed -= settled
    return account


@lru_cache(maxsize=65_536)
def _minor(amount: Decimal, step: int) -> int:
    return divide(to_micros(amount), step)


def _as_sold(order: Order, step: int) -> Account:
    """Before the order's own refunds. A minor unit is `step` millionths."""
    units, gross, discounts, returns, refunds = [], [], [], [], []
    sold = credited = unpriced = False
    for position, line in enumerate(order.lines):
        quantity, price = exact(line.quantity), line.unit_price
        micros = round(line.quantity * to_micros(price)) if price else 0
        if not -_MAX_MICROS <= micros <= _MAX_MICROS:
            raise UnreadableFile(f"Order {order.number} has a line worth over {MAX_AMOUNT:,}. Correct it.")
        value, returned = (abs(micros) + step // 2) // step, 0
        discount = _minor(line.discount, step) if line.discount else 0
        if micros > 0:
            sold = True
        elif price is None:
            unpriced, sold, credited = True, sold or quantity > 0, credited or quantity < 0
        elif micros == 0:
            # A negative quantity at a price of zero is a stock adjustment, not a return.
            quantity = max(quantity, 0)
        else:
            credited = True
            quantity, value, discount, returned = -abs(quantity), 0, 0, value - discount
            if line.stated:
                returned = _minor(line.stated[2], step)
            if line.returned_at:
                later = Amounts(units=quantity, returns=returned)
                itemised = [(position, quantity, returned)]
                refunds.append(RefundAccount(line.returned_at, returned, True, later, itemised))
                quantity = returned = 0
        if line.stated:
            value, discount = _minor(line.stated[0], step), _minor(line.stated[1], step)
        units.append(quantity)
        gross.append(value)
        discounts.append(discount)
        returns.append(returned)

    status = order.status
    if not (sold or order.total is not None or status in VOID_STATUSES):
        status = "credit_note" if credited else "adjustment"
        units = [min(quantity, 0) for quantity in units]
    if unpriced:
        nothing = [0] * len(units)
        return Account(status, False, Amounts(sum(units)), units, nothing, nothing, nothing, [])
    if order.discount and units:
        shares = spread(_minor(order.discount, step), _worth(gross, discounts))
        discounts = [own + share for own, share in zip(discounts, shares, strict=True)]
    if order.tax_in_prices and units:
        gross, discounts = _without_tax(gross, discounts, _minor(order.tax_in_prices, step))
    before, off, back = sum(gross), sum(discounts), sum(returns)
    shipping, tax = _minor(order.shipping, step), _minor(order.tax, step)
    explained = before - off - back + shipping + tax
    adjustments = 0 if order.total is None else _minor(order.total, step) - explained
    amounts = Amounts(sum(units), before, off, back, shipping, tax, adjustments)
    return Account(status, True, amounts, units, gross, discounts, returns, refunds)


def _worth(gross: list[int], discounts: list[int]) -> list[int]:
    return [max(value - discount, 0) for value, discount in zip(gross, discounts, strict=True)]


def _without_tax(gross: list[int], discounts: list[int], tax: int) -> tuple[list[int], list[int]]:
    """Takes `tax` out of what was paid, and the same rate out of the discounts."""
    worth = _worth(gross, discounts)
    paid = sum(worth)
    bare_discounts = [divide(d * (paid - tax), paid) for d in discounts] if paid else discounts
    bare_gross = [
        value - discount - share + bare
        for value, discount, share, bare in zip(
            gross, discounts, spread(tax, worth), bare_discounts, strict=True
        )
    ]
    return bare_gross, bare_discounts


def _still_out(order: Order, account: Account) -> list[float]:
    """Each line's units, less those that a negative line of the same item has brought back."""
    returned: defaultdict[Item, float] = defaultdict(int)
    for line in order.lines:
        if line.unit_price and line.quantity * line.unit_price < 0:
            returned[line.item] += abs(exact(line.quantity))
    out = []
    for line, units in zip(order.lines, account.units, strict=True):
        taken = min(max(units, 0), returned[line.item])
        returned[line.item] -= taken
        out.append(exact(max(units, 0) - taken))
    return out


def _itemised_refund(refund: Refund, amount: int, step: int) -> RefundAccount:
    """Where the parts do not come to the money that moved, the rest is an adjustment."""
    lines = [(line, -exact(quantity), _minor(value, step)) for line, quantity, value in refund.lines or ()]
    units, returns = sum(line[1] for line in lines), sum(line[2] for line in lines)
    shipping, tax = _minor(refund.shipping, step), _minor(refund.tax, step)
    amounts = Amounts(units, 0, 0, returns, -shipping, -tax, returns + shipping + tax - amount)
    return RefundAccount(refund.at, amount, True, amounts, lines)


def _spread_refund(
    account: Account, at: datetime | None, amount: int, settled: int, back: list[float]
) -> RefundAccount:
    """All but `settled` over lines, shipping and tax in proportion. It is never capped at what was paid."""
    weights = _worth(account.gross, account.discounts)
    weights += [max(account.amounts.shipping, 0), max(account.amounts.tax, 0)]
    *shares, shipping, tax = spread(amount - settled, weights) if any(weights) else weights
    unexplained = amount if account.priced and not any(weights) else settled
    lines = [(position, -back[position], share) for position, share in enumerate(shares)]
    units = sum(line[1] for line in lines)
    amounts = Amounts(units, returns=sum(shares), shipping=-shipping, tax=-tax, adjustments=-unexplained)
    return RefundAccount(at, amount, False, amounts, lines)
