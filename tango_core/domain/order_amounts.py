"""Turns an order into whole minor units that add up: the one place where sales are defined."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.kinds import infer_kind
from tango_core.domain.money import MAX_AMOUNT, MICROS, divide, micros_per_minor, spread, to_micros
from tango_core.domain.quantities import exact
from tango_core.domain.records import VOID_STATUSES, Line, Order, OrderStatus, Refund
from tango_core.domain.refunds import Held, Split, exact_split, pro_rata, still_held

_MAX_MICROS = MAX_AMOUNT * MICROS
NEVER_PAID = ("failed", "expired", "voided")
SHIPPED_STAGES = ("partly_shipped", "shipped", "delivered")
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


class Moved(NamedTuple):
    """What a refund does to the line at `position`. Units are negative, unless given in exchange."""

    position: int
    units: float
    returns: int
    gross: int = 0
    discounts: int = 0


class RefundAccount(NamedTuple):
    at: datetime | None
    amount: int
    # False where nothing tells what it was for, and Tango spread it.
    itemised: bool
    amounts: Amounts
    lines: list[Moved]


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
    held = _held(order, account) if order.refunds else []
    shipping, tax = account.amounts.shipping, account.amounts.tax
    for refund in order.refunds:
        refunded += (amount := _minor(refund.amount, step))
        if refund.lines is not None or 0 < amount <= owed:
            counted = _itemised_refund(refund, amount, step)
            owed = max(owed + counted.amounts.adjustments, 0)
        else:
            marked = order.payment_status == "refunded" and refund is order.refunds[-1]
            completes = not whole and (marked or 0 < account.amounts.total <= refunded)
            whole |= completes
            settled, owed = min(owed, max(amount, 0)), max(owed - max(amount, 0), 0)
            known = None if completes else exact_split(amount - settled, held, shipping, tax)
            split = known or pro_rata(amount - settled, held, shipping, tax, completes)
            counted = _split_refund(refund.at, amount, split, known is not None, account.priced)
        account.refunds.append(counted)
        # What was only estimated must not keep a later refund from matching its line.
        if counted.itemised or whole:
            for position, units, returns, *_ in counted.lines:
                held[position] = held[position].less(-units, returns if counted.itemised else 0)
        if counted.itemised:
            shipping, tax = shipping + counted.amounts.shipping, tax + counted.amounts.tax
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
        if line.stated:
            value, discount = _minor(line.stated[0], step), _minor(line.stated[1], step)
        # Only Tango's own export dates what was given in exchange. Elsewhere that is a document of its own.
        if line.returned_at and (micros < 0 or (micros and line.stated)):
            given = (value, discount) if micros > 0 else (0, 0)
            later, moved = Amounts(quantity, *given, returned), Moved(position, quantity, returned, *given)
            refunds.append(RefundAccount(line.returned_at, -later.net, True, later, [moved]))
            quantity, value, discount, returned = 0, value - given[0], discount - given[1], 0
        units.append(quantity)
        gross.append(value)
        discounts.append(discount)
        returns.append(returned)

    status = order.status
    if not (sold or order.total is not None or status in VOID_STATUSES):
        status = "credit_note" if credited else "adjustment"
        units = [min(quantity, 0) for quantity in units]
    if order.payment_status in NEVER_PAID and status in ("pending", "unknown"):
        # Once goods have gone it is a sale, and a debt.
        status = status if any(each.stage in SHIPPED_STAGES for each in order.fulfilments) else "not_paid"
    if unpriced:
        nothing = [0] * len(units)
        return Account(status, False, Amounts(sum(units)), units, nothing, nothing, nothing, [])
    if order.discount and units:
        shares = spread(_minor(order.discount, step), _worth(gross, discounts))
        discounts = [own + share for own, share in zip(discounts, shares, strict=True)]
    if order.tax_in_prices and units:
        gross, discounts = _without_tax(order.lines, gross, discounts, _minor(order.tax_in_prices, step))
    before, off, back = sum(gross), sum(discounts), sum(returns)
    shipping, tax = _minor(order.shipping, step), _minor(order.tax, step)
    explained = before - off - back + shipping + tax
    adjustments = 0 if order.total is None else _minor(order.total, step) - explained
    amounts = Amounts(sum(units), before, off, back, shipping, tax, adjustments)
    return Account(status, True, amounts, units, gross, discounts, returns, refunds)


def _worth(gross: list[int], discounts: list[int]) -> list[int]:
    return [max(value - discount, 0) for value, discount in zip(gross, discounts, strict=True)]


def _without_tax(
    lines: Sequence[Line], gross: list[int], discounts: list[int], tax: int
) -> tuple[list[int], list[int]]:
    """Takes `tax` out of what was paid, and the same rate out of the discounts."""
    # A gift card is taxed when it is spent.
    taxed = [line.item.ships or infer_kind(line.item.name, False) != "gift_card" for line in lines]
    taxed = taxed if any(taxed) else [True] * len(lines)
    worth = [
        value if is_taxed else 0 for value, is_taxed in zip(_worth(gross, discounts), taxed, strict=True)
    ]
    paid = sum(worth)
    bare_discounts = [
        divide(discount * (paid - tax), paid) if paid and is_taxed else discount
        for discount, is_taxed in zip(discounts, taxed, strict=True)
    ]
    bare_gross = [
        value - discount - share + bare
        for value, discount, share, bare in zip(
            gross, discounts, spread(tax, worth), bare_discounts, strict=True
        )
    ]
    return bare_gross, bare_discounts


def _held(order: Order, account: Account) -> list[Held]:
    """Each line, less what the negative lines of its item have brought back."""
    columns = zip(account.units, account.returns, account.gross, account.discounts, strict=True)
    moved = [Moved(position, *amounts) for position, amounts in enumerate(columns)]
    for refund in account.refunds:
        moved[refund.lines[0].position] = refund.lines[0]
    pairs = [(line.item, each) for line, each in zip(order.lines, moved, strict=True)]
    return still_held(
        [
            Held(item, max(each.units, 0), max(each.gross - each.discounts, 0), each.discounts)
            for item, each in pairs
        ],
        [Held(item, max(-each.units, 0), each.returns) for item, each in pairs],
    )


def _itemised_refund(refund: Refund, amount: int, step: int) -> RefundAccount:
    """Where the parts do not come to the money that moved, the rest is an adjustment."""
    lines = [
        Moved(line, -exact(quantity), _minor(value, step)) for line, quantity, value in refund.lines or ()
    ]
    units, returns = sum(line.units for line in lines), sum(line.returns for line in lines)
    shipping, tax = _minor(refund.shipping, step), _minor(refund.tax, step)
    amounts = Amounts(units, 0, 0, returns, -shipping, -tax, returns + shipping + tax - amount)
    return RefundAccount(refund.at, amount, True, amounts, lines)


def _split_refund(
    at: datetime | None, amount: int, split: Split, is_known: bool, priced: bool
) -> RefundAccount:
    """It is never capped at what was paid. What is left over is an adjustment."""
    lines = [
        Moved(position, -units, returns)
        for position, (units, returns) in enumerate(zip(split.units, split.returns, strict=True))
        if units or returns or not is_known
    ]
    amounts = Amounts(-sum(split.units), 0, 0, sum(split.returns), -split.shipping, -split.tax)
    if priced:
        amounts = amounts._replace(adjustments=-amount - amounts.total)
    return RefundAccount(at, amount, is_known, amounts, lines)
