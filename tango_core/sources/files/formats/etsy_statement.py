"""Etsy's monthly statement: its costs, and the refunds that the export of orders lacks.

The costs are fees with their tax, labels and ads. Its labels name no order, so they stand for the postage of
all the orders on their statement. Its refunds join their orders as returns.
"""

import re
from collections.abc import Iterator
from functools import partial

from tango_core.domain.records import ZERO, Cost, CostCategory
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {name: name for name in ("Date", "Type", "Title", "Info", "Currency", "Amount", "Net")}
_COLUMNS |= {"fees": "Fees & Taxes, Fees and Taxes"}
_CATEGORIES: dict[str, CostCategory] = {
    **dict.fromkeys(("fee", "listing", "transaction", "tax", "vat", "gst", "subscription"), "fees"),
    **dict.fromkeys(("shipping", "shipping_label", "postage", "postage_label", "delivery"), "shipping"),
    **dict.fromkeys(("miscellaneous", "credit"), "other"),
    "marketing": "ads",
}
_ONLY_MOVES = ("deposit", "payment", "reserve")
_ORDER = re.compile(r"order ?[#:] ?(\d+)", re.IGNORECASE)
_ABOUT = re.compile(r"(listing|label|adjustment) ?[#:] ?\d+", re.IGNORECASE)
_THE_BUYERS = re.compile(r"\b(by|to) buyer\b", re.IGNORECASE)


def _recognise(header: Header) -> Columns | None:
    if not header.has("Title", "Info", _COLUMNS["fees"]):
        return None
    needing(header, "an Etsy statement", "Date", "Type", "Amount", "Net")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    table.log.notes.append("The sales are in Etsy's sold order items, and the refunds here join those.")
    values = Values(table.numbers("Amount", "fees", "Net", usual="point"), table.dates("Date"))
    has_labels = any(_CATEGORIES.get(cells.keyword(kind)) == "shipping" for kind in table.distinct("Type"))
    return read_costs(table, partial(_costs, values, has_labels), "sale, deposit or buyer's tax")


def _costs(values: Values, has_labels: bool, row: Row) -> Iterator[Cost]:
    kind, title, info = row.read(cells.keyword, "Type"), row.text("Title"), row.text("Info")
    number, about, net = _ORDER.search(f"{info} {title}"), _ABOUT.search(info), values.amount(row, "Net")
    cost = partial(
        Cost,
        "etsy",
        values.needed_time(row, "Date").date(),
        currency=row.read(cells.currency, "Currency"),
        order=number[1] if number else "",
        # A title can hold a buyer's name.
        description=f"{row.text('Type')} {about[0] if about else ''}".strip(),
        channel="etsy",
    )
    if kind in ("sale", "refund"):
        # Before 2022 the processing fee stood in the same row.
        if fee := -values.amount(row, "fees"):
            yield cost("fees", fee)
        if kind == "refund":
            yield cost("refunds", -values.amount(row, "Amount"))
        elif has_labels and number:
            # The labels name no order. This keeps a rule from adding postage again.
            yield cost("shipping", ZERO)
    elif kind == "buyer_fee" or (kind in ("tax", "vat", "gst") and _THE_BUYERS.search(title)):
        # Etsy's own part of a refund.
        if net > 0:
            yield cost("refunds", -net)
    elif kind in _CATEGORIES:
        yield cost(_CATEGORIES[kind], -net)
    elif kind not in _ONLY_MOVES:
        raise row.refusal(
            "Type", f"'{row.text('Type')}' is none that Tango knows. Write Fee if it is a cost."
        )


FORMAT = Format("Etsy monthly statement", _recognise, _read, ("Date", "Type"))
