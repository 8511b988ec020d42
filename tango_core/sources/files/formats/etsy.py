"""Etsy's sold order items: a row per line, with the order's charges on its first.

A product is a listing and its variations, whatever its title. Dates are month first unless the file shows
otherwise. The file has no refunds or cancellations.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from tango_core.domain.product_match import variant_name
from tango_core.domain.records import ZERO, Buyer, Fulfilment, Item, Order, Payment
from tango_core.domain.text import caseless
from tango_core.domain.variants import look_by_names
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import needing, read_lines, required
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import grouped
from tango_core.sources.files.table import Format, InputTable

_CHARGES = ("Discount Amount", "InPerson Discount", "Order Shipping", "Shipping Discount", "Order Sales Tax")
_TIMES = ("Sale Date", "Date Paid", "Date Shipped")
_ITEM = ("Listing ID", "Item Name", "Variations", "SKU")
_OTHERS = (
    "Order ID",
    "Buyer",
    "Ship Name",
    "Ship City",
    "Ship State",
    "Ship Country",
    "Currency",
    "Coupon Code",
    "Payment Type",
    "InPerson Location",
)
_COLUMNS = {"quantity": "Quantity", "price": "Price"} | {
    name: name for name in (*_CHARGES, *_TIMES, *_ITEM, *_OTHERS)
}
# Sellers in Britain get their own words.
_COLUMNS |= {
    name: f"{name}, {british}"
    for name, british in {
        "Order Shipping": "Order Delivery",
        "Shipping Discount": "Delivery Discount",
        "Date Shipped": "Date Posted, Date Dispatched",
        **{f"Ship {part}": f"Delivery {part}" for part in ("Name", "City", "State", "Country")},
    }.items()
}
_METHODS = {"online_cc": "Etsy Payments", "paypal": "PayPal"}
_BUYER = re.compile(r"(.*?)\s*\(([^()]+)\)")


def _recognise(header: Header) -> Columns | None:
    if not header.has("Listing ID", "Item Name, Variations", "Sale Date, Transaction ID"):
        return None
    needing(header, "an Etsy export", "Order ID", "Sale Date", "Item Name", "Quantity")
    return header.find(_COLUMNS)


def _item(listing: str, title: str, variations: str, sku: str) -> Item:
    """A listing's title changes, and what a buyer has had written on it is no variant."""
    pairs = (each.partition(":") for each in re.split(r",(?=[^,:]+:)", variations))
    named = [
        (name if value else "", cells.text(value or name))
        for name, _, value in pairs
        if name and not name.lower().startswith("personali")
    ]
    options, number = [value for _, value in named], cells.identifier(listing)
    size, color = look_by_names(named)
    key = number and "/".join([f"etsy:{number}", *map(caseless, options)])
    return Item(cells.identifier(sku), variant_name(cells.text(title), options), key, size=size, color=color)


def _buyer(row: Row) -> Buyer:
    """Someone who checked out as a guest has no user name."""
    found = _BUYER.fullmatch(row.text("Buyer"))
    name, key = (found[1], f"etsy:{found[2].lower()}") if found else (row.text("Buyer"), "")
    country = row.read(cells.country, "Ship Country")
    return Buyer(
        key, name or row.text("Ship Name"), "", row.text("Ship City"), row.text("Ship State"), country
    )


def _read(table: InputTable) -> Iterator[Order]:
    table.log.notes.append("Etsy's export shows no refunds, cancellations or fees, so sales are before them.")
    numbers = table.numbers("quantity", "price", *_CHARGES, usual="point")
    moment = table.dates(*_TIMES, usual="mdy").moment
    for batch, keys, spans in grouped(table, Batch.required_identifiers, "Order ID"):
        lines = read_lines(table, batch, batch.read(_item, *_ITEM), numbers)
        placed, paid, shipped = (
            required(batch, moment, "Sale Date"),
            *(batch.read(moment, field) for field in _TIMES[1:]),
        )
        charges = [batch.read(numbers.amount, field) for field in _CHARGES]
        for number, (start, stop) in zip(keys, spans, strict=True):
            head, sent = Row(batch, start), shipped[start:stop]
            discount, in_person, shipping, off_shipping, tax = (_once(each[start:stop]) for each in charges)
            order = Order("etsy", number, placed[start], lines[start:stop], _buyer(head), channel="etsy")
            order.currency, order.discount_code = (
                head.read(cells.currency, "Currency"),
                head.text("Coupon Code"),
            )
            order.discount, order.shipping, order.tax = (
                discount + in_person,
                max(shipping - off_shipping, ZERO),
                tax,
            )
            method, order.location = head.text("Payment Type"), head.text("InPerson Location")
            order.payment_method = _METHODS.get(method, method)
            if paid[start]:
                order.payment_status, order.payments = "paid", [Payment("paid", at=paid[start])]
            if "Date Shipped" in table.columns:
                order.status = "shipped" if all(sent) else "pending"
                order.fulfilments = [
                    Fulfilment("shipped", at) for at in sorted(set(filter(None, sent)), key=str)
                ]
                if order.status == "pending":
                    for line, sent_at in zip(order.lines, sent, strict=True):
                        line.unshipped = 0 if sent_at else line.quantity
            yield order


def _once(amounts: list[Decimal | None]) -> Decimal:
    """It is on one row, wherever sorting has put that."""
    return max(abs(amount or ZERO) for amount in amounts)


FORMAT = Format("Etsy sold order items", _recognise, _read, ("Order ID", "Sale Date"))
