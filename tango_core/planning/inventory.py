"""What the stock is worth, how fast it moves, and what does not move at all."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, category_notes, in_category, style_named
from tango_core.catalog.stock import IS_GOODS, stock_as_of, stock_notes
from tango_core.domain.advice import argument
from tango_core.domain.fields import Totals
from tango_core.domain.money import micros_per_minor, percent, rounded
from tango_core.domain.pages import ROW_BUDGET, size_of
from tango_core.domain.periods import Period
from tango_core.domain.purchases import value_of
from tango_core.domain.replies import Dates
from tango_core.domain.text import counted, fold
from tango_core.planning.bundle_sales import pass_on_bundles
from tango_core.planning.demand import days_covered, demand_notes, last_whole_day, sold_by_product
from tango_core.planning.models.inventory import (
    AbcClass,
    Inventory,
    InventoryFilters,
    InventoryOrder,
    InventoryQuery,
    InventoryRow,
    InventoryTotals,
    StockValue,
    StyleStock,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.styles import Run, broken_notes, size_runs
from tango_core.sales.caveats import coverage_notes
from tango_core.store.bulk import fetch_rows
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import IS_BUNDLE, products

_A_SHARE, _B_SHARE = 0.80, 0.95
_USUAL_ROWS = 25
_STYLES_BUDGET = 12_000
_Number = TypeVar("_Number", int, float)
_COLUMNS = ("id", "key", "name", "sku", "stock", "stock_at_amazon", "cost", "price", "price_is_last_sold")
_MEASURES = ("units", "units_sold", "net_sales", "orders", "unpriced")


@dataclass(slots=True)
class _Holding:
    """One product. Values are in minor units, and None is unknown."""

    key: str
    name: str
    sku: str
    stock: float | None
    at_amazon: float | None
    at_cost: int | None
    at_retail: int | None
    price_is_last_sold: bool
    sales: Totals
    abc: AbcClass | None = None

    @property
    def unsold(self) -> bool:
        return (self.stock or 0) > 0 and not self.sales["units_sold"]


def inventory_report(snapshot: Snapshot, query: InventoryQuery) -> Inventory:
    window = Period.ending_on(last_whole_day(snapshot), query.days)
    days = days_covered(snapshot, window)
    holdings = _holdings(snapshot, query, window)
    _classify(holdings)
    named = style_named(snapshot, query.style) if query.style else ()
    runs = _runs(snapshot, query, named) if named or query.show == "broken" else []
    if keys := {row.key for row in named}:
        holdings = [each for each in holdings if each.key in keys]
    # A product is dead only after a whole window without a sale.
    dead = [each for each in holdings if each.unsold] if days == query.days else None
    if query.show == "broken":
        rank = {
            row.key: (at, size) for at, run in enumerate(runs) for size, row in enumerate(run.sizes.values())
        }
        listed = [each for each in holdings if each.key in rank]
    elif query.show == "dead":
        listed = dead or []
    else:
        listed = [each for each in holdings if query.show in ("all", (each.abc or "").lower())]
    listed.sort(key=(lambda each: rank[each.key]) if query.show == "broken" else _order(query.sort_by))
    sold = {each.key: each.sales["units"] for each in holdings if runs}
    styles = snapshot.fitting((_style(run, sold) for run in runs), _STYLES_BUDGET)
    pager = snapshot.pager(query, _USUAL_ROWS)
    rows = (_row(snapshot, each, days, dead is not None) for each in listed[pager.window])
    page, paging = pager.take(rows, len(listed), ROW_BUDGET - sum(map(size_of, styles)))
    stocked = [each for each in holdings if each.stock is not None]
    return Inventory(
        **snapshot.header(
            category_notes(snapshot, query.category),
            stock_notes(snapshot, in_category(query.category)),
            coverage_notes(snapshot, window, "The window"),
            demand_notes(snapshot),
            broken_notes(runs),
            [f"`styles` has the first {len(styles)} of {len(runs):,}."] if len(styles) < len(runs) else [],
            _notes(holdings, dead, days),
            pager.notes,
        ),
        **paging,
        filters=InventoryFilters(category=query.category, style=query.style),
        window=Dates(start=Period.ending_on(window.last_day, days or query.days).start, end=window.end),
        stock_as_of=stock_as_of(snapshot),
        totals=InventoryTotals(
            **dict(_value(snapshot, holdings)),
            **_pace(_stock(stocked), sum(each.sales["units"] for each in stocked), days),
        ),
        abc={
            name: _value(snapshot, [each for each in holdings if each.abc == name])
            for name in get_args(AbcClass)
        },
        dead_stock=None if dead is None or not stocked else _value(snapshot, dead),
        styles=styles if named or query.show == "broken" else None,
        rows=page,
    )


def _holdings(snapshot: Snapshot, query: InventoryQuery, window: Period) -> list[_Holding]:
    """The goods whose stock is known or that sold in the window."""
    sums = sold_by_product(snapshot, window, _MEASURES)
    pass_on_bundles(snapshot, sums)
    sales = list(zip(*(each.tolist() for each in sums.stored.values()), strict=True))
    step = micros_per_minor(snapshot.currency)

    def worth(stock: float | None, micros: int | None) -> int | None:
        return None if stock is None or micros is None else value_of(max(stock, 0), micros, step)

    columns = [products.c[name] for name in _COLUMNS]
    goods = select(*columns).where(IS_GOODS, ~IS_BUNDLE, in_category(query.category)).order_by(products.c.id)
    return [
        _Holding(
            key,
            name,
            sku,
            stock,
            at_amazon,
            worth(stock, cost),
            worth(stock, price),
            bool(is_last_sold),
            Totals(zip(sums.stored, sales[number], strict=True), **sums.constants),
        )
        for number, key, name, sku, stock, at_amazon, cost, price, is_last_sold in fetch_rows(
            snapshot.connection, goods
        )
        if stock is not None or any(sales[number])
    ]


def _runs(snapshot: Snapshot, query: InventoryQuery, named: Sequence[ProductRow]) -> list[Run]:
    outlook, category = Outlook(snapshot), query.category and fold(query.category)
    runs = size_runs(
        outlook, (row for row in named or outlook.rows if category in (None, row.category_search))
    )
    return [run for run in runs if run.missing or query.show != "broken"]


def _style(run: Run, sold: dict[str, float]) -> StyleStock:
    return StyleStock(
        style=run.style,
        stock={size: row.stock for size, row in run.sizes.items()},
        units_sold=sum(sold.get(row.key, 0) for row in run.sizes.values()),
        missing_sizes=run.missing,
        missing_percent=round(100 * run.share_of(run.missing), 1),
    )


def _classify(holdings: list[_Holding]) -> None:
    """The product that crosses a class's share is still in that class."""
    whole, so_far = sum(max(each.sales["net_sales"], 0) for each in holdings), 0
    for each in sorted(holdings, key=lambda each: -each.sales["net_sales"]) if whole else []:
        each.abc = "A" if so_far < _A_SHARE * whole else "B" if so_far < _B_SHARE * whole else "C"
        so_far += max(each.sales["net_sales"], 0)


def _order(sort_by: InventoryOrder) -> Callable[[_Holding], tuple[float, ...]]:
    def stock_per_unit_sold(each: _Holding) -> float:
        moving = each.stock is not None and each.sales["units"] > 0
        return max(each.stock or 0, 0) / each.sales["units"] if moving else math.inf

    match sort_by:
        case "value":
            return lambda each: (-(each.at_cost or 0), -(each.at_retail or 0), -each.sales["net_sales"])
        case "stock":
            return lambda each: (math.inf if each.stock is None else -each.stock,)
        case "days_of_cover" | "sell_through":
            return lambda each: (stock_per_unit_sold(each), -each.sales["units"])
    return lambda each: (-each.sales["units" if sort_by == "units_sold" else "net_sales"],)


def _stock(holdings: list[_Holding]) -> float | None:
    return _known_sum([None if each.stock is None else max(each.stock, 0) for each in holdings])


def _known_sum(values: list[_Number | None]) -> _Number | None:
    known = [value for value in values if value is not None]
    return sum(known) if known or not values else None


def _pace(stock: float | None, units: float, days: int) -> dict[str, Any]:
    if stock is None or not days:
        return {"days_of_cover": None, "sell_through_percent": None}
    stock, units = max(stock, 0), max(units, 0)
    return {
        "days_of_cover": rounded(stock * days / units, 1) if units else None,
        "sell_through_percent": percent(units, units + stock),
    }


def _money(snapshot: Snapshot, minor: int | None) -> float | None:
    return None if minor is None else snapshot.money(minor)


def _value(snapshot: Snapshot, holdings: list[_Holding]) -> StockValue:
    sales = Totals(
        {name: sum(each.sales[name] for each in holdings) for name in _MEASURES}, currency=snapshot.currency
    )
    return StockValue(
        products=len(holdings),
        stock_units=_stock(holdings),
        value_at_cost=_money(snapshot, _known_sum([each.at_cost for each in holdings])),
        value_at_retail=_money(snapshot, _known_sum([each.at_retail for each in holdings])),
        units_sold=sales["units"],
        net_sales=sales.shown("net_sales"),
    )


def _row(snapshot: Snapshot, each: _Holding, days: int, can_judge: bool) -> InventoryRow:
    return InventoryRow(
        product_id=each.key,
        product_name=each.name,
        sku=each.sku,
        stock=each.stock,
        stock_at_amazon=each.at_amazon,
        value_at_cost=_money(snapshot, each.at_cost),
        value_at_retail=_money(snapshot, each.at_retail),
        price_is_last_sold=each.price_is_last_sold or None,
        units_sold=each.sales["units"],
        net_sales=each.sales.shown("net_sales"),
        abc_class=each.abc,
        dead=each.unsold if can_judge and each.stock is not None else None,
        **_pace(each.stock, each.sales["units"], days),
    )


def _notes(holdings: list[_Holding], dead: list[_Holding] | None, days: int) -> Iterator[str]:
    in_stock = [each for each in holdings if (each.stock or 0) > 0]
    units = _stock(in_stock) or 0
    for what, unknown in (
        ("cost", [each for each in in_stock if each.at_cost is None]),
        ("price", [each for each in in_stock if each.at_retail is None]),
    ):
        if unknown:
            yield (
                f"No {what} is known for {counted(len(unknown), 'product')} "
                f"({percent(_stock(unknown) or 0, units)}% of units in stock). That value leaves them out."
            )
    if last_sold := sum(each.price_is_last_sold for each in in_stock):
        yield f"Retail value is at the last price paid for {counted(last_sold, 'product')} with none listed."
    if oversold := sum((each.stock or 0) < 0 for each in holdings):
        yield f"Stock is below zero for {counted(oversold, 'product')}, and counts as zero in the totals."
    if in_stock and dead is None and days:
        yield (
            "The orders do not cover the whole window, so nothing is called dead stock. Lower "
            f"{argument('days')}."
        )
    if dead:
        yield "Dead stock sold nothing in the window. A new or unreleased product looks the same."
    if in_stock and (unplaced := sum(each.sales["units_sold"] for each in holdings if each.stock is None)):
        sold = sum(each.sales["units_sold"] for each in holdings)
        yield f"{percent(unplaced, sold)}% of the units sold are of products with no stock figure."
