"""What an order adds to the sales figures, in whole minor units, and what its refunds take off."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tango_core.domain.money import to_minor
from tango_core.domain.quantities import exact
from tango_core.domain.records import Item, OrderStatus, Refund
from tango_core.domain.refunds import Held, Split, exact_split, pro_rata, still_held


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


def add_refunds(
    account: Account, refunds: Sequence[Refund], items: Sequence[Item], is_marked_refunded: bool, step: int
) -> None:
    """`items` are the lines'. A minor unit is `step` millionths."""
    # `owed` is what came back in goods and has not yet been paid back, as when a return precedes its refund.
    refunded, owed, whole = 0, 0, False
    held = _held(items, account) if refunds else []
    shipping, tax = account.amounts.shipping, account.amounts.tax
    for refund in refunds:
        refunded += (amount := to_minor(refund.amount, step))
        if refund.lines is not None or 0 < amount <= owed:
            counted = _itemised_refund(refund, amount, step)
            owed = max(owed + counted.amounts.adjustments, 0)
        else:
            marked = is_marked_refunded and refund is refunds[-1]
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


def _held(items: Sequence[Item], account: Account) -> list[Held]:
    """Each line, less what the negative lines of its item have brought back."""
    columns = zip(account.units, account.returns, account.gross, account.discounts, strict=True)
    moved = [Moved(position, *amounts) for position, amounts in enumerate(columns)]
    for refund in account.refunds:
        moved[refund.lines[0].position] = refund.lines[0]
    pairs = list(zip(items, moved, strict=True))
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
        Moved(line, -exact(quantity), to_minor(value, step)) for line, quantity, value in refund.lines or ()
    ]
    units, returns = sum(line.units for line in lines), sum(line.returns for line in lines)
    shipping, tax = to_minor(refund.shipping, step), to_minor(refund.tax, step)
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
