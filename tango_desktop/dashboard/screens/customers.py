"""New and returning customers, the best, those who have stopped ordering, and cohorts."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static, TabbedContent, TabPane

from tango_core.customers.models import (
    MAX_LISTED,
    CustomerQuery,
    CustomerReport,
    LapsedCustomer,
    Value,
)
from tango_core.domain.replies import Dates
from tango_core.sales.models.report import SalesReport, SalesReportQuery, SalesRow
from tango_desktop.dashboard.customer_pictures import (
    COHORTS,
    MONTHS_LATER,
    REPEATS,
    VALUE,
    VALUE_AFTER,
    Repeats,
    against_the_best,
    draw_repeats,
    draw_value,
    first_and_repeat,
    is_unfinished,
)
from tango_desktop.dashboard.figures import grain_for, sales_rows
from tango_desktop.dashboard.rows import Rows, Source, Window
from tango_desktop.dashboard.screens.orders import OrdersPage
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.widgets.card import Card
from tango_desktop.dashboard.widgets.chart import Chart
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.shades import shading
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import measure_column

_MOST_DAYS_BY_DAY, _MOST_DAYS_BY_WEEK = 31, 100
_CARDS = {"buyers": "Customers", "new": "New", "returning": "Returning", "repeat": "Repeat rate"}
_NO_CUSTOMERS = "Orders with a customer's id, email or name would fill this."
_BEST: list[Column[SalesRow]] = [
    Column("Customer", "label"),
    *map(measure_column, ("orders", "units", "average_order_value", "returns", "net_sales"), (0, 3, 2, 4, 0)),
]
_LAPSED: list[Column[LapsedCustomer]] = [
    Column("Customer", "name"),
    Column("Orders", "orders", "count"),
    Column("Last order", "last_order_date", "day"),
    Column("Days since", "days_since_last_order", "count", optional=1),
    Column("Net sales", "spend", "money"),
]

_NO_VALUE = "This needs customers, and the products' costs. w shows what is missing."
_FIRSTS = {name: formats.words(name) for name in Value.model_fields}
# The views that each list in the toolbar is for.
_CHOICES = {"period": ("loyalty", "best"), "first": ("value",)}


class CustomersPage(Page):
    SECTION = "customers"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("g", "choose('first')", "Group"),
    ]

    def body(self) -> ComposeResult:
        def empty(message: str) -> str:
            return message if self.standing.has_orders else NO_ORDERS

        yield Horizontal(
            PeriodPicker("last_12_months"), Choice(_FIRSTS, id="first"), Static(id="dates"), classes="toolbar"
        )
        with TabbedContent():
            with TabPane("New and returning", id="loyalty"):
                yield Horizontal(*(Card(title, id=name) for name, title in _CARDS.items()), classes="cards")
                with Horizontal(classes="pictured"):
                    yield Chart("First and repeat orders", id="repeats-chart")
                    yield Table(
                        "Orders", REPEATS, lambda row: row.key, id="repeats", empty=empty(_NO_CUSTOMERS)
                    )
            with TabPane("Best", id="best"):
                nobody = empty(_NO_CUSTOMERS)
                yield Table("Best customers", _BEST, lambda row: row.key, id="best-customers", empty=nobody)
            with TabPane("Lapsed", id="lapsed"):
                title = f"Ordered more than once, but not in {CustomerQuery().lapsed_days} days"
                nobody = empty("Nobody who ordered twice has stayed away that long.")
                yield Table(title, _LAPSED, lambda row: row.customer_id, id="lapsed-customers", empty=nobody)
            with TabPane("Cohorts", id="by-month"):
                title = "Share of each month's new customers who ordered 1 to 12 months later"
                yield Table(title, COHORTS, lambda row: row.month, id="cohorts", empty=empty(_NO_CUSTOMERS))
            with TabPane("Value", id="value"):
                yield Chart("Contribution per customer", id="value-chart")
                title = "Contribution per customer before ads, after 1 to 12 months"
                yield Table(
                    title, VALUE, lambda row: (row.key, row.label), id="worth", empty=empty(_NO_VALUE)
                )

    def reload(self, from_top: bool = False) -> None:
        shop = self.shop
        for name, views in _CHOICES.items():
            self.query_one(f"#{name}").display = self.view in views
        self.query_one(".toolbar").display = any(self.view in views for views in _CHOICES.values())
        self.write("dates")
        days = self.query_one(PeriodPicker).arguments(self.standing.latest_day)
        if self.view == "loyalty":
            asking = partial(shop.customer_report, CustomerQuery(**days, section="overview"))
            self.load("overview", asking, self._show_cards, self._no_cards)
            grain = grain_for(days, _MOST_DAYS_BY_DAY, _MOST_DAYS_BY_WEEK)
            query = SalesReportQuery(**days, group_by=grain, then_by="customer_type", measures=["orders"])
            self.load("repeats", partial(first_and_repeat, shop, query), self._show_repeats, self._no_repeats)
        elif self.view == "best":
            top = SalesReportQuery(**days, group_by="customer", limit=2)
            show = partial(self._show_best, sales_rows(shop, **days, group_by="customer"), from_top)
            self.load("best", partial(shop.sales_report, top), show, self.table("best-customers").say)
        elif self.view == "lapsed":

            def source(window: Window) -> Rows[LapsedCustomer]:
                found = shop.lapsed_customers(slice(window.start, window.start + window.size))
                return Rows(found.rows, found.total_matches, [f"Days are counted up to {found.counted_to}."])

            self.table("lapsed-customers").browse(source)
        elif self.view == "value":
            asking = partial(shop.customer_report, CustomerQuery(section="value", limit=MAX_LISTED))
            self.load("value", asking, self._show_value, self.table("worth").say)
        else:
            asking = partial(shop.customer_report, CustomerQuery(section="cohorts"))
            self.load("cohorts", asking, self._show_cohorts, self.table("cohorts").say)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "choose":
            return self.view in _CHOICES["first" if parameters == ("first",) else "period"]
        return super().check_action(action, parameters)

    @on(PeriodPicker.Picked)
    def _picked(self) -> None:
        self.reload(from_top=True)

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        match event.row:
            case SalesRow(key=key, label=name) | LapsedCustomer(customer_id=key, name=name) if key:
                self.open(OrdersPage(self.opened, name, customer_id=key))

    def _show_cards(self, report: CustomerReport) -> None:
        overview = report.overview
        assert overview
        self._show_dates(report.period)
        rate, guests = overview.repeat_rate_percent, overview.guests.orders
        shown = {
            "buyers": (f"{overview.customers:,}", "besides guests" if guests else ""),
            "new": (f"{overview.new.customers:,}", self.money(overview.new.net_sales)),
            "returning": (f"{overview.returning.customers:,}", self.money(overview.returning.net_sales)),
            "repeat": (formats.UNKNOWN if rate is None else f"{rate:.1f}%", "ordered twice"),
        }
        for name, texts in shown.items():
            has_data = report.period.coverage != "none"
            self.query_one(f"#{name}", Card).show(*texts if has_data else (formats.UNKNOWN, "no data"))

    def _no_cards(self, message: str) -> None:
        self.write("dates", message)
        for card in self.query(Card):
            card.show(formats.UNKNOWN)

    def _show_dates(self, period: Dates) -> None:
        if self.view in _CHOICES["period"]:
            self.write("dates", formats.span(period))

    def _show_repeats(self, rows: list[Repeats]) -> None:
        self.table("repeats").show(rows[::-1])
        draw_repeats(self.query_one("#repeats-chart", Chart), rows, self.table("repeats").empty)

    def _no_repeats(self, message: str) -> None:
        self.table("repeats").say(message)
        self.query_one("#repeats-chart", Chart).say("")

    def _show_best(self, rows: Source[SalesRow], from_top: bool, top: SalesReport) -> None:
        self._show_dates(top.period)
        table = self.table("best-customers")
        table.columns = [*_BEST, against_the_best(top)]
        table.browse(rows, from_top)
        # They are of its two rows, and the table has its own.
        top.notes = []

    def _show_cohorts(self, report: CustomerReport) -> None:
        table, rows = self.table("cohorts"), report.cohorts.rows if report.cohorts else []
        shade, last_day = shading(MONTHS_LATER, rows), self.standing.latest_day
        # Shaded, the unfinished month would look like a slump along the whole edge.
        table.shade = lambda column, row: None if is_unfinished(column, row, last_day) else shade(column, row)
        if any(is_unfinished(column, row, last_day) for row in rows for column in MONTHS_LATER):
            report.notes.insert(0, f"{last_day:%B %Y} is unfinished, so its figures end the rows unshaded.")
        table.show(rows[::-1])

    def _show_value(self, report: CustomerReport) -> None:
        table, chart = self.table("worth"), self.query_one("#value-chart", Chart)
        rows, is_by_month = (
            getattr(report.value, self.chosen("first"), []),
            self.chosen("first") == "by_cohort",
        )
        table.shade = shading(VALUE_AFTER, rows)
        table.show(rows[::-1] if is_by_month else rows)
        chart.display = is_by_month and any(row.month1 for row in rows)
        if chart.display:
            draw_value(chart, rows)
