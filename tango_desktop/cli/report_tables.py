"""Each report as flat tables, whose columns carry the JSON reply's names."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from tango_core.customers.models import CustomerReport
from tango_core.domain.fields import DIMENSIONS, MEASURES
from tango_core.domain.replies import Query
from tango_core.planning.models.inventory import Inventory
from tango_core.profit.models import ProfitReport
from tango_core.sales.models import SalesChange, SalesReport
from tango_core.sales.models.report import SalesReportQuery
from tango_desktop.display.buy_list import BROKEN_RUNS
from tango_desktop.display.formats import spaced
from tango_desktop.display.measures import before_returns, usual_measures

Row = dict[str, Any]
PERCENT_ROW = "Change %"
_MEASURES_THAT_FIT = 4
_VALUE = {"label": "First", "customers": "Customers"} | {f"month{n}": f"{n} mo" for n in (1, 3, 6, 12)}
_VALUE |= {"acquisitionCost": "Ads", "paybackMonths": "Payback"}


class ReportTable(NamedTuple):
    title: str
    rows: list[Row]
    # The few that fit a terminal. None shows them all.
    columns: tuple[str, ...] | None = None
    # False for totals that a spreadsheet can work out from the rows.
    in_csv: bool = True
    # For few rows of many figures.
    sideways: bool = False
    # Where a column's name makes a poor one.
    headings: Mapping[str, str] = {}
    # Whether a figure that is null says "unknown", and is not left out.
    names_gaps: bool = False


def tables_of(query: Query, reply: BaseModel) -> list[ReportTable]:
    match reply:
        case SalesReport() if isinstance(query, SalesReportQuery):
            return list(_sales(query, reply))
        case ProfitReport() if isinstance(query, SalesReportQuery):
            return list(_profit(query, reply))
        case SalesChange():
            return list(_change(reply))
        case Inventory():
            return list(_inventory(reply))
        case CustomerReport():
            return list(_customers(reply))
    return [ReportTable("", [_flat(reply.model_dump(mode="json", exclude={"notes", "gaps"}))])]


def _sales(query: SalesReportQuery, report: SalesReport) -> Iterator[ReportTable]:
    yield _totals(report)
    if report.group_by:
        usual = usual_measures(_MEASURES_THAT_FIT - 1 if report.comparison else _MEASURES_THAT_FIT)
        # They are in no other column, so their row would be all zeros.
        more = ["giftCardSales"] if any(row.get("giftCardSales") for row in _rows(report.rows)) else []
        more += ["previous.netSales", "changePercent", "measuredOn"] if report.comparison else []
        yield _groups(query, report, usual, more)


def _profit(query: SalesReportQuery, report: ProfitReport) -> Iterator[ReportTable]:
    yield _totals(report)
    known = {MEASURES[name].title: line for name, line in report.cost_coverage}
    yield ReportTable("What is known", _named(known), ("", "actual", "estimated", "missingPercent"), False)
    if report.group_by:
        is_whole = report.group_by == "channel" or DIMENSIONS[report.group_by].is_time
        usual = ["net_sales", "gross_profit", "contribution", *["net_profit"] * is_whole]
        usual += ["sales_without_cost", "known_gross_profit"] if report.totals.gross_profit is None else []
        yield _groups(query, report, usual, ["change"] if report.comparison else [])


def _totals(report: SalesReport | ProfitReport) -> ReportTable:
    totals = _rows([report.totals])
    if report.comparison:
        totals = _named({"This period": report.totals, "Before": report.comparison.totals})
        changes = report.comparison.change_percent.model_dump()
        totals.append({"": PERCENT_ROW + before_returns(report.comparison.measured_on)} | changes)
    names_gaps = isinstance(report, ProfitReport)
    return ReportTable("Totals", totals, in_csv=report.group_by is None, sideways=True, names_gaps=names_gaps)


def _groups(
    query: SalesReportQuery, report: SalesReport | ProfitReport, usual: list[str], more: list[str]
) -> ReportTable:
    groups = {"label": report.group_by, "thenLabel": report.then_by}
    headings = {column: DIMENSIONS[name].title for column, name in groups.items() if name}
    measures = [*(query.measures or usual), query.sort_by or "", *(each.field for each in query.where or ())]
    shown = [
        *headings,
        "partial",
        *(to_camel(name) for name in measures if name in query.shown_measures),
        *more,
    ]
    title = "By " + " and ".join(headings.values()).lower()
    return ReportTable(title, _rows(report.rows), tuple(dict.fromkeys(shown)), headings=headings)


def _change(change: SalesChange) -> Iterator[ReportTable]:
    sides = {"This period": change.current, "Before": change.previous}
    yield ReportTable("Totals", _named(sides), sideways=True, headings={"fees": "Postage and fees sold"})
    parts = change.parts.model_dump() | {"allParts": change.change}
    yield ReportTable(
        "What made the change"
        + f" in {spaced(change.measure)}" * (change.measure != "net_sales")
        + before_returns(change.measured_on),
        [_flat(parts | {"ofThePricePart": change.price_parts.model_dump(), "feesInMix": change.fees_in_mix})],
        sideways=True,
    )
    headings = {} if change.measure == "net_sales" else {"change": f"Change in {spaced(change.measure)}"}
    for title, drivers in (
        ("Products", change.products),
        ("Countries", change.countries),
        ("Customers", change.customers),
    ):
        rest = {"All others": drivers.others, "Not ranked": drivers.unranked}
        rows = _rows(drivers.top) + [{"label": name, "change": part} for name, part in rest.items() if part]
        yield ReportTable(title, rows, ("label", "netSales", "previousNetSales", "change"), headings=headings)


def _inventory(report: Inventory) -> Iterator[ReportTable]:
    groups: dict[str, BaseModel] = {"All": report.totals}
    groups |= {f"Class {name}": value for name, value in report.abc.items() if value.products}
    groups |= {"Dead": report.dead_stock} if report.dead_stock else {}
    yield ReportTable("Totals", _named(groups), in_csv=False, sideways=True)
    if report.styles:
        runs = [{each.title: each.value(run) for each in BROKEN_RUNS} for run in report.styles]
        yield ReportTable("Size runs", runs, in_csv=False)
    columns = "productName", "stock", "valueAtCost", "unitsSold", "daysOfCover", "abcClass", "dead"
    yield ReportTable("Products", _rows(report.rows), columns)


def _customers(report: CustomerReport) -> Iterator[ReportTable]:
    if overview := report.overview:
        segments = {"New": overview.new, "Returning": overview.returning, "Guests": overview.guests}
        yield ReportTable(
            "Customers", [overview.model_dump(exclude={"new", "returning", "guests"})], sideways=True
        )
        yield ReportTable("New and returning", _named(segments))
    if report.cohorts:
        yield ReportTable("By month of first order", _rows(report.cohorts.rows))
    for name, rows in report.value or ():
        title = f"Contribution per customer before ads, {spaced(name)}"
        yield ReportTable(title, _rows(rows), tuple(_VALUE), headings=_VALUE)
    if report.lapsed:
        title = f"Lapsed best customers ({report.lapsed.count:,} of {report.lapsed.total_matches:,})"
        yield ReportTable(
            title, _rows(report.lapsed.rows), ("name", "email", "orders", "spend", "lastOrderDate")
        )
    if report.bought_together is not None:
        pairs = [
            {"product": first.product_name, "with": second.product_name, "orders": pair.orders}
            for pair in report.bought_together
            for first, second in [pair.products]
        ]
        yield ReportTable("Bought together", pairs)


def _rows(models: Iterable[BaseModel]) -> list[Row]:
    return [_flat(model.model_dump(mode="json")) for model in models]


def _named(models: Mapping[str, BaseModel]) -> list[Row]:
    return [{"": name} | row for name, row in zip(models, _rows(models.values()), strict=True)]


def _flat(fields: Row, prefix: str = "") -> Row:
    row: Row = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            row |= _flat(value, f"{prefix}{name}.")
        else:
            row[prefix + name] = " ".join(map(str, value)) if isinstance(value, list) else value
    return row
