"""Prints forecasts, backtests and the buy list for a terminal."""

from itertools import groupby

from tango_core.domain.money import amount_text, money_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import Backtest, DemandForecast, ForecastDetail, PastWeek
from tango_core.planning.models.plan import NO_SUPPLIER, Plan, PlanLine, PlanTotals
from tango_desktop.cli.asking import in_flags
from tango_desktop.cli.output import print_notes, print_table, say, say_wrapped


def print_forecast(reply: DemandForecast, most_rows: int) -> None:
    start, rows = reply.period.start, reply.forecasts[:most_rows]
    assert start
    say(f"{reply.shop}, demand from {start} through {start + (reply.days - 1) * ONE_DAY}\n")
    cells = [
        [
            row.sku,
            row.product_name,
            quantity_text(row.units_last30_days),
            f"{row.expected_units:,.1f}",
            quantity_text(round(row.upper_units, 2)),
            "" if row.basis == "history" else row.basis.replace("_", " "),
        ]
        for row in rows
    ]
    upper = f"At most ({reply.service_level * 100:g}%)"
    print_table(["SKU", "Product", "Last 30 days", "Expected", upper, ""], cells, right=[2, 3, 4])
    if len(rows) < len(reply.forecasts):
        say(f"\nThe first {len(rows)} of {reply.total_matches:,} products. --limit or --json shows more.")
    if rows and rows[0].detail:
        _print_detail(rows[0].detail)
    print_notes(reply.notes)


def _print_detail(detail: ForecastDetail) -> None:
    past = [[str(week.start), quantity_text(week.units), "", _set_aside(week)] for week in detail.history]
    coming = [
        [str(week.start), "", f"{week.expected_units:,.1f}", counted(week.days, "day") * (week.days < 7)]
        for week in detail.weeks
    ]
    say()
    if past:
        print_table(["Week from", "Sold", "Expected", ""], past + coming, right=[1, 2])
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
    scores = [
        [
            score.method,
            f"{score.mean_absolute_error:,.2f}",
            f"{score.mean_squared_error:,.2f}",
            "" if score.bias_percent is None else f"{score.bias_percent:+.1f}%",
            f"{score.coverage_percent:.1f}%",
            f"{score.pinball_loss:,.3f}",
        ]
        for score in reply.scores
    ]
    say()
    print_table(
        ["", "Absolute error", "Squared error", "Bias", "Coverage", "Pinball loss"], scores, range(1, 6)
    )
    if reply.pinball_ratio is not None:
        say(f"\nTango's pinball loss is {reply.pinball_ratio:.2f} of the rule's.")
    policies = [
        [
            each.policy,
            "" if each.fill_rate_percent is None else f"{each.fill_rate_percent:.1f}%",
            f"{each.average_stock_units:,.0f}",
            f"{each.order_lines:,}",
        ]
        for each in reply.policies
    ]
    say()
    print_table(["Ordering by", "Fill rate", "Average stock", "Order lines"], policies, right=[1, 2, 3])
    print_notes(reply.notes)


def print_plan(plan: Plan) -> None:
    headline = (
        _in_words(plan.totals, plan.currency) if plan.stock_as_of else "no buy list without stock counts"
    )
    say_wrapped(f"{plan.shop}: {headline}")
    subtotals = {each.supplier: each for each in plan.suppliers}
    for supplier, lines in groupby(plan.lines, lambda line: line.supplier):
        say()
        print_table(
            ["Product", "Stock", "On order", "Runs out", "Order by", "Buy", "Cost"],
            [_cells(line, plan.currency) for line in lines],
            right=range(1, 7),
            title=f"{supplier or NO_SUPPLIER}: {_in_words(subtotals[supplier], plan.currency)}",
        )
    if any(line.quantity and line.supplier for line in plan.lines):
        say("\n`tango purchase create --supplier NAME` makes a purchase order of a supplier's lines.")
    print_notes(in_flags(note, ["cover_days"]) for note in plan.notes)


def _cells(line: PlanLine, currency: str) -> list[str]:
    return [
        f"{line.product_name}{f' ({line.sku})' * bool(line.sku)}\n{line.reason}",
        quantity_text(line.stock),
        quantity_text(line.on_order) if line.on_order else "",
        str(line.runs_out_on or ""),
        str(line.order_by or ""),
        quantity_text(line.quantity),
        amount_text(line.cost, currency),
    ]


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
