"""Turns orders into whole minor units that add up: the one place where sales are defined."""

from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Coded, Flags, Numbers, combined, repeated
from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.kinds import infer_kind
from tango_core.domain.money import MAX_AMOUNT, MICROS, micros_per_minor, to_micros, to_minor
from tango_core.domain.order_amounts import Account, Amounts, Moved, RefundAccount, add_refunds
from tango_core.domain.quantities import Quantity, exact
from tango_core.domain.records import NEVER_PAID, SHIPPED_STAGES, VOID_STATUSES, Item, Order

_MAX_MICROS = MAX_AMOUNT * MICROS
_OF_A_LINE = ("quantity", "unit_price", "discount", "stated")


class _Sold(NamedTuple):
    """What a line adds on its order's day, before the order's own discount and tax."""

    units: float
    gross: int = 0
    discounts: int = 0
    returns: int = 0
    sells: bool = False
    credits: bool = False
    is_unpriced: bool = False
    is_too_large: bool = False
    # What it adds on a later day instead.
    later: Amounts | None = None


@lru_cache(maxsize=65_536)
def _sold(
    stated_quantity: Quantity,
    price: Decimal | None,
    off: Decimal,
    stated: tuple[Decimal, Decimal, Decimal] | None,
    is_later: bool,
    step: int,
) -> _Sold:
    """A minor unit is `step` millionths."""
    quantity = exact(stated_quantity)
    if price is None:
        return _Sold(quantity, sells=quantity > 0, credits=quantity < 0, is_unpriced=True)
    if abs(micros := round(stated_quantity * to_micros(price))) > _MAX_MICROS:
        return _Sold(0, is_too_large=True)
    value, discount, returned = (abs(micros) + step // 2) // step, to_minor(off, step), 0
    if micros == 0:
        # A negative quantity at a price of zero is a stock adjustment, not a return.
        quantity = max(quantity, 0)
    elif micros < 0:
        quantity, value, discount, returned = -abs(quantity), 0, 0, value - discount
        returned = to_minor(stated[2], step) if stated else returned
    if stated:
        value, discount = to_minor(stated[0], step), to_minor(stated[1], step)
    # Only Tango's own export dates what was given in exchange. Elsewhere that is a document of its own.
    if is_later and (micros < 0 or (micros and stated)):
        given = (value, discount) if micros > 0 else (0, 0)
        later = Amounts(quantity, *given, returned)
        return _Sold(0, value - given[0], discount - given[1], 0, micros > 0, micros < 0, later=later)
    return _Sold(quantity, value, discount, returned, micros > 0, micros < 0)


class Accounts:
    """Before the orders' refunds, which `of_order` adds.

    `units`, `gross`, `discounts` and `returns` have a value for each line, and the rest one for each order.
    """

    def __init__(self, batch: OrderColumns, currencies: Coded[str]) -> None:
        self._batch, self._owners = batch, batch.lines.owners
        self.bounds = batch.lines.bounds(len(batch))
        steps = {code: micros_per_minor(code) for code in set(currencies.values)}
        self.steps = currencies.map(steps.__getitem__)
        if len(set(steps.values())) == 1:
            self.steps = repeated(self.steps[0], len(batch))
        is_later = batch.lines["returned_at"].map(bool)
        sold = combined(_sold, *(batch.lines[x] for x in _OF_A_LINE), is_later, self.steps.take(self._owners))
        figures = np.array([each[1:-1] for each in sold.values], np.int64).reshape(-1, 7)[sold.codes].T
        sells, credits, unpriced, too_large = (self._sums(each) > 0 for each in figures[3:])
        if too_large.any():
            number = batch.orders["number"][int(too_large.argmax())]
            raise UnreadableFile(f"Order {number} has a line worth over {MAX_AMOUNT:,}. Correct it.")
        self.priced, self._later = ~unpriced, sold.map(lambda each: each.later)

        has_total = batch.orders["total"].flags(lambda total: total is not None)
        is_no_order = ~(sells | has_total | batch.orders["status"].flags(VOID_STATUSES.__contains__))
        self.status = self._statuses(is_no_order, credits)
        self.units = sold.map(lambda each: each.units).array()
        self.units[is_no_order[self._owners] & sold.flags(lambda each: each.units > 0)] = 0

        self.gross, self.discounts, self.returns = figures[:3] * self.priced[self._owners]
        self.discounts += self._spread(self._minor("discount"), self._worth())
        self._take_out(self._minor("tax_in_prices"))
        self.shipping, self.tax = self._minor("shipping"), self._minor("tax")
        explained = self._sums(self.gross - self.discounts - self.returns) + self.shipping + self.tax
        self.total = np.where(has_total, self._minor("total"), explained)
        self.adjustments = self.total - explained

    @property
    def are_refunded(self) -> Flags:
        return self._batch.orders["refunds"].flags() | (self._sums(self._later.flags() * 1) > 0)

    def of_order(self, position: int) -> Account:
        orders, lines = self._batch.orders, self._batch.lines
        rows = range(*self.bounds[position : position + 2])
        figures = [each[rows.start : rows.stop].tolist() for each in self._of_lines]
        charges = (int(each[position]) for each in (self.shipping, self.tax, self.adjustments))
        priced = bool(self.priced[position])
        later = [
            _later_line(at, amounts, lines["returned_at"][row])
            for at, row in enumerate(rows)
            if priced and (amounts := self._later[row])
        ]
        amounts = Amounts._make((*map(sum, figures), *charges))
        account = Account._make((self.status[position], priced, amounts, *figures, later))
        is_marked = orders["payment_status"][position] == "refunded"
        items = [lines["item"][row] for row in rows]
        add_refunds(account, orders["refunds"][position], items, is_marked, self.steps[position])
        return account

    @property
    def _of_lines(self) -> tuple[NDArray[Any], ...]:
        return self.units, self.gross, self.discounts, self.returns

    def _statuses(self, is_no_order: Flags, credits: Flags) -> NDArray[Any]:
        orders, steps = self._batch.orders, self._batch.fulfilments
        status = orders["status"].array()
        status[is_no_order] = np.where(credits[is_no_order], "credit_note", "adjustment").tolist()
        is_open = orders["status"].flags(("pending", "unknown").__contains__) & ~is_no_order
        # Once goods have gone it is a sale, and a debt.
        is_open[steps.owners[steps["stage"].flags(SHIPPED_STAGES.__contains__)]] = False
        status[is_open & orders["payment_status"].flags(NEVER_PAID.__contains__)] = "not_paid"
        return status

    def _take_out(self, tax: Numbers) -> None:
        """Takes `tax` out of what was paid, and the same rate out of the discounts."""
        if not tax.any():
            return
        owners, is_taxed = self._owners, self._batch.lines["item"].flags(_is_taxed)
        is_taxed |= (self._sums(is_taxed * 1) == 0)[owners]
        worth = self._worth() * is_taxed
        paid = self._sums(worth)[owners]
        bare = _scaled(self.discounts, paid - tax[owners], np.maximum(paid, 1))
        bare = np.where(is_taxed & (paid > 0), bare, self.discounts)
        self.gross, self.discounts = self.gross - self.discounts - self._spread(tax, worth) + bare, bare

    def _minor(self, field: str) -> Numbers:
        amounts = combined(_minor_or_zero, self._batch.orders[field], self.steps)
        return np.where(self.priced, amounts.array(np.int64), 0)

    def _worth(self) -> Numbers:
        return np.asarray(np.maximum(self.gross - self.discounts, 0))

    def _sums(self, of_lines: Numbers) -> Numbers:
        return np.diff(np.append(0, np.cumsum(of_lines))[self.bounds])

    def _spread(self, amounts: Numbers, weights: Numbers) -> Numbers:
        """`money.spread`, for each order."""
        owners = self._owners
        if not amounts.any():
            return np.zeros_like(weights)
        weights = np.where(self._sums(weights)[owners] == 0, 1, weights)
        running = np.append(0, np.cumsum(weights))
        so_far, whole = running[1:] - running[self.bounds][owners], self._sums(weights)[owners]
        return _scaled(amounts[owners], so_far, whole) - _scaled(amounts[owners], so_far - weights, whole)


def account_for(order: Order, currency: str) -> Account:
    return Accounts(OrderColumns.of([order]), repeated(currency, 1)).of_order(0)


def _later_line(position: int, amounts: Amounts, at: datetime) -> RefundAccount:
    moved = Moved(position, amounts.units, amounts.returns, amounts.gross, amounts.discounts)
    return RefundAccount(at, -amounts.net, True, amounts, [moved])


def _is_taxed(item: Item) -> bool:
    """A gift card is taxed when it is spent."""
    return item.ships or infer_kind(item.name, False) != "gift_card"


def _minor_or_zero(amount: Decimal | None, step: int) -> int:
    return to_minor(amount, step) if amount else 0


def _scaled(amounts: Numbers, above: Numbers, below: Numbers) -> Numbers:
    """With halves away from zero. In rupiah the products can pass 64 bits."""
    may_overflow = float(abs(amounts).max(initial=0)) * float(abs(above).max(initial=0)) > 2**61
    product = (amounts.astype(object) if may_overflow else amounts) * above
    return np.asarray(np.sign(product) * ((2 * abs(product) + below) // (2 * below)), np.int64)
