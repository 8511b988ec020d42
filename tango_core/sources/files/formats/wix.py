"""Wix Stores' orders: a row per line, and each repeats its order's totals."""

from collections.abc import Iterator
from functools import partial

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import ZERO, Item, Line, Order, OrderStatus, Refund
from tango_core.domain.variants import look_by_names
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing, place_tax, required, worth
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.formats.sales_rows import Values, buyer_in, each_order
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_AMOUNTS = ("Qty", "Price", "Shipping rate", "Total tax", "Total", "Refunded amount", "Additional fees")
_NAMES = ("Order number", "Date created", "Time", "Item", "Variant", "SKU", "Currency", "Coupon code")
_COLUMNS = {name: name for name in (*_AMOUNTS, *_NAMES, "Payment method", "Fulfillment status")} | {
    "payment": "Payment status",
    "name": "Billing name, Recipient name",
    "email": "Contact email",
    "city": "Delivery city, Billing city",
    "region": "Delivery state name, Delivery state",
    "country": "Delivery country, Billing country",
}
_STAGES: dict[str, OrderStatus] = {
    **dict.fromkeys(("unfulfilled", "partially_fulfilled"), "pending"),
    **dict.fromkeys(("canceled", "cancelled"), "cancelled"),
    "fulfilled": "shipped",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Order number", "Date created", "Total order quantity, Additional checkout info"):
        return None
    needing(header, "a Wix export of orders", "Item", "Qty", "Price", "Total")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[OrderColumns]:
    values = Values(table.numbers(*_AMOUNTS, usual="point"), table.dates("Date created"))
    return each_order(table, "Order number", partial(_order, values, Statuses(table)))


def _order(values: Values, statuses: Statuses, number: str, rows: list[Row]) -> Order:
    head, standing = rows[0], statuses.of_row(rows[0])
    lines = [Line(_item(row), values.quantity(row, "Qty"), values.price(row, "Price")) for row in rows]
    [placed_at] = required(head.batch.only([head.position]), values.dates.moment_of, "Date created", "Time")
    order = Order("wix", number, placed_at, lines, buyer_in(rows), channel="wix")
    order.status = _STAGES.get(head.read(cells.keyword, "Fulfillment status"), standing.status)
    order.currency, order.payment_status = head.read(cells.currency, "Currency"), standing.payment
    order.discount_code, order.payment_method = head.text("Coupon code"), head.text("Payment method")
    order.shipping, order.tax = values.amount(head, "Shipping rate"), values.amount(head, "Total tax")
    order.total = values.price(head, "Total")
    # The discount is what the total lacks, unless that is just the tax, which the prices then hold.
    lacking = worth(lines) + order.shipping + order.tax + values.amount(head, "Additional fees") - order.total
    if order.discount_code or lacking != order.tax:
        order.discount = min(max(lacking, ZERO), worth(lines))
    place_tax(order)
    if refunded := abs(values.amount(head, "Refunded amount")):
        order.refunds = [Refund(refunded)]
    return order


def _item(row: Row) -> Item:
    named = [
        (name.strip(), value.strip())
        for name, _, value in (x.partition(":") for x in row.text("Variant").split("|"))
        if value
    ]
    size, color = look_by_names(named)
    name = variant_name(row.text("Item"), [value for _, value in named])
    return Item(row.read(cells.identifier, "SKU"), name, size=size or None, color=color or None)


FORMAT = Format("Wix orders", _recognise, _read, ("Order number", "Date created"))
