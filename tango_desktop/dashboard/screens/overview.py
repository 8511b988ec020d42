"""How the shop is doing, and what needs attention."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, OptionList, Static

from tango_core.sales.models.report import SalesReport, SalesReportQuery, SalesRow
from tango_desktop.dashboard.figures import (
    draw_sales,
    over_time,
)
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.widgets.briefing import BriefingPanel
from tango_desktop.dashboard.widgets.card import Card
from tango_desktop.dashboard.widgets.chart import Chart
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import measure_column

if TYPE_CHECKING:
    from tango_core.briefing.models import Briefing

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
_SCREENS = {"stale_data": "data", "order": "restock", "stuck_orders": "orders"}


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
        yield BriefingPanel()
        yield Horizontal(PeriodPicker(), Static(id="dates"), classes="toolbar")
        yield Horizontal(*(Card(title, id=name) for name, title in _CARDS.items()), classes="cards")
        with Horizontal(id="trend"):
            yield Chart("Net sales", id="chart")
            yield Table("Best sellers", _BEST, lambda row: row.key, id="best-sellers")

    def reload(self) -> None:
        self._needs_a_briefing = True
        self._load_sales()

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
                card.show("Unknown", "w adds costs" if name == "margin" else "needs prices")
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
        self._load_briefing()

    def _no_best(self, message: str) -> None:
        self.table("best-sellers").say(message)
        self._load_briefing()

    def _load_briefing(self) -> None:
        """Last, as its buy list is by far the slowest question and would hold the others up."""
        if self._needs_a_briefing:
            self._needs_a_briefing, panel = False, self.query_one(BriefingPanel)
            self.load("briefing", self.shop.briefing, self._show_briefing, panel.say)

    def _show_briefing(self, briefing: "Briefing") -> None:
        panel = self.query_one(BriefingPanel)
        was_empty = not panel.items
        panel.show(briefing)
        if was_empty and panel.items and isinstance(self.focused, Table | None):
            self.set_focus(panel.query_one(OptionList))

    @on(OptionList.OptionSelected, "#briefing-items")
    async def _open_item(self, event: OptionList.OptionSelected) -> None:
        item = self.query_one(BriefingPanel).items[event.option_index]
        if item.product_id:
            self._open_product(item.product_id)
        else:
            await self.run_action(f"app.go('{_SCREENS.get(item.kind, 'sales')}')")

    @on(Table.Chosen)
    def _open_best_seller(self, event: Table.Chosen) -> None:
        self._open_product(event.row.key)

    def _open_product(self, key: str) -> None:
        from tango_desktop.dashboard.screens.product import ProductPage

        self.open(ProductPage(self.opened, key))
