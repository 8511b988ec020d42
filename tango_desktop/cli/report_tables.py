"""Each report as flat tables, whose columns carry the JSON reply's names."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from tango_core.customers.models import CustomerReport
from tango_core.domain.fields import DIMENSIONS, MEASURES, Dimension
from tango_core.domain.replies import Query
from tango_core.planning.models.inventory import Inventory
from tango_core.profit.models import ProfitReport
from tango_core.sales.models import SalesChange, SalesReport
from tango_core.sales.models.report import SalesReportQuery
from tango_desktop.display.formats import spaced
from tango_desktop.display.measures import before_returns, usual_measures

Row = dict[str, Any]
PERCENT_ROW = "Change %"
_MEASURES_THAT_FIT = 4
_PROFITS = "grossProfit", "contribution", "netProfit"
_OF_PRICE = {
    "ofThePricePart.sameProducts": "  from the same products' prices",
    "ofThePricePart.productMix": "  from the mix of products",
    "feesInMix": "    of which postage and fees",
}
_UNRANKED = {"Product": "Postage and fees", "Country": "No country", "Customer": "Guests"}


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
    # Columns that were asked for by name, and so are shown even if nothing in them is known.
    asked: tuple[str, ...] = ()
    # Whether a terminal gets only some of its rows, and what those are groups of.
    is_long: bool = False
    down: Dimension | None = None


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
    if report.group_by:
        usual = usual_measures(_MEASURES_THAT_FIT - 1 if report.comparison else _MEASURES_THAT_FIT)
        # They are in no other column, so their row would be all zeros.
        cards = any(row.get("giftCardSales") and not row.get("netSales") for row in _rows(report.rows))
        more = ["giftCardSales"] if cards else []
        more += ["previous.netSales", "changePercent", "measuredOn"] if report.comparison else []
        yield _groups(query, report, usual, more)
    yield _totals(query, report)


def _profit(query: SalesReportQuery, report: ProfitReport) -> Iterator[ReportTable]:
    if report.group_by:
        is_whole = report.group_by == "channel" or DIMENSIONS[report.group_by].is_time
        usual = ["net_sales", "gross_profit", "contribution", *["net_profit"] * is_whole]
        usual += ["sales_without_cost", "known_gross_profit"] if report.totals.gross_profit is None else []
        table = _groups(query, report, usual, ["change"] if report.comparison else [])
        # Among known figures, a blank would read as no profit.
        among = [x for x in table.columns or () if x in _PROFITS and any(row.get(x) for row in table.rows)]
        yield table._replace(asked=(*table.asked, *among))
    yield _totals(query, report)
    known = _named({MEASURES[name].title: line for name, line in report.cost_coverage})
    columns, headings = (
        ("", "actual", "estimated", "missingPercent"),
        {"missingPercent": "% of sales without"},
    )
    yield ReportTable("What is known", known, columns, in_csv=False, headings=headings)


def _totals(query: SalesReportQuery, report: SalesReport | ProfitReport) -> ReportTable:
    totals = _rows([report.totals])
    if report.comparison:
        totals = _named({"This period": report.totals, "Before": report.comparison.totals})
        changes = report.comparison.change_percent.model_dump()
        totals.append({"": PERCENT_ROW + before_returns(report.comparison.measured_on)} | changes)
    return ReportTable(
        "Totals",
        totals,
        in_csv=report.group_by is None,
        sideways=True,
        names_gaps=isinstance(report, ProfitReport) or bool(query.measures),
        asked=tuple(map(to_camel, query.measures or ())),
    )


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
    return ReportTable(
        title,
        _rows(report.rows),
        tuple(dict.fromkeys(shown)),
        headings=headings | {"partial": "Part only", "previous.netSales": "Before"},
        asked=tuple(map(to_camel, query.measures or ())),
        is_long=True,
        down=DIMENSIONS[str(report.group_by)],
    )


def _change(change: SalesChange) -> Iterator[ReportTable]:
    sides = {"This period": change.current, "Before": change.previous}
    rows = _named(sides)
    figures = tuple(name for name in rows[0] if not name.startswith("period."))
    yield ReportTable("Totals", rows, figures, sideways=True, headings={"fees": "Postage and fees sold"})
    measured = "" if change.measure == "net_sales" else f" in {spaced(change.measure)}"
    measured += before_returns(change.measured_on)
    parts = change.parts.model_dump() | {"allParts": change.change}
    of_price = [name for name in _OF_PRICE if name != "feesInMix" or change.fees_in_mix]
    yield ReportTable(
        f"What made the change{measured}",
        [_flat(parts | {"ofThePricePart": change.price_parts.model_dump(), "feesInMix": change.fees_in_mix})],
        tuple(each for name in parts for each in ([name, *of_price] if name == "price" else [name])),
        sideways=True,
        headings=_OF_PRICE | {"price": "Average price", "allParts": "In all"},
    )
    headings = {"previousNetSales": "Before", "change": f"Change{measured}"}
    for noun, drivers in (
        ("Product", change.products),
        ("Country", change.countries),
        ("Customer", change.customers),
    ):
        # A change in profit also has the costs of no order there.
        unranked = _UNRANKED[noun] if change.measure == "net_sales" else "Not ranked"
        rest = {"All others": drivers.others, unranked: drivers.unranked}
        rows = _rows(drivers.top) + [{"label": name, "change": part} for name, part in rest.items() if part]
        columns = "label", "netSales", "previousNetSales", "change"
        yield ReportTable(f"By {noun.lower()}", rows, columns, headings=headings | {"label": noun})


def _inventory(report: Inventory) -> Iterator[ReportTable]:
    groups: dict[str, BaseModel] = {"All": report.totals}
    groups |= {f"Class {name}": value for name, value in report.abc.items() if value.products}
    groups |= {"Dead": report.dead_stock} if report.dead_stock else {}
    yield ReportTable("Totals", _named(groups), in_csv=False, sideways=True)
    # Without stock counts, the rows are ranked by their sales.
    worth = "netSales" if report.totals.stock_units is None else "valueAtCost"
    columns = "productName", "stock", worth, "unitsSold", "daysOfCover", "abcClass", "dead"
    yield ReportTable(
        "Products", _rows(report.rows), columns, headings={"productName": "Product"}, is_long=True
    )


def _customers(report: CustomerReport) -> Iterator[ReportTable]:
    """For CSV. A terminal gets pictures."""
    if overview := report.overview:
        segments = {"New": overview.new, "Returning": overview.returning, "Guests": overview.guests}
        yield ReportTable("Customers", [overview.model_dump(exclude={"new", "returning", "guests"})])
        yield ReportTable("New and returning", _named(segments))
    if report.cohorts:
        yield ReportTable("Cohorts", _rows(report.cohorts.rows))
    for name, rows in report.value or ():
        yield ReportTable(name, _rows(rows))
    if report.lapsed:
        yield ReportTable("Lapsed", _rows(report.lapsed.rows))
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
