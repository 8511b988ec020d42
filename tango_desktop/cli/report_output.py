"""Prints a report's tables for a terminal or for a spreadsheet."""

import csv
import re
import sys
from datetime import date
from typing import Any

from pydantic import BaseModel

from tango_core.domain.money import digits
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.replies import Dates, Reply
from tango_core.domain.text import spreadsheet_text
from tango_core.sales.models import ShopStatus
from tango_desktop.cli.output import print_notes, print_table, printable, say
from tango_desktop.cli.report_tables import PERCENT_ROW, Row, Table, tables_of
from tango_desktop.cli.status import print_status

# Fractions that are not money.
_PLACES = {"Percent": 1, "daysOfCover": 1}
_QUANTITIES = ("units", "Units", "unitsSold", "stock", "quantity")


def print_report(reply: BaseModel) -> None:
    assert isinstance(reply, Reply)
    if isinstance(reply, ShopStatus):
        print_status(reply)
        return
    days = getattr(reply, "period", None) or getattr(reply, "window", None)
    say(", ".join([reply.shop, *([_in_words(days)] if days else []), f"amounts in {reply.currency}"]))
    for table in tables_of(reply):
        say()
        _print_table(table, digits(reply.currency))
    print_notes(reply.notes)


def print_csv(reply: BaseModel) -> None:
    """Several tables are set apart by an empty line."""
    assert isinstance(reply, Reply)
    for position, table in enumerate(table for table in tables_of(reply) if table.in_csv):
        writer = csv.DictWriter(sys.stdout, _columns(table.rows), lineterminator="\n")
        if position:
            print()
        writer.writeheader()
        writer.writerows({name: _as_text(value) for name, value in row.items()} for row in table.rows)
    for note in reply.notes:
        print(printable(f"Note: {note}"), file=sys.stderr)


def _print_table(table: Table, money_places: int) -> None:
    if not table.rows:
        say(f"{table.title}: none")
        return
    wanted = table.columns or _columns(table.rows)
    names = [name for name in wanted if any(row.get(name) is not None for row in table.rows)]
    headings = [_heading(name) for name in names]
    cells = [[_cell(name, row, money_places) for name in names] for row in table.rows]
    if table.sideways:
        top = [row.get("", "") for row in table.rows]
        sideways = [row for row in zip(headings, *cells, strict=True) if row[0]]
        print_table(["", *top], sideways, right=range(1, len(top) + 1), title=table.title)
        return
    numeric = [
        at for at, name in enumerate(names) if any(type(row.get(name)) in (int, float) for row in table.rows)
    ]
    print_table(headings, cells, right=numeric, title=table.title)


def _columns(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _heading(name: str) -> str:
    words = re.sub(r"(?=[A-Z])", " ", name.replace(".", ": ")).capitalize()
    return words.replace("Period: to", "Period: through").replace(" percent", " %").replace("Abc", "ABC")


def _cell(name: str, row: Row, money_places: int) -> str:
    value = row.get(name)
    if name == "period.to" and value:
        return str(date.fromisoformat(value) - ONE_DAY)
    if name == "measuredOn" and value:
        return str(value).removeprefix("sales_").replace("_", " ")
    if row.get("", "").startswith(PERCENT_ROW):
        name = "Percent"
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    if isinstance(value, float) and name.endswith(_QUANTITIES):
        return quantity_text(value)
    if isinstance(value, float):
        places = next((places for end, places in _PLACES.items() if name.endswith(end)), money_places)
        return f"{value:,.{places}f}" if round(value, places) == value else f"{value:,}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _as_text(value: Any) -> Any:
    return printable(spreadsheet_text(value)) if isinstance(value, str) else value


def _in_words(days: Dates) -> str:
    parts = [f"from {days.start}" if days.start else "", f"through {days.end - ONE_DAY}" if days.end else ""]
    return " ".join(filter(None, parts)) or "all time"
