"""The plan's lists, as the command line and the dashboard both show them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tango_core.domain.money import money_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import AtLocation
from tango_core.planning.models.inventory import StyleStock
from tango_core.planning.models.plan import NO_SUPPLIER, Overstock, Plan, StyleLine, Transfer
from tango_core.planning.models.settings import PlanEvent
from tango_desktop.display.columns import Column
from tango_desktop.display.wrapping import cells


class CashRow(NamedTuple):
    month: str
    supplier: str
    units: float
    cost: float | None


LOCATIONS: list[Column[AtLocation]] = [
    Column("Location", "location"),
    Column("Stock", "stock", "count"),
    Column("Expected", "expected_units", "number"),
]
TRANSFERS: list[Column[Transfer]] = [
    Column("Product", "product_name"),
    Column("SKU", "sku", optional=1),
    Column("From", "from_location"),
    Column("To", "to_location"),
    Column("Move", "quantity", "count"),
]
CASH: list[Column[CashRow]] = [
    Column("Month", "month"),
    Column("Supplier", "supplier"),
    Column("Units", "units", "count"),
    Column("Cost", "cost", "money"),
]
OVERSTOCK: list[Column[Overstock]] = [
    Column("Product", "product_name"),
    Column("Stock", "stock", "count", optional=1),
    Column("Excess", "excess_units", "count"),
    Column("Tied up", "tied_up", "money"),
    Column("At retail", "value_at_retail", "money", optional=2),
    Column(
        "Weeks to clear",
        "weeks_to_clear",
        "count",
        instead=lambda x: "never" if x.weeks_to_clear is None else "",
    ),
]
BROKEN_RUNS: list[Column[StyleStock]] = [
    Column("Style", "style"),
    Column("Lacks", lambda run: ", ".join(run.missing_sizes)),
    Column("Of demand", "missing_percent", "percent"),
    Column(
        "In stock", lambda run: ", ".join(f"{size}: {quantity_text(x)}" for size, x in run.stock.items() if x)
    ),
    Column("Sold", "units_sold", "count", optional=1),
]
EVENTS: list[Column[PlanEvent]] = [
    Column("No.", "number", "figure"),
    Column("Kind", "kind", "words"),
    Column("Of", "about"),
    Column("First day", "days.start", "day"),
    Column("Last day", lambda event: event.days.end and event.days.end - ONE_DAY, "day"),
    Column("Discount", "discount_percent", "percent"),
    Column("Lift", "lift", "number"),
]


def cash_rows(plan: Plan) -> list[CashRow]:
    """Each month's total, then its suppliers if it has several."""
    rows = []
    for month in plan.cash:
        own = [
            CashRow(month.month, x.supplier or NO_SUPPLIER, x.units, x.cost) for x in month.suppliers or ()
        ]
        rows += own if len(own) == 1 else [CashRow(month.month, "All", month.units, month.cost), *own]
    return rows


def overstock_in_words(plan: Plan) -> str:
    totals = plan.overstock_totals
    if not totals.products:
        return "nothing is overstocked"
    units, products = counted(totals.excess_units, "unit"), counted(totals.products, "product")
    text = f"{units} of {products} beyond six months of demand"
    if totals.tied_up:
        return f"{text}, with {money_text(totals.tied_up, plan.currency)} tied up"
    return (
        f"{text}, worth {money_text(totals.value_at_retail, plan.currency)} at retail"
        if totals.value_at_retail
        else text
    )


def in_stock(size: Any) -> str:
    return "?" if size.stock is None else quantity_text(size.stock)


def size_grid(sizes: Sequence[Any], width: int | None = None, **rows: Callable[[Any], str]) -> str:
    """The sizes side by side, with a line under them for each of `rows`. Those past `width` go below."""
    names = ["Size", *rows]
    margin = [name.ljust(max(map(len, names))) for name in names]
    blocks = [margin]
    for each in sizes:
        texts = [each.size, *(cell(each) for cell in rows.values())]
        needed = max(map(cells, texts)) + 2
        if width and blocks[-1] != margin and cells(blocks[-1][0]) + needed > width:
            blocks.append(margin)
        blocks[-1] = [line + " " * (needed - cells(x)) + x for line, x in zip(blocks[-1], texts, strict=True)]
    return "\n".join(line for block in blocks for line in block)


def grid_and_reason(line: StyleLine, width: int | None = None) -> str:
    if line.sku is not None:
        return line.reason
    grid = size_grid(
        line.sizes, width, Stock=in_stock, Buy=lambda x: quantity_text(x.quantity) if x.quantity else "·"
    )
    return f"{grid}\n{line.reason}"
