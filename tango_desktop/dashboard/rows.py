"""Where a table's rows come from, and writing them all to a file."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple

from tango_core import ShopBusy
from tango_core.domain.text import fold, one_line, spreadsheet_text
from tango_desktop.dashboard.columns import Column, Row
from tango_desktop.new_file import new_file

_EXPORT_ROWS = 20_000


class Window(NamedTuple):
    start: int
    size: int
    sort: Column[Any] | None = None
    descending: bool = False


class Rows(NamedTuple, Generic[Row]):
    rows: Sequence[Row]
    total: int
    notes: Sequence[str] = ()


# Called off the UI thread.
Source = Callable[[Window], Rows[Row]]


def listed(rows: Sequence[Row]) -> Source[Row]:
    """For rows that are all at hand. Unknown values sort last either way."""

    def source(window: Window) -> Rows[Row]:
        ordered = list(rows)
        if column := window.sort:
            known = [row for row in rows if column.value(row) not in (None, "")]
            known.sort(key=lambda row: _comparable(column.value(row)), reverse=window.descending)
            ordered = known + [row for row in rows if column.value(row) in (None, "")]
        return Rows(ordered[window.start : window.start + window.size], len(rows))

    return source


def _comparable(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def write_csv(
    path: Path,
    source: Source[Row],
    order: Window,
    columns: Sequence[Column[Row]],
    currency: Callable[[Row], str],
) -> int:
    """Every row and every column, with figures unformatted. Returns how many rows there were."""
    columns = [column for column in columns if column.kind != "bar"]
    if any(column.kind == "money" for column in columns):
        columns.append(Column("Currency", currency))
    with new_file(path) as file:
        writer = csv.writer(file)
        writer.writerow(column.title for column in columns)
        page = source(order._replace(start=0, size=_EXPORT_ROWS))
        total = page.total
        for start in range(0, total, _EXPORT_ROWS):
            page = source(order._replace(start=start, size=_EXPORT_ROWS)) if start else page
            if page.total != total:
                raise ShopBusy("The shop changed during the export, so nothing was saved. Try again.")
            writer.writerows([_cell(column.value(row)) for column in columns] for row in page.rows)
    return total


def _cell(value: Any) -> Any:
    return spreadsheet_text(one_line(value)) if isinstance(value, str) else value
