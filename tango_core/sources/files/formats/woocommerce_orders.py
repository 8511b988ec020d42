"""WooCommerce's orders from WebToffee's plugin: a row per order with packed lines, or a row per line.

A `pending` or `failed` order is no sale. A fee is a line, or a discount if it is negative.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from html import unescape

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.kinds import fee_named
from tango_core.domain.money import spread
from tango_core.domain.records import Buyer, Fulfilment, Item, Line, Order, Payment, Refund
from tango_core.domain.text import one_line
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.formats.sales_rows import Values, buyer_in, each_order, line_worth
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable, Unsuitable
from tango_core.sources.references import stripe_ids

_AMOUNTS = ("shipping_total", "tax_total", "order_total", "discount_total")
_TIMES = {"date": "order_date", "paid": "paid_date", "completed": "completed_date, date_completed"}
# A line's keys, and their columns where it has a row of its own.
_OF_A_LINE = {
    key: f"item_{key.replace('_t', 't')}" for key in ("name", "sku", "quantity", "total", "sub_total")
}
_LISTS = ("fee_items", "coupon_items", "refund_items")
_NAMES = (
    *_AMOUNTS,
    *_LISTS,
    *_OF_A_LINE.values(),
    "status",
    "order_currency",
    "customer_id",
    "transaction_id",
)
_COLUMNS = _TIMES | {name: name for name in _NAMES} | {
    "order": "order_number",
    "id": "order_id",
    "gateway": "payment_method",
    "method": "payment_method_title",
    "first name": "billing_first_name",
    "last name": "billing_last_name",
    "email": "billing_email, customer_email",
    "city": "shipping_city, billing_city",
    "region": "shipping_state, billing_state",
    "country": "shipping_country, billing_country",
    "billing country": "billing_country",
}  # fmt: skip
_PACKED = re.compile(r"line[_ ]?item[_ ]?\d+", re.IGNORECASE)
# Nothing is escaped, so only the plugin's own keys end a value.
_KEYS = (
    "name|product_id|sku|quantity|total|sub_total|tax|tax_data|refunded|_variation_id|meta"
    "|code|amount|reason|date"
)
_PAIR = re.compile(rf"(?:^|\|)({_KEYS}):", re.DOTALL)
_STATUSES = ("pending", "processing", "on-hold", "completed", "cancelled", "refunded", "failed")
_WORDS = {"checkout-draft": "draft", "auto-draft": "draft", "trash": "cancelled"}
_WORDS |= {f"wc-{status}": status for status in _STATUSES}


def _recognise(header: Header) -> Columns | None:
    if not header.has("order_date", "order_total", "line_item_1, fee_items, wt_import_key, coupon_items"):
        return None
    if not header.has("line_item_1, item_quantity"):
        raise Unsuitable("is a WooCommerce export without its line items. Export it again with them.")
    needing(header, "a WooCommerce export", "order_number, order_id", "status")
    columns = header.find(_COLUMNS)
    packed = {name.lower(): at for at, name in enumerate(header.names) if _PACKED.fullmatch(name)}
    return {"order": columns.get("id", 0)} | columns | packed


def _read(table: InputTable) -> Iterator[OrderColumns]:
    values = Values(table.numbers(*_AMOUNTS, usual="point"), table.dates(*_TIMES))
    return each_order(table, "order", partial(_order, table, values, Statuses(table, _WORDS)))


def _order(table: InputTable, values: Values, statuses: Statuses, number: str, rows: list[Row]) -> Order:
    head = rows[-1]
    of_lines = rows if "item_quantity" in table.columns else [head]
    lines = [_line(values, row, *each) for row in of_lines for each in _stated_lines(table, row)]
    order = Order("woocommerce", number, values.needed_time(head, "date"), lines, _buyer(head))
    order.channel, order.source_id = "woocommerce", head.read(cells.identifier, "id")
    order.currency = head.read(cells.currency, "order_currency")
    order.shipping, order.tax = values.amount(head, "shipping_total"), values.amount(head, "tax_total")
    order.total = values.stated(head, "order_total")
    order.references = stripe_ids(head.text("transaction_id"))
    order.discount_code = next((each.get("code", "") for each in head.read(_entries, "coupon_items")), "")
    _add_coupons(order, values.amount(head, "discount_total"))
    for fee in head.read(partial(_entries, between=r"\|\||;"), "fee_items"):
        # A negative fee is how plugins give a discount.
        if (amount := _number(values, head, "fee_items", fee.get("total"))) < 0:
            order.discount -= amount
        else:
            order.lines = [*order.lines, Line(fee_named(fee.get("name", "")), 1, amount)]
    order.refunds = [_refund(values, head, each) for each in head.read(_entries, "refund_items")]
    _add_progress(order, values, statuses, head)
    return order


def _buyer(row: Row) -> Buyer:
    known = row.read(cells.identifier, "customer_id").removeprefix("0")
    buyer = buyer_in([row], known and f"woocommerce:{known}")
    name = f"{row.text('first name')} {row.text('last name')}".strip()
    return buyer._replace(name=name, country=buyer.country or row.read(cells.country, "billing country"))


def _refund(values: Values, row: Row, entry: dict[str, str]) -> Refund:
    at = row.read(lambda _: values.dates.moment(entry.get("date", "")), "refund_items")
    return Refund(abs(_number(values, row, "refund_items", entry.get("amount"))), at)


def _add_progress(order: Order, values: Values, statuses: Statuses, head: Row) -> None:
    standing = statuses.of_row(head)
    word = head.read(cells.keyword, "status").removeprefix("wc_")
    paid_at, completed_at = values.time(head, "paid"), values.time(head, "completed")
    is_on_delivery = head.text("gateway") == "cod"
    # A checkout that is pending is no sale, in WooCommerce's own reports either.
    order.status = "not_paid" if word == "pending" and not paid_at else standing.status
    is_awaited = word in ("pending", "on_hold") or (is_on_delivery and word != "completed")
    payment = "failed" if word == "failed" else "pending" if is_awaited and not paid_at else "paid"
    method = "Cash on delivery" if is_on_delivery else head.text("method") or head.text("gateway")
    order.payments = [Payment(payment, None, method, paid_at)]
    order.payment_status = (
        "refunded" if word == "refunded" else "partially_refunded" if order.refunds else payment
    )
    if word == "refunded" and not order.refunds and order.total:
        order.refunds = [Refund(order.total)]
    if completed_at and order.status in ("shipped", "delivered"):
        order.fulfilments = [Fulfilment(order.status, completed_at)]


def _stated_lines(table: InputTable, row: Row) -> list[tuple[str, dict[str, str]]]:
    """Each with the field that holds it."""
    if row.text("item_quantity"):
        return [("item_total", {key: row.text(field) for key, field in _OF_A_LINE.items()})]
    packed = filter(_PACKED.fullmatch, table.columns)
    return [(field, each) for field in packed for each in row.read(partial(_entries, between="$"), field)]


def _line(values: Values, row: Row, field: str, line: dict[str, str]) -> Line:
    quantity, after = (_number(values, row, field, line.get(key)) for key in ("quantity", "total"))
    # A price that was raised by hand leaves the subtotal behind.
    before = max(_number(values, row, field, line.get("sub_total") or "0"), after)
    ids = (
        f"woocommerce:{line[key]}" for key in ("_variation_id", "product_id") if line.get(key, "").strip("0")
    )
    item = Item(line.get("sku", ""), line.get("name", ""), next(ids, ""))
    return line_worth(item, values.numbers.quantity(str(quantity)) or 0, before, before - after)


def _add_coupons(order: Order, discount: Decimal) -> None:
    """Older exports give the lines only after their coupons."""
    stated = [line.stated for line in order.lines if line.stated]
    if discount and stated and not any(off for _, off, _ in stated):
        cents = spread(int(discount * 100), [max(int(gross * 100), 0) for gross, _, _ in stated])
        order.lines = [
            line_worth(line.item, line.quantity, gross + Decimal(off) / 100, Decimal(off) / 100)
            for line, (gross, _, _), off in zip(order.lines, stated, cents, strict=True)
        ]


def _entries(cell: str, between: str = ";") -> list[dict[str, str]]:
    """Of `amount:2|reason:late;amount:5|reason:chipped`. Each starts with the key that the first does."""
    if not (first := _PAIR.match(cell := cell.strip())):
        if cells.is_blank(cell):
            return []
        raise cells.BadCell(cell, "is not written like `name:Mug|quantity:1|total:8.00`. Export it again.")
    parts = (_PAIR.split(each)[1:] for each in re.split(f"(?:{between})(?={first[1]}:)", cell))
    return [
        {key: one_line(unescape(value)) for key, value in reversed(list(zip(x[::2], x[1::2], strict=True)))}
        for x in parts
    ]


def _number(values: Values, row: Row, field: str, text: str | None) -> Decimal:
    """A key that the plugin does not know, such as `color:Red`, may follow it."""
    if (number := row.read(lambda _: values.numbers.amount((text or "").partition("|")[0]), field)) is None:
        raise row.refusal(field, "a quantity or an amount is missing from it. Export it again.")
    return number


FORMAT = Format("WooCommerce orders", _recognise, _read, ("order", "date"))
