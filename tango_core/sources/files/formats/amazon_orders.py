"""Amazon's All Orders report, and its order report: a row per line, whose amounts are the line's totals.

The amounts hold tax outside North America. A pending order counts, in `unpaid_sales`. Another shop's order
that Amazon only ships is skipped.
"""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.records import AT_AMAZON, ZERO, Fulfilment, Line, Order, OrderStatus
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing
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

_TAXES = ("item-tax", "shipping-tax", "gift-wrap-tax")
_AMOUNTS = (
    *("item-price", "shipping-price", "gift-wrap-price", "vat-exclusive-item-price"),
    *("item-promotion-discount", "ship-promotion-discount", *_TAXES),
)
_TIMES = ("purchase-date", "last-updated-date")
_OTHERS = (
    "order-status",
    "item-status",
    "fulfillment-channel",
    "sales-channel",
    "product-name",
    "sku",
    "currency",
)
_COLUMNS = {name: name for name in (*_AMOUNTS, *_TIMES, *_OTHERS)} | {
    "order": "amazon-order-id, order-id",
    "quantity": "quantity, quantity-purchased",
    "name": "buyer-name",
    "email": "buyer-email",
    "city": "ship-city",
    "region": "ship-state",
    "country": "ship-country",
}
_TAX_INSIDE = ("EUR", "GBP", "SEK", "PLN", "AUD", "JPY", "INR", "AED", "SAR")
_CENT = Decimal("0.01")


def _recognise(header: Header) -> Columns | None:
    if not header.has("purchase-date", "amazon-order-id, order-item-id", "order-status, quantity-purchased"):
        return None
    # A merchant's own table may have such names, but not these.
    if not header.has("amazon-order-id, ship-service-level"):
        return None
    needing(header, "an Amazon report", _COLUMNS["order"], _COLUMNS["quantity"], "sku")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[OrderColumns]:
    table.log.notes.append(
        "Amazon's orders have no refunds or fees. Its date-range transaction report adds them."
    )
    values = Values(table.numbers("quantity", *_AMOUNTS, usual="point"), table.dates(*_TIMES))
    return each_order(table, "order", partial(_order, table, values))


def _order(table: InputTable, values: Values, number: str, rows: list[Row]) -> Order | None:
    if rows[0].read(cells.keyword, "sales-channel").startswith("non_amazon"):
        table.log.skipped["another shop's order that Amazon only ships"] += len(rows)
        return None
    status, word = _status(table, rows[0]), rows[0].read(cells.keyword, "order-status")
    if not (
        live := [
            row for row in rows if row.read(cells.keyword, "item-status") not in ("cancelled", "canceled")
        ]
    ):
        status = "cancelled"
    elif status != "cancelled" and len(live) < len(rows):
        table.log.skipped["cancelled line of an order that went ahead"] += len(rows) - len(live)
    live = rows if status == "cancelled" else live
    currency = cells.currency(first_text(rows, "currency"))
    is_inside = currency in _TAX_INSIDE
    # Amazon may not have priced an order that it has yet to charge.
    may_lack_prices = status == "pending" or "item-price" not in table.columns
    lines = [_line(values, row, is_inside, may_lack_prices) for row in live]
    order = Order(
        "amazon", number, values.needed_time(rows, "purchase-date"), lines, buyer_in(rows), status, currency
    )
    order.channel, order.payment_method = "amazon", "Amazon"
    order.payment_status = "pending" if word == "pending" else "" if status == "cancelled" else "paid"
    if rows[0].read(cells.keyword, "fulfillment-channel") in ("amazon", "afn"):
        order.location = AT_AMAZON

    order.tax = values.amount(live, *_TAXES)
    shipping, wrapping = (
        values.amount(live, f"{charge}-price") - (values.amount(live, f"{charge}-tax") if is_inside else 0)
        for charge in ("shipping", "gift-wrap")
    )
    order.shipping = max(shipping - abs(values.amount(live, "ship-promotion-discount")), ZERO)
    goods = sum(line.stated[0] - line.stated[1] for line in lines if line.stated)
    order.total = goods + order.shipping + wrapping + order.tax
    changed_at = values.time(rows, "last-updated-date")
    if status == "cancelled":
        order.cancelled_at = changed_at
    elif status in ("shipped", "delivered"):
        order.fulfilments = [Fulfilment(status, changed_at)]
    elif word == "partially_shipped":
        order.fulfilments = [Fulfilment("partly_shipped")]
    return order


def _status(table: InputTable, row: Row) -> OrderStatus:
    word = row.read(cells.keyword, "order-status")
    if word.startswith("shipped"):
        return "delivered" if word.endswith("delivered_to_buyer") else "shipped"
    if word.startswith(("pending", "unshipped", "shipping", "partially_shipped")):
        return "pending"
    if word in ("cancelled", "canceled", "unfulfillable"):
        return "cancelled"
    if word:
        raise row.refusal(
            "order-status", f"'{row.text('order-status')}' is none of Amazon's. Download it again."
        )
    return "unknown"


def _line(values: Values, row: Row, is_tax_inside: bool, may_lack_price: bool) -> Line:
    item = listed_item(row.read(cells.identifier, "sku"), row.text("product-name"))
    quantity, price = values.quantity(row, "quantity"), values.stated(row, "item-price")
    if price is None and may_lack_price and quantity:
        return Line(item, quantity, None)
    if price is None and values.amount(row, "item-tax"):
        raise row.refusal("item-price", "it is empty, though the line has tax. Download the report again.")
    price, discount = price or ZERO, abs(values.amount(row, "item-promotion-discount"))
    if is_tax_inside and (tax := values.amount(row, "item-tax")):
        paid = _without_tax(price, discount, tax)
        price = values.stated(row, "vat-exclusive-item-price") or paid + discount
        discount = max(price - paid, ZERO)
    return line_worth(item, quantity, price, discount)


def _without_tax(price: Decimal, discount: Decimal, tax: Decimal) -> Decimal:
    """What the goods cost. The price holds tax, and the discount does if that gives a rounder rate."""
    simple = price - discount - tax
    if not discount or simple <= 0 or (square := simple**2 - 4 * discount * tax) < 0:
        return simple
    # The price is (paid + discount) * (1 + tax / paid).
    solved = ((simple + square.sqrt()) / 2).quantize(_CENT)
    return min((solved, simple), key=lambda paid: abs(200 * tax / paid - round(200 * tax / paid)))


FORMAT = Format("Amazon orders", _recognise, _read, ("order", "purchase-date"))
