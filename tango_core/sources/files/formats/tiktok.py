"""TikTok Shop's orders: a row per line, and each repeats its order's amount and shipping."""

import re
from collections.abc import Iterator
from functools import partial

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import ZERO, Fulfilment, Item, Line, Order, Payment, Refund
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import marked_currency, needing
from tango_core.sources.files.formats.sales_rows import (
    Values,
    buyer_in,
    each_order,
    first_text,
    line_worth,
    listed_item,
)
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_BEFORE, _AFTER = "SKU Subtotal Before Discount", "SKU Subtotal After Discount"
_AMOUNTS = (
    "Quantity",
    _BEFORE,
    _AFTER,
    "Shipping Fee After Discount",
    "Taxes",
    "Order Amount",
    "Order Refund Amount",
)
_TIMES = ("Created Time", "Paid Time", "Shipped Time", "Delivered Time", "Cancelled Time")
_NAMES = (
    "Order ID",
    "SKU ID",
    "Seller SKU",
    "Product Name",
    "Variation",
    "Product Category",
    "Buyer Username",
)
_COLUMNS = {name: name for name in (*_AMOUNTS, *_TIMES, *_NAMES)} | {
    "city": "City",
    "region": "State, Province",
    "country": "Country",
}
# A workbook explains its columns in a row below the header.
_EXPLANATIONS = re.compile(r"Platform unique order ID\..*", re.DOTALL)


def _recognise(header: Header) -> Columns | None:
    if not header.has("Order ID", "SKU ID", "Order Substatus, SKU Subtotal After Discount"):
        return None
    needing(
        header,
        "a TikTok Shop export",
        "Created Time",
        "Product Name",
        "Quantity",
        _BEFORE,
        _AFTER,
        "Order Amount",
    )
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[OrderColumns]:
    values = Values(table.numbers(*_AMOUNTS), table.dates(*_TIMES))
    return each_order(table, "Order ID", partial(_order, values, marked_currency(table, "Order Amount")))


def _order(values: Values, currency: str, number: str, rows: list[Row]) -> Order:
    """Its status words are in the seller's language, so it goes by its times."""
    user, lines = first_text(rows, "Buyer Username"), [_line(values, row) for row in rows]
    # A name with stars in it fits many people.
    buyer = buyer_in(rows, f"tiktok:{user}" if user and "*" not in user else "")
    order = Order("tiktok", number, values.needed_time(rows, "Created Time"), lines, buyer, currency=currency)
    order.channel, order.payment_method, order.total = "tiktok", "TikTok", values.once(rows, "Order Amount")
    order.shipping = values.once(rows, "Shipping Fee After Discount") or ZERO
    rest = (order.total or ZERO) - values.amount(rows, _AFTER) - order.shipping
    # The tax may be the order's or each line's, and where the amount has no room for it, it is in the prices.
    order.tax = min(
        values.once(rows, "Taxes") or ZERO, values.amount(rows, "Taxes"), key=lambda x: abs(rest - x)
    )
    order.tax_in_prices = order.tax if abs(rest) < abs(rest - order.tax) else ZERO
    paid, shipped, delivered, order.cancelled_at = (values.time(rows, field) for field in _TIMES[1:])
    order.payment_status = "paid" if paid else "pending"
    order.payments = [Payment("paid", at=paid)] if paid else ()
    order.fulfilments = [
        Fulfilment(x, at) for x, at in (("shipped", shipped), ("delivered", delivered)) if at
    ]
    order.status = "delivered" if delivered else "shipped" if shipped else "pending"
    if all(values.time(row, "Cancelled Time") for row in rows):
        order.status = "cancelled"
    elif refunded := values.amount(rows, "Order Refund Amount"):
        order.refunds = [Refund(refunded)]
    return order


def _line(values: Values, row: Row) -> Line:
    options = [x.strip() for x in row.text("Variation").split(",") if x.strip() not in ("", "Default")]
    sku, name = row.read(cells.identifier, "Seller SKU"), variant_name(row.text("Product Name"), options)
    item = listed_item(sku, name) if sku else Item("", name, f"tiktok:{row.read(cells.identifier, 'SKU ID')}")
    item = item._replace(category=row.text("Product Category"))
    before = values.price(row, _BEFORE)
    return line_worth(item, values.quantity(row, "Quantity"), before, before - values.price(row, _AFTER))


FORMAT = Format("TikTok Shop orders", _recognise, _read, ("Order ID", "Created Time"), _EXPLANATIONS)
