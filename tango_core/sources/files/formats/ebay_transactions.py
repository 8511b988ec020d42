"""eBay's transaction report. An order of several lines has a row with its total, and then one for each.

Only orders and their refunds are sales, less the tax that eBay withholds. Fees, labels, advertising and
reimbursements are kept as costs, and the fee for an express payout is another expense. Payouts, holds and
transfers are skipped.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from tango_core.domain.records import ZERO, Cost, CostCategory, Item, Line, Order
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.ebay_orders import ebay_buyer, item_in, take_out_vat
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.sales_rows import Values, line_worth
from tango_core.sources.files.formats.statements import posted, read_statement
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_AMOUNTS = {
    "net": "Net amount",
    "gross": "Gross transaction amount",
    "subtotal": "Item subtotal",
    "shipping": "Shipping and handling, Postage and packaging, Postage and handling",
    "tax": "Seller collected tax",
}
_COLUMNS = _AMOUNTS | {
    "date": "Transaction creation date, Transaction date",
    "type": "Type",
    "order": "Order number",
    "item": "Item ID",
    "title": "Item title",
    "sku": "Custom label",
    "quantity": "Quantity",
    "vat": "Seller specified VAT rate",
    "currency": "Transaction currency",
    "paid in": "Payout currency",
    "description": "Description",
    "user": "Buyer username",
    "name": "Buyer name",
    "city": "Ship to city, Post to city",
    "region": "Ship to province/region/state, Post to province/region/state",
    "country": "Ship to country, Post to country",
}
# Starts the field of each column of fees, which eBay adds to from year to year.
_FEE = "fee "
_IS_A_FEE = re.compile(r"\bfees?\b|^charity donation", re.IGNORECASE)
_REFUNDS = ("refund", "claim", "payment_dispute")
_COSTS: dict[str, CostCategory] = {
    **dict.fromkeys(("shipping_label", "postage_label"), "shipping"),
    **dict.fromkeys(("adjustment", *_REFUNDS), "other"),
    "other_fee": "fees",
}
_ONLY_MOVES = (
    "payout",
    "secondary_payout",
    "charge",
    "hold",
    "transfer",
    "reserve",
    "purchase",
    "withheld_tax",
)
_ADS = re.compile(r"\bad fee|promoted", re.IGNORECASE)
_PAYOUT_FEE = re.compile(r"payout fee \D{0,4}(\d+(?:\.\d+)?)", re.IGNORECASE)


def _recognise(header: Header) -> Columns | None:
    if not header.has(_COLUMNS["date"], "Legacy order ID, Payout ID", "Order number", "Net amount"):
        return None
    needed = ("type", "title", "quantity", "subtotal", "gross")
    needing(header, "an eBay transaction report", *map(_COLUMNS.__getitem__, needed))
    fees = {_FEE + name: at for at, name in enumerate(header.names) if _IS_A_FEE.search(name)}
    return header.find(_COLUMNS) | fees


def _read(table: InputTable) -> Iterator[Order | Cost]:
    fees = [field for field in table.columns if field.startswith(_FEE)]
    values = Values(table.numbers("quantity", *_AMOUNTS, *fees, usual="point"), table.dates("date"))
    return read_statement(table, partial(_records, table, values, fees))


def _records(table: InputTable, values: Values, fee_fields: list[str], row: Row) -> Iterator[Order | Cost]:
    kind, at, number = row.read(cells.keyword, "type"), values.needed_time(row, "date"), row.text("order")
    currency, paid_in = (row.read(cells.currency, field) for field in ("currency", "paid in"))
    gross, net, fees = (values.amount(row, *fields) for fields in (["gross"], ["net"], fee_fields))
    cost = partial(
        Cost,
        "ebay",
        at.date(),
        order=number,
        channel="ebay",
        description=row.text("description") or row.text("type"),
    )
    if number and (kind == "order" or (kind in _REFUNDS and gross < 0)):
        yield cost("fees", -fees, currency or paid_in)
        order = posted("ebay", number, at, [], is_refund=kind != "order")
        order.currency, order.buyer, order.payment_method = currency or paid_in, ebay_buyer([row]), "eBay"
        if order.currency != paid_in and values.stated(row, "subtotal") and net * (gross + fees) > 0:
            order.rate = float(net / (gross + fees)), paid_in
        yield _sale(order, values, row) if kind == "order" else _refund(order, row, gross)
    elif kind in _COSTS:
        is_for_ads = kind == "other_fee" and _ADS.search(row.text("description"))
        yield cost("ads" if is_for_ads else _COSTS[kind], -net, paid_in or currency)
    elif kind in _ONLY_MOVES:
        table.log.skipped["payout, hold or transfer"] += 1
        # It buys the money sooner, and is no cost of selling.
        if fee := _PAYOUT_FEE.search(row.text("description")):
            yield cost("other", Decimal(fee[1]), paid_in, description="Express payout fee")
    else:
        raise row.refusal(
            "type", f"'{row.text('type')}' is none that Tango knows. Delete the row if it is no sale."
        )


def _sale(order: Order, values: Values, row: Row) -> Order:
    """The row of a whole order only repeats what its lines add up to."""
    order.total = ZERO
    if (subtotal := values.stated(row, "subtotal")) is not None:
        order.lines = [line_worth(item_in(row), values.quantity(row, "quantity"), subtotal)]
        order.shipping, order.tax = values.amount(row, "shipping"), values.amount(row, "tax")
        order.total = subtotal + order.shipping + order.tax
        take_out_vat(order, values, [row])
    return order


def _refund(order: Order, row: Row, gross: Decimal) -> Order:
    """It says how much went back, and not for what. Without a SKU, the store splits it by its order."""
    order.lines, order.total = [Line(Item(name=row.text("title") or "Refund"), -1, -gross)], gross
    return order


FORMAT = Format("eBay transactions", _recognise, _read, ("date", "type"))
