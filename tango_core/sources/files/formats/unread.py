"""Exports that Tango knows and does not read. Some would pass for plain tables and give wrong figures."""

from tango_core.domain.advice import option
from tango_core.sources.files.header import Header
from tango_core.sources.files.table import Unsuitable

_AMAZON = ("order_id=amazon-order-id", "date=purchase-date", "line_total=item-price")
_SIGNATURES = {
    ("Order", "Kind", "Gateway", "Amount"): "a Shopify transactions export, which lists no products sold. "
    "Import the orders export instead.",
    ("Sale Date", "Order ID", "Number of Items"): "Etsy's export of orders, which lists no products sold. "
    "Download the one of type Order Items instead.",
    ("Gross Sales", "Transaction ID", "Total Collected"): "Square's export of transactions, which lists no "
    "products sold. Export the Items Detail CSV instead.",
}


def refuse(header: Header) -> None:
    if header.mapping:
        return
    for signature, description in _SIGNATURES.items():
        if header.has(*signature):
            raise Unsuitable(f"is {description}")
    if header.has("amazon-order-id") or header.has("order-item-id", "purchase-date", "item-price"):
        raise Unsuitable(
            "is an Amazon report, which Tango does not read by itself. Its item-price is a line's total, so "
            f"name the columns: {option('map', *_AMAZON)}."
        )
