"""A plain table of suppliers and their lead times."""

from collections.abc import Iterator

from tango_core.domain.records import MAX_LEAD_DAYS, Supplier
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.formats.plain_columns import PRODUCTS, note_unused_columns
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {
    "supplier": f"{PRODUCTS['supplier']}, {PRODUCTS['vendor']}",
    "lead_time_days": PRODUCTS["lead_time_days"],
}


def _recognise(header: Header) -> Columns | None:
    columns = header.find(_COLUMNS)
    return columns if columns.keys() == _COLUMNS.keys() else None


def _key(name: str) -> str:
    if not cells.text(name):
        raise cells.BadCell(name, "is empty. Fill in the supplier, or delete the row.")
    return fold(cells.text(name))


def _read(table: InputTable) -> Iterator[Supplier]:
    note_unused_columns(table)
    numbers = table.numbers("lead_time_days")
    for rows in grouped_rows(table, _key, "supplier"):
        days = rows[0].read(numbers.whole, "lead_time_days")
        for row in rows:
            if row.read(numbers.whole, "lead_time_days") != days:
                raise row.refusal("lead_time_days", "an earlier row gives this supplier another. Keep one.")
        if days is None:
            table.log.skipped["no lead time"] += len(rows)
        elif not 0 <= days <= MAX_LEAD_DAYS:
            raise rows[0].refusal("lead_time_days", f"{days} is not from 0 to {MAX_LEAD_DAYS} days.")
        else:
            yield Supplier("table", rows[0].text("supplier"), days)


FORMAT = Format("Table of suppliers", _recognise, _read, ("supplier",))
