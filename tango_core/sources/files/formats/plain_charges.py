"""What a plain table's orders charge beside their goods: tax and shipping."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tango_core.domain.records import ZERO, Order, Refund
from tango_core.sources.files.formats.plain_bills import CENT, Bill, Scope, is_a_return, scopes_of, value_of

TAXES = ("order_tax", "tax", "tax_rate")
SHIPPING = ("order_shipping", "line_shipping", "shipping")
# Hungary's 27% is the highest.
MOST_TAX = Decimal("0.28")
_MOST_SALES_TAX = Decimal("0.115")
# In percent, of the countries whose prices hold their tax.
_VAT_RATES = "2.6 5 5.5 6 7 7.7 8 8.1 9 10 12 13 13.5 14 15 16 17 18 19 20 21 22 23 24 25 25.5 27"
_RATES = [Decimal(rate) / 100 for rate in _VAT_RATES.split()]


class Charge(NamedTuple):
    """One way to read a column of tax or shipping."""

    field: str
    scope: Scope
    is_rate: bool = False

    def of(self, bill: Bill) -> Decimal:
        if self.scope == "line":
            return sum(self.by_line(bill), ZERO)
        figure = bill.amount(self.field, "order")
        return _share(figure) * bill.net if self.is_rate else figure

    def by_line(self, bill: Bill) -> list[Decimal]:
        figures = [figure or ZERO for figure in bill.each(self.field)]
        if not self.is_rate:
            return figures
        # The order's discount lowers each line's tax alike.
        left = bill.net / (bill.net + bill.discount) if bill.discount and bill.net > 0 else 1
        pairs = zip(figures, bill.lines, strict=True)
        return [_share(rate) * (value_of(line) - line.discount) * left for rate, line in pairs]

    def signed(self, bill: Bill) -> Decimal:
        """Below zero for what went back with a return."""
        if self.scope == "order":
            return -self.of(bill) if bill.is_a_return else self.of(bill)
        pairs = zip(self.by_line(bill), bill.lines, strict=True)
        return sum((-amount if is_a_return(line) else amount for amount, line in pairs), ZERO)


def _share(rate: Decimal) -> Decimal:
    return rate if rate < 1 else rate / 100


def ways_to_read(fields: Sequence[str], sample: Sequence[Bill]) -> list[Charge]:
    """The likeliest first."""
    ways = []
    for field in fields:
        if any(any(bill.each(field)) for bill in sample):
            has_percent_signs = any("%" in cell for bill in sample for cell in bill.batch.cells(field))
            if field != "tax_rate" and not has_percent_signs:
                ways += [Charge(field, scope) for scope in scopes_of(field, sample)]
            if field in TAXES:
                ways.append(Charge(field, "line", is_rate=True))
    return ways


def stated_tax(
    ways: Sequence[Charge], sample: Sequence[Bill], names: Mapping[str, str]
) -> tuple[Charge, bool | None] | None:
    """For tax that no total adds: its reading, and whether its rate shows that the prices hold it."""
    for way in ways:
        pairs = [(way.of(bill), bill.net) for bill in sample if way.of(bill)]
        # A figure that stays the same whatever the goods are worth is a rate, which does not say.
        is_a_rate = way.is_rate or 2 * len({tax for tax, _ in pairs}) <= len({net for _, net in pairs})
        if is_a_rate or any(tax > MOST_TAX * net + CENT for tax, net in pairs):
            continue
        # Texas's 8.25% on top is also 9% inside, so only the column's name can vouch for a low rate.
        is_vat = any(word in names[way.field].lower() for word in ("vat", "gst"))
        inside = sum(
            _is_vat(tax, net - tax) and (is_vat or tax > _MOST_SALES_TAX * net) for tax, net in pairs
        )
        on_top = sum(_is_vat(tax, net) for tax, net in pairs)
        if inside == on_top:
            return way, None if inside else False
        return way, inside > max(on_top, len(pairs) / 2)
    return None


def _is_vat(tax: Decimal, goods: Decimal) -> bool:
    return any(abs(goods * rate - tax) <= CENT for rate in _RATES)


@dataclass(slots=True)
class Charges:
    """What one bill adds to its order."""

    discount: Decimal = ZERO
    shipping: Decimal = ZERO
    tax: Decimal = ZERO
    tax_in_prices: Decimal = ZERO
    # What was charged, where the rest does not come to it.
    total: Decimal | None = None
    # The part of that which no column explains.
    unexplained: Decimal = ZERO
    # The money that a column says went back.
    refund: Decimal = ZERO


def add_charges(order: Order, of_its_rows: Iterable[Charges | None]) -> None:
    if not (bills := list(filter(None, of_its_rows))):
        return
    for each in bills:
        order.discount += each.discount
        order.shipping += each.shipping
        order.tax += each.tax
        order.tax_in_prices += each.tax_in_prices
    first, *later = bills
    if first.total is not None and all(line.returned_at for line in order.lines if is_a_return(line)):
        order.total = None if any(each.total for each in later) else first.total
    if order.total is not None:
        order.total += sum(each.shipping + each.tax for each in later)
    for refund in order.refunds:
        refund.amount += order.shipping + order.tax - order.tax_in_prices - order.discount + first.unexplained
    # Negative lines already say what came back.
    if (stated := max(each.refund for each in bills)) and not any(map(is_a_return, order.lines)):
        order.refunds = [Refund(stated)]
