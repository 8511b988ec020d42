"""Exports that Tango knows and does not read. Some would pass for plain tables and give wrong figures."""

from tango_core.sources.files.header import Header
from tango_core.sources.files.table import Unsuitable

_AMAZON = (
    "an Amazon report, which Tango does not read by itself. Its item-price is a line's total, so name the "
    "columns: `--map order_id=amazon-order-id --map date=purchase-date --map line_total=item-price`."
)
_SIGNATURES = {
    ("Order", "Kind", "Gateway", "Amount"): "a Shopify transactions export, which lists no products sold. "
    "Import the orders export instead.",
    ("Sale Date", "Order ID", "Number of Items"): "Etsy's export of orders, which lists no products sold. "
    "Download the one of type Order Items instead.",
    ("Gross Sales", "Transaction ID", "Total Collected"): "Square's export of transactions, which lists no "
    "products sold. Export the Items Detail CSV instead.",
    ("amazon-order-id",): _AMAZON,
    ("order-item-id", "purchase-date", "item-price"): _AMAZON,
}


def refuse(header: Header) -> None:
    for signature, description in _SIGNATURES.items():
        if header.has(*signature) and not header.mapping:
            raise Unsuitable(f"is {description}")
