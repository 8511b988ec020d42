"""Squarespace's orders: a row per line, with the order's own facts on its first."""

from collections.abc import Iterator
from functools import partial

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import ZERO, Fulfilment, Item, Line, Order, Payment, Refund
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing, place_tax
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.formats.sales_rows import Values, buyer_in, each_order, first_text
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable
from tango_core.sources.references import stripe_ids

_AMOUNTS = ("Shipping", "Taxes", "Amount Refunded", "Total", "Discount Amount", "Lineitem price")
_TIMES = ("Created at", "Paid at", "Fulfilled at", "Cancelled at")
_OF_A_LINE = tuple(f"Lineitem {part}" for part in ("quantity", "name", "sku", "variant", "requires shipping"))
_OTHERS = (
    "Order ID",
    "Fulfillment Status",
    "Currency",
    "Discount Code",
    "Payment Method",
    "Payment Reference",
)
_COLUMNS = {name: name for name in (*_AMOUNTS, *_TIMES, *_OF_A_LINE, *_OTHERS)} | {
    "payment": "Financial Status",
    "name": "Billing Name, Shipping Name",
    "email": "Email",
    "city": "Shipping City, Billing City",
    "region": "Shipping Province, Billing Province",
    "country": "Shipping Country, Billing Country",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Order ID", "Lineitem quantity") or header.has("Name"):
        return None
    needing(header, "a Squarespace export", "Created at", "Lineitem name", "Lineitem price", "Total")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[OrderColumns]:
    values = Values(table.numbers("Lineitem quantity", *_AMOUNTS, usual="point"), table.dates(*_TIMES))
    return each_order(table, "Order ID", partial(_order, values, Statuses(table)))


def _order(values: Values, statuses: Statuses, number: str, rows: list[Row]) -> Order:
    head = next((row for row in rows if row.text("Total")), rows[0])
    lines = [
        Line(_item(row), values.quantity(row, "Lineitem quantity"), values.price(row, "Lineitem price"))
        for row in rows
    ]
    order = Order("squarespace", number, values.needed_time(rows, "Created at"), lines, buyer_in(rows))
    order.channel, order.currency = "squarespace", head.read(cells.currency, "Currency")
    order.discount_code, order.references = (
        head.text("Discount Code"),
        stripe_ids(head.text("Payment Reference")),
    )
    order.discount, order.total = abs(values.amount(head, "Discount Amount")), values.stated(head, "Total")
    order.shipping, order.tax = values.amount(head, "Shipping"), values.amount(head, "Taxes")
    place_tax(order)
    standing, stage = statuses.of_row(head), head.read(cells.keyword, "Fulfillment Status")
    order.payment_status, order.cancelled_at = standing.payment, values.time(head, "Cancelled at")
    order.payments = [
        Payment(standing.payment, None, first_text(rows, "Payment Method"), values.time(head, "Paid at"))
    ]
    if refunded := abs(values.stated(head, "Amount Refunded") or ZERO):
        order.refunds = [Refund(refunded)]
    if shipped_at := values.time(head, "Fulfilled at"):
        order.fulfilments = [Fulfilment("shipped", shipped_at)]
    # A full refund closes an order as cancelled, also one whose goods went out.
    if shipped_at or stage == "fulfilled":
        order.status = "shipped"
    elif order.cancelled_at or stage in ("cancelled", "canceled"):
        order.status = "cancelled"
    else:
        order.status = "pending" if stage == "pending" and standing.status == "unknown" else standing.status
    return order


def _item(row: Row) -> Item:
    options = [option.strip() for option in row.text("Lineitem variant").split("/") if option.strip()]
    ships = row.read(cells.flag, "Lineitem requires shipping") is not False
    return Item(
        row.read(cells.identifier, "Lineitem sku"),
        variant_name(row.text("Lineitem name"), options),
        ships=ships,
    )


FORMAT = Format("Squarespace orders", _recognise, _read, ("Order ID", "Lineitem quantity"))
