"""Prints the buy list, and the plan's other lists, for a terminal."""

from itertools import groupby
from typing import Any

from tango_core.domain.money import money_text
from tango_core.domain.text import counted
from tango_core.planning.models.plan import NO_SUPPLIER, Plan, PlanLine, PlanList, PlanTotals, StyleLine
from tango_desktop.display import buy_list
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_notes, print_table, say, say_wrapped


def _named(name: str, sku: str | None) -> str:
    return f"{name} ({sku})" if sku else name


def _product(line: PlanLine | StyleLine) -> str:
    if isinstance(line, PlanLine):
        return f"{_named(line.product_name, line.sku)}\n{line.reason}"
    return f"{_named(line.style, line.sku)}\n{buy_list.grid_and_reason(line)}"


_COLUMNS: list[Column[Any]] = [
    Column("Product", _product),
    Column("Stock", "stock", "count"),
    Column("On order", lambda line: line.on_order or None, "count"),
    Column("Runs out", "runs_out_on", "figure"),
    Column("Order by", "order_by", "figure"),
    Column("Buy", lambda line: line.quantity if isinstance(line, PlanLine) else line.units, "count"),
    Column("Cost", "cost", "money"),
]


def print_plan(plan: Plan, show: PlanList) -> None:
    notes = plan.notes
    if plan.out_of_date:
        say_wrapped(notes[0])
        say()
        notes = notes[1:]
    if not plan.stock_as_of:
        say(f"{plan.shop}: no buy list without stock counts")
    elif show == "cash":
        say(f"{plan.shop}: the purchases of the next six months, by the month of ordering\n")
        print_table(buy_list.CASH, buy_list.cash_rows(plan), plan.currency)
    elif show == "overstock":
        say_wrapped(f"{plan.shop}: {buy_list.overstock_in_words(plan)}")
        _print_if_any(buy_list.OVERSTOCK, plan.overstock, plan)
    elif show == "transfers":
        say(f"{plan.shop}: {counted(plan.total_matches, 'transfer')} between locations")
        _print_if_any(buy_list.LOCATIONS, plan.locations, plan)
        _print_if_any(buy_list.TRANSFERS, plan.transfers, plan)
    else:
        _print_buy_list(plan)
    print_notes(notes)


def _print_buy_list(plan: Plan) -> None:
    say_wrapped(f"{plan.shop}: {_in_words(plan.totals, plan.currency)}")
    _print_if_any(buy_list.TRANSFERS, plan.transfers, plan, "Move these first")
    subtotals = {each.supplier: each for each in plan.suppliers}
    rows: list[Any] = plan.lines or plan.styles or []
    columns = [each for each in _COLUMNS if any(each.value(row) is not None for row in rows)]
    if plan.out_of_date:
        columns = [each for each in columns if each.source != "runs_out_on"]
    for supplier, lines in groupby(rows, lambda line: line.supplier):
        say()
        title = f"{supplier or NO_SUPPLIER}: {_in_words(subtotals[supplier], plan.currency)}"
        print_table(
            columns, lines, plan.currency, "\n".join(filter(None, [title, subtotals[supplier].terms]))
        )
    if plan.totals.units and any(subtotals) and not plan.out_of_date:
        say("\n`tango purchase create --supplier NAME` makes a purchase order of a supplier's lines.")
    say("\n--show cash gives six months of purchases, and --show overstock what ties money up.")


def _print_if_any(columns: list[Column[Any]], rows: list[Any] | None, plan: Plan, title: str = "") -> None:
    if rows:
        say()
        print_table(columns, rows, plan.currency, title)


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
