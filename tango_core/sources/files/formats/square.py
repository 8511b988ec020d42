"""Square's item sales: a row per line, whose amounts are the line's totals. A refund is a negative row.

A refund counts on its own day, and a weight is an exact quantity. "Custom Amount" is a sale but no best
seller. `Itemization Type` marks gift cards. Amounts in `$` need `--currency`.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from tango_core.domain.product_match import variant_name
from tango_core.domain.quantities import Quantity
from tango_core.domain.records import GIFT_CARDS, RETURNS, ZERO, Buyer, Item, Line, Order
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import marked_currency, needing, required
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.row_groups import grouped
from tango_core.sources.files.table import Format, InputTable

_AMOUNTS = ("Gross Sales", "Discounts", "Net Sales", "Tax")
_ITEM = ("Item", "Price Point Name", "SKU", "Category", "Itemization Type")
_OTHERS = ("Transaction ID", "Date", "Time", "Customer ID", "Customer Name", "Location")
_COLUMNS = {name: name for name in (*_AMOUNTS, *_ITEM, *_OTHERS)} | {
    "Gross Sales": "Gross Sales, Product Sales",
    "Qty": "Qty, Quantity",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has(_COLUMNS["Gross Sales"], "Net Sales, Discounts", "Item", "Transaction ID, Time"):
        return None
    needing(header, "a Square export", "Transaction ID", "Date", _COLUMNS["Qty"])
    return header.find(_COLUMNS)


def _item(name: str, size: str, sku: str, category: str, kind: str) -> Item:
    options = [option for option in [cells.text(size)] if option not in ("", "Regular")]
    group = "" if cells.keyword(category) == "none" else cells.text(category)
    if "gift" in cells.keyword(kind):
        group = GIFT_CARDS
    return Item(
        cells.identifier(sku), variant_name(cells.text(name) or "Custom Amount", options), category=group
    )


def _line(row: Row, item: Item, quantity: Quantity, gross: Decimal, numbers: Numbers) -> Line:
    discount, net = (row.read(numbers.amount, field) for field in ("Discounts", "Net Sales"))
    if (
        discount is not None
        and net is not None
        and abs(abs(gross) - abs(discount) - abs(net)) > Decimal("0.011")
    ):
        raise row.refusal("Net Sales", "it is not the gross sales less the discounts. Export the file again.")
    if gross and not quantity:
        raise row.refusal("Qty", "a line with sales needs a quantity. Fill it in.")
    off = abs(gross) - abs(net) if net is not None else abs(discount or ZERO)
    units = -quantity if gross < 0 < quantity else quantity
    return Line(item, units, abs(gross / (quantity or 1)), max(off, ZERO))


def _read(table: InputTable) -> Iterator[Order]:
    table.log.notes.append("Square's item sales leave out tips, service charges and fees.")
    numbers, currency = table.numbers("Qty", *_AMOUNTS, usual="point"), marked_currency(table, "Gross Sales")
    dates = table.dates("Date")
    for batch, keys, spans in grouped(table, Batch.required_identifiers, "Transaction ID"):
        figures = required(batch, numbers.quantity, "Qty"), required(batch, numbers.amount, "Gross Sales")
        rows = list(batch.rows(0, len(batch)))
        lines = [
            _line(*each, numbers) for each in zip(rows, batch.read(_item, *_ITEM), *figures, strict=True)
        ]
        times: list[datetime] = required(batch, dates.moment_of, "Date", "Time")
        taxes = batch.read(numbers.amount, "Tax")
        for number, span in zip(keys, spans, strict=True):
            # A refund may quote its sale's id, and counts on its own day.
            documents: defaultdict[str, list[int]] = defaultdict(list)
            for at in range(*span):
                documents[
                    f"square{RETURNS}/{times[at].date()}" if lines[at].quantity < 0 else "square"
                ].append(at)
            for platform, own in documents.items():
                head = rows[own[0]]
                buyer = Buyer(head.read(cells.identifier, "Customer ID"), head.text("Customer Name"))
                order = Order(
                    platform, number, times[own[0]], [lines[at] for at in own], buyer, currency=currency
                )
                order.payment_status, order.channel, order.location = "paid", "square", head.text("Location")
                order.tax = sum((taxes[at] or ZERO for at in own), ZERO)
                yield order


FORMAT = Format("Square item sales", _recognise, _read, ("Transaction ID", "Date"))
