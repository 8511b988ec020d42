"""Prints the buy list, and the plan's other lists, for a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from tango_core.domain.text import counted
from tango_core.planning.models.plan import NO_SUPPLIER, Plan, PlanLine, PlanList, PlanTotals, StyleLine
from tango_desktop.cli.shortlists import WHOLE, Shortlist, say_what_is_cut
from tango_desktop.display import buy_list, formats
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_notes, print_table, say, say_answer, sentence_room

Line = PlanLine | StyleLine
# A style takes five lines.
_URGENT_LINES, _SUPPLIERS, _FIRST_MOVES = 8, 7, 5


def _product(line: Line) -> str:
    name = line.product_name if isinstance(line, PlanLine) else line.style
    return f"{name} ({line.sku})" if line.sku else name


def _units(line: Line) -> float:
    return line.quantity if isinstance(line, PlanLine) else line.units


def _why(line: Line) -> str:
    return line.reason if isinstance(line, PlanLine) else buy_list.grid_and_reason(line, sentence_room() - 2)


_PRODUCT = Column[Any]("Product", _product)
_SUPPLIER = Column[Any]("Supplier", lambda row: row.supplier or NO_SUPPLIER)
_RUNS_OUT = Column[Any]("Runs out", "runs_out_on", "day")
_ORDER_BY = Column[Any]("Order by", "order_by", "day")
_COST = Column[Any]("Cost", "cost", "money")
_LINE_FIGURES: list[Column[Any]] = [
    Column("Stock", "stock", "count"),
    Column("On order", lambda line: line.on_order or None, "count"),
    _RUNS_OUT,
    _ORDER_BY,
    Column("Buy", _units, "count"),
    _COST,
]
_SUPPLIER_FIGURES: list[Column[Any]] = [
    Column("Products", "products_to_order", "count"),
    Column("Units", "units", "count"),
    _COST,
    Column("Sales at risk", "sales_at_risk", "money"),
    _ORDER_BY,
]


def print_plan(plan: Plan, show: PlanList, shortlist: Shortlist) -> None:
    """`plan` has every row."""
    notes = plan.notes
    if plan.out_of_date:
        warning, *notes = notes
        # Without stock counts there is nothing to warn against.
        if plan.stock_as_of:
            say(f"{warning}\n")
    filters = (f"{name}: {value}" for name, value in plan.filters if value)
    say_answer(_answer(plan, show), plan.shop, *filters, formats.amounts_in(plan.currency))
    if plan.stock_as_of:
        _print_list(plan, show, shortlist)
    print_notes(notes)


def _answer(plan: Plan, show: PlanList) -> str:
    if not plan.stock_as_of:
        return "There is no buy list without stock counts."
    if show == "cash":
        return _cash_in_words(plan)
    if show == "overstock":
        return f"Overstock: {buy_list.overstock_in_words(plan)}."
    if show == "transfers":
        moves = counted(plan.total_matches, "transfer")
        return f"Make {moves} between locations." if plan.total_matches else "No stock needs to move."
    at_risk = plan.totals.sales_at_risk and formats.money(plan.totals.sales_at_risk, plan.currency)
    if not plan.totals.units:
        return "There is nothing to order" + (f", though {at_risk} of sales are at risk." if at_risk else ".")
    order = _order_in_words(plan.totals, _lines(plan), plan.currency, _from_whom(plan))
    risk = f" If you order nothing, {at_risk} of sales are at risk." if at_risk else ""
    return f"{'On that data, you would order' if plan.out_of_date else 'Order'} {order}.{risk}"


def _cash_in_words(plan: Plan) -> str:
    if not (units := sum(month.units for month in plan.cash)):
        return "There is nothing to order in the next six months."
    cost = sum(month.cost or 0 for month in plan.cash)
    is_partial = any(month.units_without_cost for month in plan.cash)
    amount = f" for {'at least' if is_partial else 'about'} {formats.money(cost, plan.currency)}"
    return f"Over six months, expect to order {counted(units, 'unit')}{amount if cost else ''}."


def _from_whom(plan: Plan) -> str:
    names = [each.supplier for each in plan.suppliers if each.units]
    if not all(names):
        return ""
    return f" from {names[0] if len(names) == 1 else counted(len(names), 'supplier')}"


def _order_in_words(totals: PlanTotals, lines: Sequence[Line], currency: str, from_whom: str = "") -> str:
    what = f"{counted(totals.units, 'unit')} of {counted(totals.products_to_order, 'product')}{from_whom}"
    if totals.cost is None:
        return what
    at_least = "at least " if any(map(_lacks_a_cost, lines)) else ""
    return f"{what} for {at_least}{formats.money(totals.cost, currency)}"


def _lacks_a_cost(line: Line) -> bool:
    if isinstance(line, PlanLine) or line.sku is not None:
        return bool(_units(line)) and line.cost is None
    return any(size.quantity and size.unit_cost is None for size in line.sizes)


def _lines(plan: Plan) -> Sequence[Line]:
    return plan.lines or plan.styles or []


def _print_list(plan: Plan, show: PlanList, shortlist: Shortlist) -> None:
    if show == "cash":
        rows = buy_list.cash_rows(plan)
        is_long = len(shortlist.first(rows)) < len(rows)
        months = list({row.month: row for row in reversed(rows)}.values())[::-1]
        _print_some(buy_list.CASH, months if is_long else rows, plan, WHOLE)
        if is_long:
            say("--all lists each month's suppliers.", style="dim")
    elif show == "overstock":
        _print_some(buy_list.OVERSTOCK, plan.overstock, plan, shortlist)
    elif show == "transfers":
        _print_some(buy_list.LOCATIONS, plan.locations, plan, WHOLE)
        _print_some(buy_list.TRANSFERS, plan.transfers, plan, shortlist)
    else:
        _print_buy_list(plan, shortlist)


def _print_buy_list(plan: Plan, shortlist: Shortlist) -> None:
    if moves := Shortlist(shortlist.everything).first(plan.transfers or [], _FIRST_MOVES):
        print_table(buy_list.TRANSFERS, moves, title="Move these first")
        if len(moves) < len(plan.transfers or ()):
            say("--show transfers lists the others.", style="dim")
    lines = _lines(plan)
    urgent = shortlist.first(sorted(lines, key=lambda line: -(line.sales_at_risk or 0)), _URGENT_LINES)
    figures = [each for each in _LINE_FIGURES if not (plan.out_of_date and each is _RUNS_OUT)]
    if len(urgent) == len(lines):
        _print_by_supplier(plan, figures)
    else:
        _print_most_urgent(plan, urgent, figures)
    say()
    if plan.totals.units and any(each.supplier for each in plan.suppliers) and not plan.out_of_date:
        say("`tango purchase create --supplier NAME` makes a purchase order of a supplier's lines.")
    say("--show cash gives six months of purchases, and --show overstock what ties money up.")


def _print_by_supplier(plan: Plan, figures: list[Column[Any]]) -> None:
    subtotals = {each.supplier: each for each in plan.suppliers}
    for supplier, group in groupby(_lines(plan), lambda line: line.supplier):
        totals, lines = subtotals[supplier], list(group)
        order = _order_in_words(totals, lines, plan.currency) if totals.units else "nothing to order"
        title = "\n".join(filter(None, [f"{supplier or NO_SUPPLIER}: {order}", totals.terms]))
        print_table([_PRODUCT, *figures], lines, plan.currency, title, _why)


def _print_most_urgent(plan: Plan, urgent: Sequence[Line], figures: list[Column[Any]]) -> None:
    has_several = len(plan.suppliers) > 1
    if has_several:
        shown = Shortlist().first(plan.suppliers, _SUPPLIERS)
        print_table(
            [_SUPPLIER, *_SUPPLIER_FIGURES], shown, plan.currency, under=lambda each: each.terms or ""
        )
        say_what_is_cut(shown, plan.suppliers)
    elif terms := plan.suppliers[0].terms:
        say(f"\n{terms}")

    def why(line: Line) -> str:
        return _why(line) + (f" From {line.supplier}." if has_several and line.supplier else "")

    print_table([_PRODUCT, *figures], urgent, plan.currency, "Most sales at risk", why)
    say_what_is_cut(urgent, _lines(plan))
    if has_several:
        say("--supplier NAME keeps to one supplier.", style="dim")


def _print_some(columns: list[Column[Any]], rows: list[Any] | None, plan: Plan, shortlist: Shortlist) -> None:
    if rows:
        shown = shortlist.first(rows)
        print_table(columns, shown, plan.currency)
        say_what_is_cut(shown, rows)
