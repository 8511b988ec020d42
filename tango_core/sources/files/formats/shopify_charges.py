"""Works out what Shopify orders' totals mean, which the export leaves unsaid."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tango_core.accounts.coded import Coded, Flags, listed
from tango_core.accounts.order_columns import Columns
from tango_core.domain.records import ZERO

_RATE = re.compile(r"(\d{1,3}(?:[.,]\d{1,6})?) ?%", re.ASCII)
# An array with a `Decimal` for each order, which NumPy's types cannot express.
Amounts = Any
NOTHING: Amounts = np.array(ZERO)


class Charges(NamedTuple):
    """As the export states them, with zero for a blank."""

    subtotal: Amounts
    discount: Amounts
    shipping: Amounts
    tax: Amounts
    duties: Amounts
    total: Amounts
    has_subtotal: Flags
    has_total: Flags

    def off_shipping(self, goods: Amounts) -> Amounts:
        """The part of the discount that the subtotal does not show."""
        unseen = np.maximum(self.discount - (goods - self.subtotal), NOTHING)
        most = np.minimum(self.shipping, self.discount)
        return np.where(self.has_subtotal, np.minimum(unseen, most), NOTHING)

    def shortfall(self, goods: Amounts) -> Amounts:
        """How much more the subtotal says was sold than lines worth `goods` do."""
        shown = np.maximum(goods - self.discount + self.off_shipping(goods), NOTHING)
        return np.where(self.has_subtotal, self.subtotal - shown, NOTHING)


def apply_charges(
    orders: Columns, charges: Charges, goods: Amounts, off_lines: Amounts, tax_names: Coded[str]
) -> None:
    """Duties are set nowhere, so they end up in `adjustments`."""
    off_shipping = charges.off_shipping(goods)
    # `Discount Amount` includes the lines' own discounts.
    discount = np.maximum(charges.discount - off_shipping - off_lines, NOTHING)
    shipping, in_prices = charges.shipping - off_shipping, np.full(len(goods), ZERO)
    paid = goods - off_lines - discount
    left_over = charges.total - paid - shipping - charges.duties
    for at in np.flatnonzero(charges.has_total & (abs(left_over) < abs(left_over - charges.tax))).tolist():
        in_shipping = _tax_in_shipping(charges.tax[at], paid[at], shipping[at], tax_names[at])
        shipping[at] -= in_shipping
        in_prices[at] = charges.tax[at] - in_shipping
    orders["discount"], orders["shipping"], orders["tax_in_prices"] = map(
        listed, (discount, shipping, in_prices)
    )


@lru_cache(maxsize=4096)
def _tax_in_shipping(tax: Decimal, goods: Decimal, shipping: Decimal, tax_names: str) -> Decimal:
    """Some shops tax shipping and some do not. The rate, as in `VAT 15%`, tells which this one did."""
    if shipping <= 0:
        return ZERO
    if goods <= 0:
        return min(tax, shipping)
    rate = sum(Decimal(found.replace(",", ".")) for found in _RATE.findall(tax_names))
    share = Decimal(rate) / (100 + rate)
    if not rate or abs(tax - goods * share) <= abs(tax - (goods + shipping) * share):
        return ZERO
    # Whole cents, or whole yen, so that the parts still add up once each is rounded.
    is_whole = all(amount == int(amount) for amount in (tax, goods, shipping))
    return round(tax * shipping / (goods + shipping), 0 if is_whole else 2)
