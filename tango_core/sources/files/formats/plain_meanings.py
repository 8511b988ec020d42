"""What a plain table's price, discount, tax and shipping columns mean."""

from dataclasses import dataclass, field
from decimal import Decimal

from tango_core.domain.records import ZERO
from tango_core.sources.files.formats.plain_bills import Bill, is_a_return, value_of
from tango_core.sources.files.formats.plain_charges import Charge, Charges
from tango_core.sources.files.formats.plain_totals import Sum
from tango_core.sources.files.options import DiscountUnit


@dataclass
class Reading:
    price_is_line_total: bool = False
    # None where there is none to take off, as when the prices are already after it.
    discount: DiscountUnit | None = None
    takes_order_discount: bool = True
    # The narrowest first, each with whether it is after the discounts.
    sums: list[tuple[Sum, bool]] = field(default_factory=list)
    tax: Charge | None = None
    tax_is_in_prices: bool = False
    shipping: Charge | None = None
    shipping_is_in_prices: bool = False
    refund: Charge | None = None
    # In every order of the sample.
    totals_agree: bool = True

    def charges_of(self, bill: Bill, excess: Decimal) -> Charges:
        """`excess` is what the bill's total has over its parts."""
        shipping, tax = (each.signed(bill) if each else ZERO for each in (self.shipping, self.tax))
        if self.shipping_is_in_prices:
            bill.lower_prices(abs(shipping))
        inside = ZERO
        if self.tax and self.tax_is_in_prices:
            if self.tax.is_rate and bill.net > 0:
                tax /= 1 + abs(tax) / bill.net
            inside = _tax_inside(bill, tax)
        # What comes back was worth only what was paid for it.
        if bill.is_a_return or bill.has_refunded_rows:
            bill.spread_discount()
        charges = Charges(bill.discount, shipping, tax, inside)
        if self.refund:
            charges.refund = self.refund.of(bill)
        if excess and bill.is_whole and not bill.is_a_return:
            charges.total, charges.unexplained = bill.net + shipping + tax - inside + excess, excess
        return charges


def _tax_inside(bill: Bill, tax: Decimal) -> Decimal:
    """An order's `tax_in_prices` is only for what it sold, so the prices of returns are lowered instead."""
    if not any(map(is_a_return, bill.lines)):
        return tax
    balance = sum((value_of(line) - line.discount) * (-1 if is_a_return(line) else 1) for line in bill.lines)
    if balance:
        bill.lower_prices((bill.net + bill.discount) * tax / balance)
    return ZERO
