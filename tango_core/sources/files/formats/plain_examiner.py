"""Chooses the reading of a plain table that its own totals bear out.

- Totals may stand on every row of an order or on one.
- The price is the whole line's if the totals agree only that way, or if each product's price grows with its
  quantity. Totals that leave out the quantities, though each product has one price, are not read.
- The discount comes off the line, each unit or the order, or is a share, whichever the totals agree with.
  Where `total` or `order_total` has none taken off, the prices are already after it.
- What a total lacks is a discount. What it has over the prices is the tax and shipping columns, and the rest
  is in `adjustments` and not in net sales. A line whose total is above its `list price` sold for more.
- Tax that no total adds is inside the prices if `order_total` or its rate shows that, and otherwise on top. A
  bare rate is then read only beside `order_total`.
- A `shipping cost` that no total adds is not read, as it may be what the shop paid.
- Without a price, a line's total gives it. That is after the discount, unless it is a subtotal. With only the
  total of an order of several lines, revenue is unknown.
- Totals that no reading explains are refused. `--map total=` leaves them unread.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tango_core.domain.advice import option
from tango_core.sources.files.formats.plain_bills import Bill, scopes_of
from tango_core.sources.files.formats.plain_charges import SHIPPING, TAXES, Charge, stated_tax, ways_to_read
from tango_core.sources.files.formats.plain_discounts import Discounts
from tango_core.sources.files.formats.plain_meanings import Reading
from tango_core.sources.files.formats.plain_prices import PricedBy, per_unit
from tango_core.sources.files.formats.plain_totals import FINAL, Fit, Sum, Total, fit_of, sums
from tango_core.sources.files.options import DiscountUnit
from tango_core.sources.files.table import InputTable, Unsuitable

# From this many discounted orders on, a fit is no chance.
_NO_CHANCE = 4


# Whether the bills have had their discounts taken off, and in which unit.
_Variant = tuple[bool, DiscountUnit | None, list[Bill]]


class _Trial(NamedTuple):
    fit: Fit
    way: Sum
    is_discounted: bool
    unit: DiscountUnit | None
    bills: list[Bill]


class Examiner:
    """Tries each reading on a sample of orders, one column of totals after another."""

    def __init__(
        self,
        table: InputTable,
        sample: list[Bill],
        discounts: Discounts,
        has_discounts: bool,
        prices: PricedBy | None,
    ) -> None:
        self._prices = prices
        self._table, self._bills, self._discounts = table, sample, discounts
        self._taxes, self._shipping = (ways_to_read(fields, sample) for fields in (TAXES, SHIPPING))
        self._is_by_total = "price" not in table.filled
        self._has_discounts = has_discounts
        # Whether the sample has had its discounts taken off.
        self._is_discounted = False
        self._reading = Reading()

    def reading(self, totals: Sequence[str], source: str) -> Reading:
        stated = [total for total in totals if any(any(bill.each(total)) for bill in self._bills)]
        if not stated and self._prices == "line" and not self._is_by_total:
            self._reading.price_is_line_total, self._bills = True, _per_unit(self._bills)
        for total in stated:
            self._read_total(total, is_last=total == stated[-1])
        if not self._is_discounted:
            self._settle_discounts(source)
        self._settle_charges(source)
        self._reading.refund = Charge("refund", scopes_of("refund", self._bills)[0])
        return self._reading

    def _read_total(self, total: str, is_last: bool) -> None:
        best = self._best(total, self._bills, is_last)
        if not (self._reading.sums or self._is_by_total):
            divided = _per_unit(self._bills)
            if _wins(rival := self._best(total, divided, is_last), best, self._prices):
                if self._prices == "unit":
                    self._table.log.notes.append(
                        f"'{self._name(total)}' leaves out the quantities, though each product has one price "
                        "however many are sold."
                    )
                    return
                self._reading.price_is_line_total, self._bills, best = True, divided, rival
        if is_last and not self._is_discounted and not _shows_the_discounts(best):
            best = self._best_by_the_column(total)
        self._reading.sums.append((best.way, best.is_discounted))
        if best.is_discounted and not self._is_discounted:
            self._reading.discount, self._is_discounted = best.unit, True
        self._bills, follower = best.bills, Total(self._table, best.way)
        for bill in self._bills:
            follower.follow(bill)
        self._reading.totals_agree &= follower.was_always_met

    def _best(self, total: str, bills: list[Bill], is_last: bool) -> _Trial:
        if self._is_discounted:
            return self._best_among(total, [(True, None, bills)])
        after, before = list(self._discounted(bills, self._units(bills))), (False, None, bills)
        # In a tie, a later total is left to decide.
        return self._best_among(total, [*after, before] if is_last else [before, *after])

    def _best_by_the_column(self, total: str) -> _Trial:
        """The total does not show what the discounts are. That matters only if it holds other charges."""
        units = self._units(self._bills)
        best = self._best_among(total, self._discounted(self._bills, units[:1]))
        is_only_goods = total not in FINAL and best.way.scope == "line" and not _has_excess(best)
        if units[0] is None or is_only_goods:
            return best
        unit = self._discounts.unit_without_totals(self._bills)
        return self._best_among(total, self._discounted(self._bills, [unit]))

    def _best_among(self, total: str, variants: Iterable[_Variant]) -> _Trial:
        trials = []
        for is_discounted, unit, bills in variants:
            stated = [bill for bill in bills if any(bill.each(total))]
            for way in sums(total, scopes_of(total, bills), self._taxes, self._shipping):
                trials.append(_Trial(fit_of(way, stated), way, is_discounted, unit, bills))
                if trials[-1].fit.to_the_cent == len(stated):
                    return trials[-1]
        return max(trials, key=lambda trial: trial.fit)

    def _units(self, bills: list[Bill]) -> list[DiscountUnit | None]:
        if not (self._has_discounts and any(any(bill.each("discount")) for bill in bills)):
            return [None]
        # A line's total is usually after its discount.
        return [*([None] if self._is_by_total else []), *self._discounts.possible_units(bills)]

    def _discounted(self, bills: list[Bill], units: Sequence[DiscountUnit | None]) -> Iterator[_Variant]:
        for unit in units:
            tried = (self._discounts.tried(bill, unit) if unit else bill.copy() for bill in bills)
            yield True, unit, list(map(_less_order_discount, tried))

    def _settle_discounts(self, source: str) -> None:
        """No total is after them."""
        if any(way.field == "order_total" for way, _ in self._reading.sums):
            self._reading.takes_order_discount = False
        # A line's total is after its discount, unless it is a subtotal or, like Amazon's, a price.
        is_before = not self._is_by_total or re.search("sub|item.price", self._name(source).lower())
        if self._has_discounts and is_before:
            totals = [way.field for way, _ in self._reading.sums]
            if totals and not self._table.options.discount:
                name = self._name(totals[-1])
                if totals[-1] in FINAL:
                    self._table.log.notes.append(
                        f"'{name}' shows that the prices are already after '{self._discounts.name}'."
                    )
                    return
                if "sub" not in name.lower() and not self._table.earlier.discount:
                    raise Unsuitable(
                        f"has a '{name}' that does not have '{self._discounts.name}' taken off. If the "
                        f"prices are already after it, add {option('map', 'discount=')}. If it is still to "
                        f"come off, say how with {option('discount', 'amount')}, `unit`, `order`, `percent` "
                        "or `fraction`.",
                        self._discounts.question_beside(totals[-1], self._bills),
                    )
            self._reading.discount = unit = self._discounts.unit_without_totals(self._bills)
            self._bills = [self._discounts.tried(bill, unit) for bill in self._bills]
        if self._reading.takes_order_discount:
            self._bills = list(map(_less_order_discount, self._bills))

    def _settle_charges(self, source: str) -> None:
        reading, ways = self._reading, [way for way, _ in reversed(self._reading.sums)]
        last = ways[0].field if ways else source
        if source in FINAL and self._shipping:
            for bill in self._bills:
                bill.lower_prices(self._shipping[0].of(bill))
        reading.tax = next((way.tax for way in ways if way.tax), None)
        if not reading.tax and (stated := stated_tax(self._taxes, self._bills, self._table.places.columns)):
            reading.tax, is_inside = stated
            is_paid = last == "order_total" or source in FINAL
            reading.tax_is_in_prices = is_paid or (last in FINAL if is_inside is None else is_inside)
        elif not reading.tax and last == "order_total" and self._taxes:
            reading.tax, reading.tax_is_in_prices = self._taxes[-1], True
        reading.shipping = next((way.shipping for way in ways if way.shipping), None)
        if not reading.shipping and self._shipping:
            likely = self._shipping[0]
            # Beside the lines, a "shipping cost" that no total holds may be what the shop paid.
            is_a_cost = "cost" in self._name(likely.field).lower() or (ways and last == "order_total")
            reading.shipping = None if likely.field == "shipping" and is_a_cost else likely
        reading.shipping_is_in_prices = source in FINAL

    def _name(self, field: str) -> str:
        return self._table.places.columns[field]


def _per_unit(bills: Sequence[Bill]) -> list[Bill]:
    divided = [bill.copy() for bill in bills]
    for bill in divided:
        for line in bill.lines:
            per_unit(line)
    return divided


def _less_order_discount(bill: Bill) -> Bill:
    bill.discount += bill.amount("order_discount", "order")
    return bill


def _is_discounted(bill: Bill) -> bool:
    return any(bill.each("discount")) or any(bill.each("order_discount"))


def _explains(trial: _Trial, is_telling: Callable[[Bill], bool]) -> bool:
    """Whether it holds for most of the orders that can tell, if there are any."""
    telling = [bill for bill in trial.bills if any(bill.each(trial.way.field)) and is_telling(bill)]
    return not telling or fit_of(trial.way, telling).roughly > len(telling) / 2


def _has_excess(trial: _Trial) -> bool:
    return any(trial.way.excess(bill) > 0 and not trial.way.is_met_by(bill) for bill in trial.bills)


def _shows_the_discounts(trial: _Trial) -> bool:
    """Beside charges that no column shows, a few orders may fit any reading by chance."""
    stated = sum(any(bill.each(trial.way.field)) for bill in trial.bills)
    telling = sum(map(_is_discounted, trial.bills))
    is_chance = 0 < telling < _NO_CHANCE and trial.fit.alike < stated and _has_excess(trial)
    return _explains(trial, _is_discounted) and not is_chance


def _wins(rival: _Trial, best: _Trial, prices: PricedBy | None) -> bool:
    """Whether the price is the line's. One order is no proof, since two for the price of one looks alike."""
    if prices == "line":
        return rival.fit[:3] >= best.fit[:3]
    is_better = rival.fit[:3] > best.fit[:3]
    return is_better and _explains(rival, lambda bill: any(line.quantity != 1 for line in bill.lines))
