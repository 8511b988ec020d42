"""Prints forecasts for a terminal."""

from operator import itemgetter
from typing import Any

from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import DemandForecast, ForecastDetail, PastWeek
from tango_desktop.cli.shortlists import Shortlist, say_what_is_cut
from tango_desktop.display.buy_list import LOCATIONS, in_stock, size_grid
from tango_desktop.display.columns import Column, bars
from tango_desktop.display.formats import spaced, span
from tango_desktop.display.terminal import print_notes, print_table, say, say_answer, sentence_room

_WEEKS: list[Column[Any]] = [
    Column("Week from", itemgetter(0), "day"),
    Column("Sold", itemgetter(1), "count"),
    Column("Expected", itemgetter(2), "number"),
]


def print_forecast(reply: DemandForecast, shortlist: Shortlist) -> None:
    rows = shortlist.first(reply.forecasts)
    category = reply.filters.category and f"category: {reply.filters.category}"
    say_answer(_answer(reply), reply.shop, span(reply.period), category or "")
    columns: list[Column[Any]] = [
        Column("Product", "product_name"),
        *([Column[Any]("SKU", "sku")] if any(row.sku not in ("", row.product_name) for row in rows) else []),
        Column("Last 30 days", "units_last30_days", "count"),
        Column("Expected", "expected_units", "number"),
        Column(f"At most ({reply.service_level * 100:g}%)", lambda row: round(row.upper_units, 2), "count"),
        Column("", lambda row: "" if row.basis == "history" else spaced(row.basis)),
    ]
    for style in reply.styles or ():
        grid = size_grid(
            style.sizes, sentence_room(), Expected=lambda x: f"{x.expected_units:,.1f}", Stock=in_stock
        )
        say(f"\n{style.style}: {style.expected_units:,.1f} expected\n{grid}")
    if rows:
        print_table(columns, rows)
    say_what_is_cut(rows, reply.forecasts)
    for row in rows if len(rows) == 1 else ():
        if row.locations:
            print_table(LOCATIONS, row.locations)
    for detail in filter(None, ([*(x.detail for x in rows), *(x.detail for x in reply.styles or ())])):
        _print_detail(detail)
    print_notes(reply.notes)


def _answer(reply: DemandForecast) -> str:
    days = counted(reply.days, "day")
    if reply.styles and len(reply.styles) == 1:
        [style] = reply.styles
        return f"{style.style} should sell about {_units(style.expected_units)} in {days}."
    if not reply.forecasts:
        return "There are no products to forecast."
    best = max(reply.forecasts, key=lambda row: row.expected_units)
    if reply.total_matches == 1:
        return f"{best.product_name} should sell about {_units(best.expected_units)} in {days}."
    if not best.expected_units:
        return f"No sales are expected in {days}."
    return f"{best.product_name} should sell the most: about {_units(best.expected_units)} in {days}."


def _units(expected: float) -> str:
    return counted(round(expected, None if expected >= 10 else 1), "unit")


def _print_detail(detail: ForecastDetail) -> None:
    past = [(week.start, week.units, None, _set_aside(week)) for week in detail.history]
    coming = [
        (week.start, None, week.expected_units, counted(week.days, "day") if week.days < 7 else "")
        for week in detail.weeks
    ]
    if past:
        weeks: list[Any] = [*past, *coming]
        units = bars(weeks, lambda week: week[1] or week[2])
        print_table([*_WEEKS, units, Column("", itemgetter(3))], weeks)
    say()
    for step in detail.method:
        say(f"- {step}", "  ")


def _set_aside(week: PastWeek) -> str:
    found = {
        "{} in a bulk order": week.bulk_units,
        "{} added by a promotion": week.promotion_units,
        "sold out for {} of 7 days": week.days_out_of_stock,
        "sold out for {} of 7 days (inferred)": week.days_out_of_stock_inferred,
    }
    return ", ".join(words.format(quantity_text(number)) for words, number in found.items() if number)
