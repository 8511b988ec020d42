"""A plain table of suppliers and their terms.

It needs `supplier` and a term. 0 or `any` withdraws a term.
"""

from collections.abc import Iterator
from typing import cast

from tango_core.domain.records import MAX_LEAD_DAYS, WEEKDAY_NAMES, OrderDay, Supplier
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.plain_columns import PRODUCTS, note_unused_columns
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {
    "supplier": f"{PRODUCTS['supplier']}, {PRODUCTS['vendor']}",
    "lead_time_days": PRODUCTS["lead_time_days"],
    "min_order_value": "min order value, minimum order value, minimum order amount, min order amount, mov",
    "free_freight_from": "free freight from, free freight, free freight threshold, free shipping threshold",
    "freight": "freight, freight cost, freight charge",
    "order_day": "order day, ordering day",
}
_AMOUNTS = ("min_order_value", "free_freight_from", "freight")


def _recognise(header: Header) -> Columns | None:
    columns = header.find(_COLUMNS)
    return columns if "supplier" in columns and columns.keys() - {"supplier", "freight"} else None


def _key(name: str) -> str:
    if not cells.text(name):
        raise cells.BadCell(name, "is empty. Fill in the supplier, or delete the row.")
    return fold(cells.text(name))


def _order_day(cell: str) -> OrderDay | None:
    if (day := cells.keyword(cell)[:3]) and day not in (*WEEKDAY_NAMES, "any"):
        raise cells.BadCell(cell, "is no weekday. Write one such as Monday, or leave the cell empty.")
    return cast(OrderDay, day) if day else None


def _terms(row: Row, numbers: Numbers) -> Supplier:
    days = row.read(numbers.whole, "lead_time_days")
    if days is not None and not 0 <= days <= MAX_LEAD_DAYS:
        raise row.refusal("lead_time_days", f"{days} is not from 0 to {MAX_LEAD_DAYS} days.")
    minimum, free, freight = (catalogue.price(row, numbers, field) for field in _AMOUNTS)
    return Supplier(
        "table", row.text("supplier"), days, minimum, free, freight, row.read(_order_day, "order_day")
    )


def _read(table: InputTable) -> Iterator[Supplier]:
    note_unused_columns(table)
    numbers = table.numbers("lead_time_days", *_AMOUNTS)
    for rows in grouped_rows(table, _key, "supplier"):
        first = _terms(rows[0], numbers)
        for row in rows:
            for field, one, other in zip(
                Supplier._fields[2:], first[2:], _terms(row, numbers)[2:], strict=True
            ):
                if one != other:
                    raise row.refusal(field, "an earlier row gives this supplier another. Keep one.")
        if any(term is not None for term in first[2:]):
            yield first
        else:
            table.log.skipped["no terms"] += len(rows)


FORMAT = Format("Table of suppliers", _recognise, _read, ("supplier",))
