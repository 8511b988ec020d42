"""Stripe's balance history and itemized balance report, for their fees."""

from collections.abc import Iterator
from functools import partial

from tango_core.domain.records import Cost
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable
from tango_core.sources.stripe.fees import fees_in

_COLUMNS = {
    "date": "Created (UTC), Created",
    "type": "reporting_category, Type",
    "source": "source_id, Source, charge_id",
    "gross": "gross, Amount",
    "fee": "Fee",
    "currency": "Currency",
}


def _recognise(header: Header) -> Columns | None:
    signs = "balance_transaction_id, reporting_category, Available On (UTC)"
    if not header.has(_COLUMNS["date"], signs) or header.has("Amount Refunded"):
        return None
    needing(header, "a Stripe balance report", *(_COLUMNS[field] for field in ("type", "gross", "fee")))
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    table.log.notes.append("Only Stripe's fees were read. The sales are in its export of payments.")
    values = Values(table.numbers("gross", "fee", usual="point"), table.dates("date"))
    return read_costs(table, partial(_costs, values), "payout, or refund without a fee")


def _costs(values: Values, row: Row) -> Iterator[Cost]:
    kind, gross, fee = row.read(cells.keyword, "type"), values.amount(row, "gross"), values.amount(row, "fee")
    day, currency = values.needed_time(row, "date").date(), row.read(cells.currency, "currency")
    yield from fees_in(kind, day, gross, fee, currency, row.text("source"))


FORMAT = Format("Stripe balance", _recognise, _read, ("date", "type"))
