"""Prints a report's tables for a terminal or for a spreadsheet."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from operator import methodcaller
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from tango_core import Shop
from tango_core.customers.models import CustomerQuery, CustomerReport
from tango_core.domain.fields import PUBLIC_MEASURES, Dimension
from tango_core.domain.replies import Query, Reply
from tango_core.planning.models.inventory import Inventory
from tango_core.sales.models import ShopStatus
from tango_core.sales.models.report import SalesReport, SalesReportQuery
from tango_desktop.cli.customers_output import print_customers
from tango_desktop.cli.report_answers import WITHOUT_TABLES, answer_of, scope_of
from tango_desktop.cli.report_tables import PERCENT_ROW, ReportTable, Row, tables_of
from tango_desktop.cli.shortlists import WHOLE, Item, Shortlist, say_what_is_cut
from tango_desktop.cli.status import print_status
from tango_desktop.display.buy_list import BROKEN_RUNS
from tango_desktop.display.columns import Column, Kind, write_csv
from tango_desktop.display.formats import spaced
from tango_desktop.display.measures import main_measure, measure_column
from tango_desktop.display.pivot import Pivot
from tango_desktop.display.terminal import fitting, print_notes, print_table, say, say_answer, warn

_DAYS_OF_A_MONTH = 31
# By how a name ends, the fractions that are not money.
_KINDS: dict[tuple[str, ...], Kind] = {
    ("Percent", "daysOfCover"): "number",
    ("units", "Units", "unitsSold", "stock", "quantity"): "count",
}


def print_report(shop: Shop, query: Query, reply: BaseModel, shortlist: Shortlist) -> None:
    assert isinstance(reply, Reply)
    if isinstance(reply, ShopStatus):
        print_status(reply)
        return
    if isinstance(query, CustomerQuery) and isinstance(reply, CustomerReport):
        print_customers(shop, query, reply, shortlist)
        return
    say_answer(answer := answer_of(query, reply), *scope_of(reply))
    if (
        isinstance(query, SalesReportQuery)
        and isinstance(reply, SalesReport)
        and _makes_a_pivot(query, reply)
    ):
        pivot = Pivot(shop.sales_report, query, reply)
        for measure in dict.fromkeys(query.measures or [main_measure(reply)]):
            _print_pivot(pivot, measure, reply.currency, shortlist)
    elif answer not in WITHOUT_TABLES:
        if isinstance(reply, Inventory) and reply.styles:
            print_table(BROKEN_RUNS, shown := shortlist.first(reply.styles), title="Size runs")
            say_what_is_cut(shown, reply.styles)
        for table in tables_of(query, reply):
            _print_table(table, reply.currency, shortlist)
    print_notes(reply.notes)


def _makes_a_pivot(query: SalesReportQuery, report: SalesReport) -> bool:
    """Ranked or compared pairs are a list. So is a page of them, whose gaps would look like no sales."""
    return bool(query.then_by and report.rows and not (query.sort_by or query.compare or report.next_cursor))


def _print_pivot(pivot: Pivot, measure: str, currency: str, shortlist: Shortlist) -> None:
    groups = [row for row in pivot.rows if not row.is_total]
    shown, which = _chosen(groups, [row.key for row in groups], pivot.down, shortlist)
    rows = [*shown, *(row for row in pivot.rows if row.is_total)]
    columns = fitting(pivot.columns(measure), rows, currency)
    print_table(columns, rows, currency, pivot.title(measure))
    say_what_is_cut(shown, groups, which)
    if left_out := pivot.left_out(columns):
        say(f"{left_out}. --where picks others, and --csv has all.", style="dim")


def print_csv(query: Query, reply: BaseModel) -> None:
    """Several tables are set apart by an empty line."""
    assert isinstance(reply, Reply)
    for position, table in enumerate(table for table in tables_of(query, reply) if table.in_csv):
        if position:
            print()
        columns = [Column[Row](name, methodcaller("get", name)) for name in _columns(table.rows)]
        write_csv(sys.stdout, columns, table.rows, "\n")
    for note in reply.notes:
        warn(f"Note: {note}", " " * len("Note: "))


def _chosen(
    rows: Sequence[Item], keys: list[Any], down: Dimension | None, shortlist: Shortlist
) -> tuple[Sequence[Item], str]:
    """Dates keep their latest, and a month of days or a day of hours stays whole."""
    if not (down and down.is_time):
        return shortlist.first(rows), "first"
    dates = list(filter(None, keys))
    if down.of == "period" and dates == sorted(dates):
        return shortlist.last(rows, _DAYS_OF_A_MONTH), "latest"
    return shortlist.first(rows, _DAYS_OF_A_MONTH), "first"


def _print_table(table: ReportTable, currency: str, shortlist: Shortlist) -> None:
    if not table.rows:
        return
    wanted = table.columns or dict.fromkeys([*_columns(table.rows), *table.asked])
    columns = [
        _column(name, table)
        for name in wanted
        if table.names_gaps or name in table.asked or any(row.get(name) is not None for row in table.rows)
    ]
    if not table.sideways:
        keys = [row.get("key") for row in table.rows]
        shown, which = _chosen(table.rows, keys, table.down, shortlist if table.is_long else WHOLE)
        print_table(columns, shown, currency, table.title)
        say_what_is_cut(shown, table.rows, which)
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
    return words.replace(" percent", " %").replace("Abc", "ABC")


def _column(name: str, table: ReportTable) -> Column[Row]:
    types = {type(row.get(name)) for row in table.rows if not row.get("", "").startswith(PERCENT_ROW)}
    kind: Kind = "count" if int in types else "text"
    if to_snake(name) in PUBLIC_MEASURES and not name.endswith("Percent"):
        kind = measure_column(to_snake(name)).kind
    elif float in types:
        kind = next((kind for ends, kind in _KINDS.items() if name.endswith(ends)), "money")

    def value(row: Row) -> Any:
        cell = row.get(name)
        if name == "measuredOn" and cell:
            return spaced(cell.removeprefix("sales_"))
        if name == "giftCardSales" and table.down and name not in table.asked:
            return cell or None
        return ("yes" if cell else "") if isinstance(cell, bool) else cell

    def gap(row: Row) -> str:
        return "unknown" if name in table.asked and not table.sideways and row.get(name) is None else ""

    return Column(table.headings.get(name) or _heading(name), value, kind, instead=gap)
