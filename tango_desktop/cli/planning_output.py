"""Prints forecasts, backtests and the buy list for a terminal."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from tango_core.domain.money import money_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import Backtest, DemandForecast, ForecastDetail, PastWeek
from tango_core.planning.models.plan import NO_SUPPLIER, Plan, PlanLine, PlanTotals
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import spaced
from tango_desktop.display.terminal import print_notes, print_table, say, say_wrapped

_WEEKS: list[Column[Any]] = [
    Column("Week from", itemgetter(0)),
    Column("Sold", itemgetter(1), "count"),
    Column("Expected", itemgetter(2), "number"),
    Column("", itemgetter(3)),
]
_SCORES: list[Column[Any]] = [
    Column("", "method"),
    Column("Absolute error", "mean_absolute_error", "number", places=2),
    Column("Squared error", "mean_squared_error", "number", places=2),
    Column("Bias", "bias_percent", "change"),
    Column("Coverage", "coverage_percent", "percent"),
    Column("Pinball loss", "pinball_loss", "number", places=3),
]
_POLICIES: list[Column[Any]] = [
    Column("Ordering by", "policy"),
    Column("Fill rate", "fill_rate_percent", "percent"),
    Column("Average stock", "average_stock_units", "number", places=0),
    Column("Order lines", "order_lines", "count"),
]


def _product(line: PlanLine) -> str:
    sku = f" ({line.sku})" if line.sku else ""
    return f"{line.product_name}{sku}\n{line.reason}"


_PLAN: list[Column[PlanLine]] = [
    Column("Product", _product),
    Column("Stock", "stock", "count"),
    Column("On order", lambda line: line.on_order or None, "count"),
    Column("Runs out", "runs_out_on", "figure"),
    Column("Order by", "order_by", "figure"),
    Column("Buy", "quantity", "count"),
    Column("Cost", "cost", "money"),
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
    print_table(columns, rows)
    if len(rows) < len(reply.forecasts):
        say(f"\nThe first {len(rows)} of {reply.total_matches:,} products. --limit or --json shows more.")
    if rows and rows[0].detail:
        _print_detail(rows[0].detail)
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
        "sold out for {} of 7 days": week.days_out_of_stock,
        "sold out for {} of 7 days (inferred)": week.days_out_of_stock_inferred,
    }
    return ", ".join(words.format(quantity_text(number)) for words, number in found.items() if number)


def print_backtest(reply: Backtest) -> None:
    say_wrapped(
        f"{reply.shop}: {reply.cases:,} forecasts of {counted(reply.days, 'day')} at "
        f"{reply.service_level * 100:g}%, from {counted(len(reply.origins), 'origin')} "
        f"({reply.origins[0]} to {reply.origins[-1]})"
    )
    say()
    print_table(_SCORES, reply.scores)
    if reply.pinball_ratio is not None:
        say(f"\nTango's pinball loss is {reply.pinball_ratio:.2f} of the rule's.")
    say()
    print_table(_POLICIES, reply.policies)
    print_notes(reply.notes)


def print_plan(plan: Plan) -> None:
    headline = (
        _in_words(plan.totals, plan.currency) if plan.stock_as_of else "no buy list without stock counts"
    )
    say_wrapped(f"{plan.shop}: {headline}")
    subtotals = {each.supplier: each for each in plan.suppliers}
    for supplier, lines in groupby(plan.lines, lambda line: line.supplier):
        say()
        title = f"{supplier or NO_SUPPLIER}: {_in_words(subtotals[supplier], plan.currency)}"
        print_table(_PLAN, lines, plan.currency, title)
    if any(line.quantity and line.supplier for line in plan.lines):
        say("\n`tango purchase create --supplier NAME` makes a purchase order of a supplier's lines.")
    print_notes(plan.notes)


def _in_words(totals: PlanTotals, currency: str) -> str:
    parts = ["nothing to buy"]
    if totals.units:
        cost = "" if totals.cost is None else f" for {money_text(totals.cost, currency)}"
        parts = [
            f"buy {counted(totals.units, 'unit')} of {counted(totals.products_to_order, 'product')}{cost}"
        ]
    if totals.sales_at_risk:
        parts.append(f"{money_text(totals.sales_at_risk, currency)} of sales at risk")
    return ", ".join(parts)
