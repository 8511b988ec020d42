"""Prints forecasts for a terminal."""

from operator import itemgetter
from typing import Any

from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import DemandForecast, ForecastDetail, PastWeek
from tango_desktop.display.buy_list import LOCATIONS, in_stock, size_grid
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import spaced
from tango_desktop.display.terminal import print_notes, print_table, say, say_wrapped

_WEEKS: list[Column[Any]] = [
    Column("Week from", itemgetter(0)),
    Column("Sold", itemgetter(1), "count"),
    Column("Expected", itemgetter(2), "number"),
    Column("", itemgetter(3)),
]


def print_forecast(reply: DemandForecast, most_rows: int) -> None:
    start, rows = reply.period.start, reply.forecasts[:most_rows]
    assert start
    say(f"{reply.shop}, demand from {start} through {start + (reply.days - 1) * ONE_DAY}\n")
    columns: list[Column[Any]] = [
        Column("SKU", "sku"),
        Column("Product", "product_name"),
        Column("Last 30 days", "units_last30_days", "count"),
        Column("Expected", "expected_units", "number"),
        Column(f"At most ({reply.service_level * 100:g}%)", lambda row: round(row.upper_units, 2), "count"),
        Column("", lambda row: "" if row.basis == "history" else spaced(row.basis)),
    ]
    for style in reply.styles or ():
        say(f"{style.style}: {style.expected_units:,.1f} expected")
        say(size_grid(style.sizes, Expected=lambda x: f"{x.expected_units:,.1f}", Stock=in_stock) + "\n")
    print_table(columns, rows)
    if len(rows) < len(reply.forecasts):
        say(f"\nThe first {len(rows)} of {reply.total_matches:,} products. --limit or --json shows more.")
    for row in rows if len(rows) == 1 else ():
        if row.locations:
            say()
            print_table(LOCATIONS, row.locations)
    for detail in filter(None, ([*(x.detail for x in rows), *(x.detail for x in reply.styles or ())])):
        _print_detail(detail)
    print_notes(reply.notes)


def _print_detail(detail: ForecastDetail) -> None:
    past = [(week.start, week.units, None, _set_aside(week)) for week in detail.history]
    coming = [
        (week.start, None, week.expected_units, counted(week.days, "day") if week.days < 7 else "")
        for week in detail.weeks
    ]
    say()
    if past:
        print_table(_WEEKS, [*past, *coming])
        say()
    for step in detail.method:
        say_wrapped(f"- {step}", "  ")


def _set_aside(week: PastWeek) -> str:
    found = {
        "{} in a bulk order": week.bulk_units,
        "{} added by a promotion": week.promotion_units,
        "sold out for {} of 7 days": week.days_out_of_stock,
        "sold out for {} of 7 days (inferred)": week.days_out_of_stock_inferred,
    }
    return ", ".join(words.format(quantity_text(number)) for words, number in found.items() if number)
