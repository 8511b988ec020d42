"""How the shop is doing, and what needs attention."""

from datetime import date
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Static

from tango_core.domain.text import counted
from tango_core.fulfillment.models import FlaggedOrder, FlaggedOrders, FlaggedQuery
from tango_core.planning.models.plan import Plan, PlanLine, PlanQuery
from tango_core.sales.models.report import SalesReport, SalesReportQuery, SalesRow
from tango_desktop.dashboard.figures import (
    cause,
    draw_sales,
    nothing_flagged,
    nothing_to_buy,
    over_time,
    runs_out,
)
from tango_desktop.dashboard.screens.order import OrderPage
from tango_desktop.dashboard.screens.orders import at_risk_column
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.widgets.card import Card
from tango_desktop.dashboard.widgets.chart import Chart
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import measure_column

_CARDS = {
    "net_sales": "Net sales",
    "orders": "Orders",
    "average_order_value": "Average order",
    "margin": "Margin",
}
_AFTER_RETURNS = ("net_sales", "margin")
_BEST_SELLERS = 20
_BEST: list[Column[SalesRow]] = [
    Column("Product", "label"),
    measure_column("units", 1),
    measure_column("net_sales"),
]
_RUNNING_OUT: list[Column[PlanLine]] = [
    Column("Product", "product_name"),
    Column("Stock", "stock", "count", optional=2),
    runs_out(),
    Column("Buy", "quantity", "count", optional=1),
    Column("At risk", "sales_at_risk", "money", optional=3),
]
_STUCK: list[Column[FlaggedOrder]] = [
    Column("Order", "order_id"),
    cause(),
    Column("Hours late", lambda order: round(order.hours_overdue), "count", optional=2),
]


class OverviewPage(Page):
    SECTION = "overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("i", "app.import", "Import", tooltip="Import your shop's files"),
        Binding("c", "app.go('connections')", "Connect", tooltip="Connect Claude or another client"),
    ]

    def body(self) -> ComposeResult:
        if self.standing.is_demo:
            with Horizontal(id="welcome"):
                yield Static("This is a demo. Next:")
                yield Button("i  Bring your own data", "primary", compact=True, action="app.import")
                yield Button("c  Connect Claude", "primary", compact=True, action="app.go('connections')")
        yield Horizontal(PeriodPicker(), Static(id="dates"), classes="toolbar")
        yield Horizontal(*(Card(title, id=name) for name, title in _CARDS.items()), classes="cards")
        with Horizontal(id="trend"):
            yield Chart("Net sales", id="chart")
            yield Table("Best sellers", _BEST, lambda row: row.key, id="best-sellers")
        with Horizontal(id="attention"):
            yield Table(
                "Needs attention: running out", _RUNNING_OUT, lambda row: row.product_id, id="running-out"
            )
            yield Table(
                "Needs attention: stuck",
                [*_STUCK, at_risk_column(self, optional=1)],
                lambda row: row.order_id,
                id="stuck-orders",
            )

    def reload(self) -> None:
        self._needs_a_plan = True
        self._load_sales()
        self.load(
            "stuck",
            partial(self.shop.flagged_orders, FlaggedQuery()),
            self._show_stuck,
            self.table("stuck-orders").say,
        )

    @on(PeriodPicker.Picked)
    def _load_sales(self) -> None:
        shop, days = self.shop, self.query_one(PeriodPicker).arguments(self.standing.latest_day)
        best = SalesReportQuery(**days, group_by="product", limit=_BEST_SELLERS)
        self.load(
            "figures", partial(over_time, shop, days, "previous_period"), self._show_sales, self._no_sales
        )
        self.load("best", partial(shop.sales_report, best), self._show_best, self._no_best)

    def _show_sales(self, report: SalesReport) -> None:
        before = report.comparison
        against = [(f"  against {formats.span(before.period)}", "dim")] if before else []
        self.write("dates", formats.span(report.period), *against)
        draw_sales(self.query_one(Chart), report, self.standing.has_orders)
        for name in _CARDS:
            card, text = self.query_one(f"#{name}", Card), "{:,}".format if name == "orders" else self.money
            now, percent = (
                getattr(report.totals, name),
                getattr(before.change_percent, name) if before else None,
            )
            if report.period.coverage == "none":
                card.show(formats.UNKNOWN, "no data")
            elif now is None:
                card.show("Unknown", "needs costs" if name == "margin" else "needs prices")
            elif name == "margin" and (share := report.totals.cost_coverage_percent) is not None:
                card.show(text(now), f"on {share:.0f}% of units")
            elif (
                before
                and percent is not None
                and before.measured_on != "net_sales"
                and name in _AFTER_RETURNS
            ):
                card.show(text(now), percent=percent, footnote="before returns")
            elif before and percent is not None:
                card.show(text(now), f"from {text(getattr(before.totals, name))}", percent)
            else:
                card.show(text(now))

    def _no_sales(self, message: str) -> None:
        self.write("dates")
        self.query_one(Chart).say(message)
        for card in self.query(Card):
            card.show(formats.UNKNOWN)

    def _show_best(self, report: SalesReport) -> None:
        table = self.table("best-sellers")
        table.empty = "No sales are known for these days." if self.standing.has_orders else NO_ORDERS
        table.show([row for row in report.rows if row.kind is None and row.units > 0])
        report.notes = []
        self._load_plan()

    def _no_best(self, message: str) -> None:
        self.table("best-sellers").say(message)
        self._load_plan()

    def _load_plan(self) -> None:
        """Last, as it is by far the slowest question and would hold the others up."""
        if not self._needs_a_plan:
            return
        self._needs_a_plan = False
        self.load(
            "stock",
            partial(self.shop.plan_purchases, PlanQuery()),
            self._show_plan,
            self.table("running-out").say,
        )

    def _show_plan(self, plan: Plan) -> None:
        table = self.table("running-out")
        table.empty = nothing_to_buy(plan, self.standing.has_orders)
        table.retitle(f"Needs attention: {len(plan.lines):,} running out" if plan.lines else "Running out")
        table.show(
            sorted(plan.lines, key=lambda line: (line.runs_out_on or date.max, -(line.sales_at_risk or 0)))
        )

    def _show_stuck(self, flagged: FlaggedOrders) -> None:
        table = self.table("stuck-orders")
        table.empty = nothing_flagged(flagged, self.standing.has_orders)
        count = counted(len(flagged.orders), "stuck order")
        table.retitle(f"Needs attention: {count}" if flagged.orders else "Stuck orders")
        table.show(flagged.orders)

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        match event.row:
            case FlaggedOrder():
                self.open(OrderPage(self.opened, event.row.order_id))
            case PlanLine(product_id=key) | SalesRow(key=str(key)):
                self.open(ProductPage(self.opened, key))
