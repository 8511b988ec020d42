"""Writing CSV that is safe to open: a spreadsheet would run a product called "=1+1"."""

import csv
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TextIO

# Excel reads a CSV as UTF-8 only if it starts with a byte order mark.
CSV_ENCODING = "utf-8-sig"
# An apostrophe that was there already gets another, so that taking one off always gives the text back.
_RISKY = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def start_csv(
    file: TextIO, headings: Iterable[str], line_end: str = "\r\n"
) -> Callable[[Iterable[Any]], object]:
    """Gives the function that writes a row. Pass figures as numbers, since "-1" as text is guarded."""
    writer = csv.writer(file, lineterminator=line_end)
    writer.writerow(map(csv_cell, headings))
    return lambda row: writer.writerow(map(csv_cell, row))


def csv_cell(value: Any) -> Any:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return f"'{value}" if isinstance(value, str) and _RISKY.match(value) else value


def write_columns(file: TextIO, columns: Iterable[Iterable[Any]]) -> None:
    """Rows below a heading, from columns whose cells have been through `csv_cell`."""
    csv.writer(file).writerows(zip(*columns, strict=True))


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
