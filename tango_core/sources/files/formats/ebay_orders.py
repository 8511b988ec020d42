"""eBay's orders report: a row per line, and a row with the totals above those of an order with several."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import ZERO, Buyer, Fulfilment, Item, Line, Order, Payment
from tango_core.domain.variants import look_by_names
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing, worth
from tango_core.sources.files.formats.sales_rows import Values, buyer_in, each_order, first_text, listed_item
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import sign_in
from tango_core.sources.files.table import Format, InputTable

_AMOUNTS = {
    "price": "Sold For",
    "shipping": "Shipping And Handling, Postage And Packaging, Postage And Handling",
    "tax": "Seller Collected Tax",
    "ebay's tax": "eBay Collected Tax",
}
_TIMES = {
    "date": "Sale Date",
    "paid": "Paid On Date",
    "shipped": "Shipped On Date, Dispatched On Date, Posted On Date",
}
_COLUMNS = _AMOUNTS | _TIMES | {
    "order": "Order Number",
    "item": "Item Number",
    "title": "Item Title",
    "sku": "Custom Label",
    "variation": "Variation Details",
    "quantity": "Quantity",
    "vat": "Included VAT Rate",
    "tax in total": "eBay Collected Tax and Fees Included in Total, eBay Collected Tax Included in Total",
    "user": "Buyer Username",
    "name": "Buyer Name",
    "email": "Buyer Email",
    "city": "Ship To City, Post To City, Buyer City",
    "region": "Ship To State, Post To County, Post To State, Buyer State",
    "country": "Ship To Country, Post To Country, Buyer Country",
    "carrier": "Shipping Service, Delivery Service",
    "tracking": "Tracking Number",
}  # fmt: skip
_FOOTER = re.compile(r"\d+ record\(s\) downloaded|Seller ID ?: .*")


def _recognise(header: Header) -> Columns | None:
    if not header.has("Sales Record Number", "Sold For, Item Title"):
        return None
    needing(
        header, "an eBay orders report", "Order Number", "Item Title", "Quantity", "Sold For", "Sale Date"
    )
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[OrderColumns]:
    table.log.notes.append(
        "eBay's orders have no refunds, cancellations or fees. Its transaction report adds them."
    )
    values = Values(table.numbers("quantity", *_AMOUNTS, usual="point"), table.dates(*_TIMES))
    return each_order(table, "order", partial(_order, table, values))


def _order(table: InputTable, values: Values, number: str, rows: list[Row]) -> Order:
    sold = [row for row in rows if row.text("item") or row.text("title")]
    if not sold:
        raise rows[0].refusal("title", "the order has no row with an item. Download the report again.")
    summary = [row for row in rows if row not in sold]

    def charge(field: str) -> Decimal:
        return values.amount(summary, field) or values.amount(sold, field)

    lines = [Line(item_in(row), values.quantity(row, "quantity"), values.price(row, "price")) for row in sold]
    order = Order("ebay", number, values.needed_time(rows, "date"), lines, ebay_buyer(rows), channel="ebay")
    # eBay writes every other dollar with its country.
    sign = sold[0].read(sign_in, "price")
    order.currency, order.payment_method = "USD" if sign == "$" else cells.currency(sign), "eBay"
    order.shipping, order.tax = charge("shipping"), charge("tax")
    if not any(row.read(cells.flag, "tax in total") is False for row in rows):
        order.tax += charge("ebay's tax")
    order.total = worth(lines) + order.shipping + order.tax
    take_out_vat(order, values, rows)
    if paid_at := values.time(rows, "paid"):
        order.payment_status, order.payments = "paid", [Payment("paid", at=paid_at)]
    elif "paid" in table.columns:
        order.payment_status = "pending"
    if shipped_at := values.time(rows, "shipped"):
        order.status = "shipped"
        order.fulfilments = [
            Fulfilment("shipped", shipped_at, *(first_text(rows, x) for x in ("carrier", "tracking")))
        ]
    elif "shipped" in table.columns:
        order.status = "pending"
    return order


def item_in(row: Row) -> Item:
    """A listing without a label goes by its number."""
    named = re.findall(r"([^\[\],:]+):([^\[\],]+)", row.text("variation"))
    options, (size, color) = [value.strip() for _, value in named], look_by_names(named)
    sku = row.read(cells.identifier, "sku") or "/".join([row.read(cells.identifier, "item"), *options])
    return listed_item(sku, variant_name(row.text("title"), options))._replace(
        size=size or None, color=color or None
    )


def ebay_buyer(rows: Sequence[Row]) -> Buyer:
    user = first_text(rows, "user").lower()
    return buyer_in(rows, user and f"ebay:{user}")


def take_out_vat(order: Order, values: Values, rows: Sequence[Row]) -> None:
    """A seller who is registered for VAT states the rate that the prices and the postage hold."""
    rates = (row.read(lambda cell: values.numbers.amount(cell.replace("%", "")), "vat") for row in rows)
    if (rate := next(filter(None, rates), ZERO)) and not order.tax:
        goods, postage = (
            round(each * rate / (100 + rate), 2) for each in (worth(order.lines), order.shipping)
        )
        order.tax, order.tax_in_prices, order.shipping = goods + postage, goods, order.shipping - postage


FORMAT = Format("eBay orders", _recognise, _read, ("order", "date"), _FOOTER)
