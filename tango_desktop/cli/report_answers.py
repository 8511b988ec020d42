"""The sentence that each report leads with, and what the report is about."""

from collections.abc import Iterator, Sequence
from functools import partial

from tango_core.domain.fields import DIMENSIONS, MEASURES, PUBLIC_MEASURES
from tango_core.domain.replies import Query, Reply
from tango_core.domain.text import counted, some_of
from tango_core.planning.models.inventory import Inventory, InventoryQuery
from tango_core.profit.models import ProfitReport
from tango_core.sales.models import SalesChange, SalesReport
from tango_core.sales.models.report import CoveredPeriod, SalesReportQuery
from tango_desktop.display import formats
from tango_desktop.display.measures import before_returns

NO_DATA = "Tango has no orders for these days."
_NO_PRODUCTS = "There are no products to report on."
# Their tables would be zeros that look like findings.
WITHOUT_TABLES = NO_DATA, _NO_PRODUCTS
_MEASURES_NAMED = 4
_BASES = {"previous_period": "the period before", "previous_year": "a year before"}
_PARTS = {
    "orders": "the number of orders",
    "same_products": "the prices of the same products",
    "product_mix": "the mix of products",
}
# Of the main cause. A smaller part that works against it goes unsaid.
_NOTABLE_OFFSET = 0.25


def answer_of(query: Query, reply: Reply) -> str:
    match query, reply:
        case SalesReportQuery() as asked, SalesReport() | ProfitReport() as report:
            return _of_sales_or_profit(asked, report)
        case _, SalesChange() as change:
            return _of_change(change)
        case InventoryQuery() as asked_of_stock, Inventory() as inventory:
            return _of_inventory(asked_of_stock, inventory)
    raise TypeError(type(reply))


def scope_of(reply: Reply) -> Iterator[str]:
    """With the filters, or the answer would read as the whole shop's."""
    yield reply.shop
    if isinstance(reply, SalesChange):
        yield f"{_days(reply.current.period)} against {_days(reply.previous.period)}"
    elif isinstance(reply, Inventory):
        yield f"sales of {formats.span(reply.window)}" if reply.window.start else ""
    elif period := getattr(reply, "period", None):
        comparison = getattr(reply, "comparison", None)
        yield _days(period) + (f" against {_days(comparison.period)}" if comparison else "")
    yield from (f"{formats.spaced(name)}: {x}" for name, x in getattr(reply, "filters", ()) if x)
    for each in getattr(reply, "where", None) or ():
        op = {"gte": ">=", "lte": "<="}.get(each.op) or formats.spaced(each.op)
        yield f"{formats.spaced(each.field)} {op} {some_of(value or 'none' for value in each.values)}"
    yield formats.amounts_in(reply.currency)


def _days(period: CoveredPeriod) -> str:
    return formats.span(period) + (" (partly covered)" if period.coverage == "partial" else "")


def _of_sales_or_profit(query: SalesReportQuery, report: SalesReport | ProfitReport) -> str:
    if report.period.coverage == "none":
        return NO_DATA
    if query.measures:
        names = list(dict.fromkeys(query.measures))[:_MEASURES_NAMED]
        return f"In all: {'; '.join(_figure(report, name) for name in names)}{_short_of(report, names)}."
    if isinstance(report, ProfitReport):
        return _of_profit(report)
    totals = report.totals
    if not (totals.orders or totals.net_sales):
        return "Nothing was sold."
    orders = counted(totals.orders, "order")
    if totals.net_sales is None:
        return f"You sold {counted(totals.units, 'unit')} in {orders}. What they sold for is unknown."
    sold = f"Net sales were {formats.money(totals.net_sales, report.currency)} from {orders}"
    return f"{sold}{_trend(report, 'net_sales')}.{_leader(query, report)}"


def _figure(report: SalesReport | ProfitReport, name: str) -> str:
    measure, value = MEASURES[name], getattr(report.totals, name)
    title = measure.title.lower().removesuffix(" %")
    if value is None:
        return f"{title} unknown"
    if measure.type == "money":
        return f"{title} {formats.money(value, report.currency)}"
    return f"{title} {value:,.1f}%" if measure.type == "percent" else f"{title} {value:,}"


def _short_of(report: SalesReport | ProfitReport, names: Sequence[str]) -> str:
    """What the figures of costs leave out."""
    if isinstance(report, SalesReport):
        known = report.totals.cost_coverage_percent
        has_costs = known is not None and any(MEASURES[name].shown == "known" for name in names)
        return f". Costs and margin cover only {known:g}% of the units" if has_costs else ""
    of_sales = {name for name, each in PUBLIC_MEASURES.items() if each.shown != "known"}
    if of_sales | {"gross_profit"} >= set(names):
        return ""
    lacking = [MEASURES[name].title.lower() for name, line in report.cost_coverage if line.missing_sales]
    which = f": {', '.join(lacking)}" if lacking else ""
    before = [] if report.complete else [f"the costs that Tango lacks{which}"]
    if any(value for _, value in report.filters) or any(x.field in DIMENSIONS for x in report.where or ()):
        before.insert(0, "costs that belong to no order, such as rent")
    return f", before {', and '.join(before)}" if before else ""


def _trend(report: SalesReport | ProfitReport, name: str) -> str:
    if not (compared := report.comparison) or (percent := getattr(compared.change_percent, name)) is None:
        return ""
    moved = f"{'up' if percent > 0 else 'down'} {abs(percent):,.1f}% on" if percent else "level with"
    unlike = before_returns(compared.measured_on)
    return f", {moved} {_BASES[compared.basis]}" + (f" ({unlike.strip()})" if unlike else "")


def _leader(query: SalesReportQuery, report: SalesReport) -> str:
    """Only where every group is at hand."""
    is_chosen = any(each.field not in DIMENSIONS for each in query.where or ())
    ranked = [row for row in report.rows if row.key is not None and row.kind is None and row.net_sales]
    if not report.group_by or report.then_by or report.next_cursor or is_chosen or len(ranked) < 2:
        return ""
    best = max(ranked, key=lambda row: row.net_sales)
    amount = formats.money(best.net_sales, report.currency)
    return f" The top {DIMENSIONS[report.group_by].title.lower()} is {best.label}, with {amount}."


def _of_profit(report: ProfitReport) -> str:
    totals, money = report.totals, partial(formats.money, currency=report.currency)
    if totals.net_sales is None:
        return "Profit is unknown, as the orders have no prices."
    if totals.net_profit is None:
        lacking = report.cost_coverage.cost_of_goods.missing_percent
        why = f", and {lacking:g}% of that is from goods without a cost" if lacking else ""
        return f"Profit is unknown. Net sales were {money(totals.net_sales)}{why}."
    on_sales = f"{money(totals.net_profit)} on net sales of {money(totals.net_sales)}"
    about = "about " if any(line.estimated for _, line in report.cost_coverage) else ""
    trend = _trend(report, "net_profit") if report.complete else ""
    return f"Net profit was {about}{on_sales}{trend}{_short_of(report, ['net_profit'])}."


def _of_change(report: SalesChange) -> str:
    what, money = formats.words(report.measure), partial(formats.money, currency=report.currency)
    what += before_returns(report.measured_on)
    coverage = report.current.period.coverage, report.previous.period.coverage
    if coverage == ("none", "none"):
        return NO_DATA
    if report.change_percent is None and coverage != ("full", "full"):
        return "Tango cannot tell what changed, as the data misses much of one period."
    if uneven := report.known_in_one_period:
        change = round(report.change - sum(getattr(report.parts, name) for name in uneven), 3)
        moved = f"{'rose' if change > 0 else 'fell'} by {money(abs(change))}" if change else "did not change"
        names = ", ".join(map(formats.spaced, uneven))
        return f"{what} {moved}, leaving out what is known in only one of the periods: {names}."
    if not report.change:
        return f"{what} did not change."
    share = "" if report.change_percent is None else f" ({abs(report.change_percent):,.1f}%)"
    rose = report.change > 0
    # The average price can rise while every price falls, so its two parts are weighed apart.
    parts = {name: part for name, part in (*report.parts, *report.price_parts) if part and name != "price"}
    ranked = sorted(parts, key=parts.__getitem__, reverse=rose)
    cause, offset = ranked[0], ranked[-1]

    def named(name: str) -> str:
        sign = "+" if parts[name] > 0 else ""
        return f"{_PARTS.get(name) or formats.spaced(name)} ({sign}{money(parts[name])})"

    moved = f"{what} {'rose' if rose else 'fell'} by {money(abs(report.change))}{share}"
    against = (
        f", partly offset by {named(offset)}" if -parts[offset] / parts[cause] >= _NOTABLE_OFFSET else ""
    )
    return f"{moved}. The main cause was {named(cause)}{against}."


def _of_inventory(query: InventoryQuery, report: Inventory) -> str:
    totals, dead = report.totals, report.dead_stock
    if not totals.products:
        return _NO_PRODUCTS
    if query.show in ("a", "b", "c"):
        return f"Class {query.show.upper()} has {counted(report.total_matches, 'product')}."
    if totals.stock_units is None:
        return f"The stock of your {counted(totals.products, 'product')} is unknown."
    if query.show == "broken":
        return f"Sizes that sell are sold out in {counted(len(report.styles or ()), 'style')}."
    unsold = "Tango cannot tell which stock is dead."
    if dead and dead.products:
        units, products = counted(dead.stock_units or 0, "unit"), counted(dead.products, "product")
        unsold = f"{units} of {products} are dead stock."
    elif dead:
        unsold = "There is no dead stock."
    if query.show == "dead":
        return unsold
    return f"You hold {counted(totals.stock_units, 'unit')}{_worth(report)}." + (f" {unsold}" if dead else "")


def _worth(report: Inventory) -> str:
    """Only a value that leaves no stock out."""
    held = [row for row in report.rows if (row.stock or 0) > 0]
    for name, at in (("value_at_cost", "cost"), ("value_at_retail", "retail")):
        if held and not report.next_cursor and all(getattr(row, name) is not None for row in held):
            return f", worth {formats.money(getattr(report.totals, name), report.currency)} at {at}"
    return ""
