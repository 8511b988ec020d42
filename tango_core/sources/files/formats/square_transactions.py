"""Square's transactions, for their fees. The sales are in its item sales."""

from collections.abc import Iterator
from functools import partial

from tango_core.domain.records import Cost
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.lines import marked_currency, needing
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {name: name for name in ("Date", "Transaction ID", "Total Collected", "Fees")}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Gross Sales", "Transaction ID", "Total Collected") or header.has("Item"):
        return None
    needing(header, "Square's export of transactions", "Date", "Fees")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    table.log.notes.append("Only Square's fees were read. The sales are in its Items Detail CSV.")
    values = Values(table.numbers("Total Collected", "Fees", usual="point"), table.dates("Date"))
    return read_costs(table, partial(_costs, values, marked_currency(table, "Fees")), "")


def _costs(values: Values, currency: str, row: Row) -> Iterator[Cost]:
    day, number = values.needed_time(row, "Date").date(), row.read(cells.identifier, "Transaction ID")
    fee, paid = -values.amount(row, "Fees"), values.amount(row, "Total Collected")
    yield Cost(
        "square", day, "fees", fee, currency, number, channel="square", paid=paid if paid > 0 else None
    )


FORMAT = Format("Square transactions", _recognise, _read, ("Date", "Transaction ID"))
