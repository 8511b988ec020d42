"""Exports that Tango knows and does not read. Some would pass for plain tables and give wrong figures."""

from tango_core.sources.files.header import Header
from tango_core.sources.files.table import Unsuitable

_AMAZON = "amazon-order-id, settlement-id, Abrechnungsnummer"
_SIGNATURES = {
    ("Order", "Kind", "Gateway", "Amount"): "a Shopify transactions export, which lists no products sold. "
    "Import the orders export instead.",
    ("Sale Date", "Order ID", "Number of Items"): "Etsy's export of orders, which lists no products sold. "
    "Download the one of type Order Items instead.",
    (_AMAZON,): "an Amazon report that Tango does not read. Download the All Orders report or the "
    "date-range transaction report instead.",
}


def refuse(header: Header) -> None:
    if header.mapping:
        return
    for signature, description in _SIGNATURES.items():
        if header.has(*signature):
            raise Unsuitable(f"is {description}")
