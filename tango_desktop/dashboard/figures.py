"""Figures that several screens show, so that they show them alike."""

from collections.abc import Callable
from datetime import date
from math import inf
from typing import Any, get_args

from tango_core import Shop
from tango_core.domain.periods import Grain
from tango_core.fulfillment.models import FlaggedOrder, FlaggedOrders
from tango_core.planning.models.plan import Plan
from tango_core.profit.models import ProfitQuery, ProfitReport, ProfitRow
from tango_core.sales.models.report import Basis, SalesReport, SalesReportQuery, SalesRow
from tango_desktop.dashboard.rows import Rows, Source, Window
from tango_desktop.dashboard.screens.page import NO_ORDERS
from tango_desktop.dashboard.widgets.chart import Chart, Series
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import main_measure

_MOST_DAYS_BY_DAY, _MOST_DAYS_BY_WEEK = 100, 400
# The named periods that are longer than a month.
_DAYS_IN = {"this_year": 365, "last_year": 365, "all_time": inf}
_CAUSES = {
    "payment_failed": "Payment failed",
    "shipped_not_captured": "Shipped unpaid",
    "stuck_in_picking": "In picking",
    "stuck_in_packing": "In packing",
    "stuck_in_carrier_handoff": "At handoff",
    "not_shipped": "Not shipped",
}


def comparison_for(days: dict[str, Any], basis: Basis | None) -> Basis | None:
    """Nothing comes before all time."""
    return None if days.get("period") == "all_time" else basis


def grain_for(
    days: dict[str, Any], most_by_day: int = _MOST_DAYS_BY_DAY, most_by_week: int = _MOST_DAYS_BY_WEEK
) -> Grain:
    length = (
        (days["end"] - days["start"]).days if "start" in days else _DAYS_IN.get(days.get("period", ""), 0)
    )
    return "day" if length <= most_by_day else "week" if length <= most_by_week else "month"


def over_time(shop: Shop, days: dict[str, Any], basis: Basis | None, group_by: str = "") -> SalesReport:
    """By `group_by` if that is a length of time, and otherwise by one that suits the period."""
    grain: Any = group_by if group_by in get_args(Grain) else grain_for(days)
    return shop.sales_report(SalesReportQuery(**days, group_by=grain, compare=comparison_for(days, basis)))


def sales_rows(shop: Shop, **arguments: Any) -> Source[SalesRow]:
    return _report_rows(shop.sales_report, SalesReportQuery, arguments)


def profit_rows(shop: Shop, **arguments: Any) -> Source[ProfitRow]:
    return _report_rows(shop.profit_report, ProfitQuery, arguments)


def _report_rows(
    ask: Callable[[Any], SalesReport | ProfitReport], kind: type[SalesReportQuery], arguments: dict[str, Any]
) -> Source[Any]:
    def source(window: Window) -> Rows[Any]:
        order = window.sort and {"sort_by": window.sort.sort, "order": "desc" if window.descending else "asc"}
        report = ask(kind(**arguments | (order or {}), limit=window.size).starting_at(window.start))
        return Rows(report.rows, report.total_matches, report.notes)

    return source


def draw_sales(chart: Chart, report: SalesReport, has_orders: bool) -> None:
    """A week or month that is only partly in the period would look like a slump, so it is left out."""
    rows = [row for row in report.rows if not row.partial]
    rows = rows if len(rows) > 1 else report.rows
    if len(rows) < 2:
        chart.say(
            NO_ORDERS
            if not has_orders
            else f"One {report.group_by} makes no chart."
            if rows
            else "No data for these days."
        )
        return
    measure = main_measure(report)
    by_day = report.group_by in ("day", "week")
    chart.draw(
        f"{formats.words(measure)} by {'full ' * (rows != report.rows)}{report.group_by}",
        [formats.day(row.key, year=False) if by_day else row.label for row in rows],
        [
            Series("", [getattr(row, measure) for row in rows], shape="bars"),
            Series("before", [getattr(row.previous, measure, None) for row in rows], "secondary"),
        ],
    )


def runs_out() -> Column[Any]:
    return Column(
        "Runs out",
        "runs_out_on",
        "day",
        tone=lambda line: "bad" if (line.runs_out_on or date.max) <= date.today() else "",
        instead=lambda line: "sold out" if line.stock <= 0 else "",
    )


def cause() -> Column[FlaggedOrder]:
    return Column(
        "Cause",
        "cause",
        "words",
        instead=lambda order: _CAUSES[order.cause],
        tone=lambda order: "muted" if order.escalated else "warning",
    )


def nothing_to_buy(plan: Plan, has_orders: bool) -> str:
    if plan.stock_as_of is None:
        return "No stock level is known. Import an inventory export, or press w to enter counts."
    return "Nothing is about to run out." if has_orders else f"A forecast needs sales. {NO_ORDERS}"


def nothing_flagged(flagged: FlaggedOrders, has_orders: bool) -> str:
    if flagged.can_tell:
        return "No order is stuck."
    return "Tango cannot tell: the data does not say which orders have shipped." if has_orders else NO_ORDERS
