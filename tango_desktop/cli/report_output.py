"""Prints a report's tables for a terminal or for a spreadsheet."""

import re
import sys
from dataclasses import replace
from datetime import date
from operator import methodcaller
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from tango_core import Shop
from tango_core.domain.fields import PUBLIC_MEASURES
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.replies import Dates, Query, Reply
from tango_core.sales.models import ShopStatus
from tango_core.sales.models.report import SalesReport, SalesReportQuery
from tango_desktop.cli.report_tables import PERCENT_ROW, ReportTable, Row, tables_of
from tango_desktop.cli.status import print_status
from tango_desktop.display.columns import Column, Kind, write_csv
from tango_desktop.display.formats import spaced
from tango_desktop.display.measures import main_measure, measure_column
from tango_desktop.display.pivot import Pivot
from tango_desktop.display.terminal import fitting, print_notes, print_table, say, say_wrapped, warn

# By how a name ends, the fractions that are not money.
_KINDS: dict[tuple[str, ...], Kind] = {
    ("Percent", "daysOfCover"): "number",
    ("units", "Units", "unitsSold", "stock", "quantity"): "count",
}


def print_report(shop: Shop, query: Query, reply: BaseModel) -> None:
    assert isinstance(reply, Reply)
    if isinstance(reply, ShopStatus):
        print_status(reply)
        return
    days = getattr(reply, "period", None) or getattr(reply, "window", None)
    say(", ".join([reply.shop, *([_in_words(days)] if days else []), f"amounts in {reply.currency}"]))
    if (
        isinstance(query, SalesReportQuery)
        and isinstance(reply, SalesReport)
        and _makes_a_pivot(query, reply)
    ):
        pivot = Pivot(shop.sales_report, query, reply)
        for measure in dict.fromkeys(query.measures or [main_measure(reply)]):
            _print_pivot(pivot, measure, reply.currency)
    else:
        for table in tables_of(query, reply):
            say()
            _print_table(table, reply.currency)
    print_notes(reply.notes)


def _makes_a_pivot(query: SalesReportQuery, report: SalesReport) -> bool:
    """Ranked or compared pairs are a list. So is a page of them, whose gaps would look like no sales."""
    return bool(query.then_by and report.rows and not (query.sort_by or query.compare or report.next_cursor))


def _print_pivot(pivot: Pivot, measure: str, currency: str) -> None:
    columns = fitting(pivot.columns(measure), pivot.rows, currency)
    say()
    print_table(columns, pivot.rows, currency, pivot.title(measure))
    if left_out := pivot.left_out(columns):
        say_wrapped(f"{left_out}. --where picks others, and --csv has all.")


def print_csv(query: Query, reply: BaseModel) -> None:
    """Several tables are set apart by an empty line."""
    assert isinstance(reply, Reply)
    for position, table in enumerate(table for table in tables_of(query, reply) if table.in_csv):
        if position:
            print()
        columns = [Column[Row](name, methodcaller("get", name)) for name in _columns(table.rows)]
        write_csv(sys.stdout, columns, table.rows, "\n")
    for note in reply.notes:
        warn(f"Note: {note}")


def _print_table(table: ReportTable, currency: str) -> None:
    if not table.rows:
        say(f"{table.title}: none")
        return
    wanted = table.columns or _columns(table.rows)
    columns = [
        _column(name, table)
        for name in wanted
        if table.names_gaps or any(row.get(name) is not None for row in table.rows)
    ]
    if not table.sideways:
        print_table(columns, table.rows, currency, table.title)
        return

    def side(row: Row) -> Column[Column[Row]]:
        as_percent = row.get("", "").startswith(PERCENT_ROW)
        return Column(
            row.get("", ""),
            lambda column: (
                (replace(column, kind="number") if as_percent else column).printed(row, currency)
                or "unknown" * (table.names_gaps and not as_percent)
            ),
            "figure",
        )

    figures = [column for column in columns if column.title]
    print_table([Column("", "title"), *map(side, table.rows)], figures, title=table.title)


def _columns(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _heading(name: str) -> str:
    words = re.sub(r"(?=[A-Z])", " ", name.replace(".", ": ")).capitalize()
    return words.replace("Period: to", "Period: through").replace(" percent", " %").replace("Abc", "ABC")


def _column(name: str, table: ReportTable) -> Column[Row]:
    types = {type(row.get(name)) for row in table.rows if not row.get("", "").startswith(PERCENT_ROW)}
    kind: Kind = "count" if int in types else "text"
    if to_snake(name) in PUBLIC_MEASURES and not name.endswith("Percent"):
        kind = measure_column(to_snake(name)).kind
    elif float in types:
        kind = next((kind for ends, kind in _KINDS.items() if name.endswith(ends)), "money")

    def value(row: Row) -> Any:
        cell = row.get(name)
        if name == "period.to" and cell:
            return date.fromisoformat(cell) - ONE_DAY
        if name == "measuredOn" and cell:
            return spaced(cell.removeprefix("sales_"))
        return ("yes" if cell else "") if isinstance(cell, bool) else cell

    return Column(table.headings.get(name) or _heading(name), value, kind)


def _in_words(days: Dates) -> str:
    parts = [f"from {days.start}" if days.start else "", f"through {days.end - ONE_DAY}" if days.end else ""]
    return " ".join(filter(None, parts)) or "all time"
