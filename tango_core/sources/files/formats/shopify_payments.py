"""Shopify Payments' transactions. Their sales are in the orders export, so only costs are read.

Chargebacks are other expenses.
"""

from collections.abc import Iterator
from functools import partial

from tango_core.domain.records import DISPUTES, Cost
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {name: name for name in ("Transaction Date", "Type", "Order", "Amount", "Fee", "Currency")}


def _recognise(header: Header) -> Columns | None:
    if not header.has(
        "Transaction Date", "Order", "Payout Status, Card Brand, Available On, Presentment Amount"
    ):
        return None
    needing(header, "a Shopify Payments export", "Type", "Amount", "Fee")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    table.log.notes.append("Only fees and chargebacks were read. The sales are in Shopify's orders export.")
    values = Values(table.numbers("Amount", "Fee", usual="point"), table.dates("Transaction Date"))
    return read_costs(table, partial(_costs, values), "payout, or refund without a fee")


def _costs(values: Values, row: Row) -> Iterator[Cost]:
    kind, day = row.read(cells.keyword, "Type"), values.needed_time(row, "Transaction Date").date()
    cost = partial(
        Cost,
        "shopify",
        day,
        currency=row.read(cells.currency, "Currency"),
        order=row.read(cells.identifier, "Order"),
    )
    if (fee := values.amount(row, "Fee")) or kind == "charge":
        yield cost("fees", fee, description=kind)
    # The order shows no refund for money that the bank took back.
    if kind.startswith(DISPUTES) and (amount := values.amount(row, "Amount")):
        yield cost("other", -amount, description=kind)


FORMAT = Format("Shopify Payments transactions", _recognise, _read, ("Transaction Date", "Type"))
