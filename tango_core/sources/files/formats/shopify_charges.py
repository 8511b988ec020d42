"""Works out what a Shopify order's totals mean, which the export leaves unsaid."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from tango_core.domain.records import ZERO, Order

_RATE = re.compile(r"(\d{1,3}(?:[.,]\d{1,6})?) ?%", re.ASCII)


class Charges(NamedTuple):
    """As the export states them."""

    subtotal: Decimal | None
    discount: Decimal
    shipping: Decimal
    tax: Decimal
    duties: Decimal
    total: Decimal | None

    def off_shipping(self, goods: Decimal) -> Decimal:
        """The part of the discount that the subtotal does not show."""
        if not (self.discount and self.shipping) or self.subtotal is None:
            return ZERO
        return min(max(self.discount - (goods - self.subtotal), ZERO), self.shipping, self.discount)

    def shortfall(self, goods: Decimal) -> Decimal:
        """How much more the subtotal says was sold than lines worth `goods` do."""
        if self.subtotal is None:
            return ZERO
        return self.subtotal - max(goods - self.discount + self.off_shipping(goods), ZERO)


def apply_charges(order: Order, charges: Charges, goods: Decimal, tax_names: Sequence[str]) -> None:
    """Duties are set nowhere, so they end up in `adjustments`."""
    off_shipping = charges.off_shipping(goods)
    off_lines = sum([line.discount for line in order.lines], ZERO)
    # `Discount Amount` includes the lines' own discounts.
    order.discount = max(charges.discount - off_shipping - off_lines, ZERO)
    order.shipping = charges.shipping - off_shipping
    order.tax, order.total = charges.tax, charges.total
    if not charges.tax or charges.total is None:
        return
    paid = goods - off_lines - order.discount
    left_over = charges.total - paid - order.shipping - charges.duties
    if abs(left_over) < abs(left_over - charges.tax):
        in_shipping = _tax_in_shipping(charges.tax, paid, order.shipping, tax_names)
        order.shipping -= in_shipping
        order.tax_in_prices = charges.tax - in_shipping


def _tax_in_shipping(tax: Decimal, goods: Decimal, shipping: Decimal, tax_names: Sequence[str]) -> Decimal:
    """Some shops tax shipping and some do not. The rate, as in `VAT 15%`, tells which this one did."""
    if shipping <= 0:
        return ZERO
    if goods <= 0:
        return min(tax, shipping)
    rate = sum(Decimal(found.replace(",", ".")) for found in _RATE.findall(" ".join(tax_names)))
    share = Decimal(rate) / (100 + rate)
    if not rate or abs(tax - goods * share) <= abs(tax - (goods + shipping) * share):
        return ZERO
    # Whole cents, or whole yen, so that the parts still add up once each is rounded.
    is_whole = all(amount == int(amount) for amount in (tax, goods, shipping))
    return round(tax * shipping / (goods + shipping), 0 if is_whole else 2)
