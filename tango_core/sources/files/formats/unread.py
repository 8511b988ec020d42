"""Exports that Tango knows and does not read. Some would pass for plain tables and give wrong figures."""

from tango_core.sources.files.header import Header
from tango_core.sources.files.table import Unsuitable

_AS_PLAIN = "which Tango does not read yet. Copy its rows into a plain table with the columns "
_AS_ORDERS = _AS_PLAIN + "order_id, date, sku, name, quantity and unit_price."
_AS_PRODUCTS = _AS_PLAIN + "sku, name, price and stock."
_NO_SALES = "which lists no products sold. Import the shop's orders export instead."

_SIGNATURES = {
    ("Total Spent", "Total Orders", "Email"): f"a customers export, {_NO_SALES}",
    ("Order", "Kind", "Gateway", "Amount"): f"a Shopify transactions export, {_NO_SALES}",
    ("Amount Refunded", "Created (UTC), Created date (UTC)"): f"a Stripe payments export, {_NO_SALES}",
    ("Sale Date", "Listing ID", "Transaction ID"): f"an Etsy export, {_AS_ORDERS}",
    ("Gross Sales", "Net Sales", "Transaction ID"): f"a Square export, {_AS_ORDERS}",
    ("amazon-order-id",): f"an Amazon report, {_AS_ORDERS}",
    ("order-item-id", "purchase-date", "item-price"): f"an Amazon report, {_AS_ORDERS}",
    ("Regular price", "In stock?", "Type"): f"a WooCommerce products export, {_AS_PRODUCTS}",
}


def refuse(header: Header) -> None:
    for signature, description in _SIGNATURES.items():
        if header.has(*signature):
            raise Unsuitable(f"is {description}")
