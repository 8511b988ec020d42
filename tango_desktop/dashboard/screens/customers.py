"""The best customers, those who have stopped ordering, and cohorts."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static, TabbedContent, TabPane

from tango_core.customers.models import (
    MAX_LISTED,
    Cohort,
    CustomerQuery,
    CustomerReport,
    LapsedCustomer,
    Value,
    ValueRow,
)
from tango_core.domain.money import percent
from tango_core.sales.models.report import SalesRow
from tango_desktop.dashboard.figures import sales_rows
from tango_desktop.dashboard.rows import Rows, Window
from tango_desktop.dashboard.screens.orders import OrdersPage
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.widgets.card import Card
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import measure_column

_CARDS = {"buyers": "Customers", "new": "New", "returning": "Returning", "repeat": "Repeat rate"}
_NO_CUSTOMERS = "Orders with a customer's id, email or name would fill this."
_BEST: list[Column[SalesRow]] = [
    Column("Customer", "label"),
    *map(measure_column, ("orders", "units", "average_order_value", "returns", "net_sales"), (0, 2, 1, 3, 0)),
]
_LAPSED: list[Column[LapsedCustomer]] = [
    Column("Customer", "name"),
    Column("Orders", "orders", "count"),
    Column("Last order", "last_order_date", "day"),
    Column("Days since", "days_since_last_order", "count", optional=1),
    Column("Net sales", "spend", "money"),
]


def _came_back(months: int, cohort: Cohort) -> float | str | None:
    """Blank for a month that is still to come."""
    active = cohort.active_in_later_months
    return percent(active[months - 1], cohort.customers) if months <= len(active) else ""


_COHORTS: list[Column[Cohort]] = [
    Column("First order", "month"),
    Column("Customers", "customers", "count"),
    Column("Net sales", "net_sales", "money", optional=6),
    Column("Repeat", "repeat_rate_percent", "percent"),
    *(
        Column[Cohort](f"+{months}", partial(_came_back, months), "percent", months)
        for months in range(1, 13)
    ),
]
_NO_VALUE = "This needs customers, and the products' costs."
_FIRSTS = {name: formats.words(name) for name in Value.model_fields}
_VALUE: list[Column[ValueRow]] = [
    Column("First", "label"),
    Column("Customers", "customers", "count"),
    *(Column[ValueRow](f"+{months}", f"month{months}", "money", months % 4) for months in (1, 3, 6, 12)),
    Column("Ads each", "acquisition_cost", "money"),
    Column("Months to pay", "payback_months", "count"),
]


class CustomersPage(Page):
    SECTION = "customers"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("g", "choose('first')", "Group"),
    ]

    def body(self) -> ComposeResult:
        def empty(message: str) -> str:
            return message if self.standing.has_orders else NO_ORDERS

        with TabbedContent():
            with TabPane("Best", id="best"):
                yield Horizontal(PeriodPicker("last_12_months"), Static(id="dates"), classes="toolbar")
                yield Horizontal(*(Card(title, id=name) for name, title in _CARDS.items()), classes="cards")
                yield Table(
                    "Best customers",
                    _BEST,
                    lambda row: row.key,
                    id="best-customers",
                    empty=empty(_NO_CUSTOMERS),
                )
            with TabPane("Lapsed", id="lapsed"):
                title = f"Ordered more than once, but not in {CustomerQuery().lapsed_days} days"
                nobody = empty("Nobody who ordered twice has stayed away that long.")
                yield Table(title, _LAPSED, lambda row: row.customer_id, id="lapsed-customers", empty=nobody)
            with TabPane("Cohorts", id="by-month"):
                title = "Share of each month's new customers who ordered 1 to 12 months later"
                yield Table(title, _COHORTS, lambda row: row.month, id="cohorts", empty=empty(_NO_CUSTOMERS))
            with TabPane("Value", id="value"):
                yield Horizontal(Choice(_FIRSTS, id="first"), classes="toolbar")
                title = "Contribution per customer before ads, after 1 to 12 months"
                yield Table(
                    title, _VALUE, lambda row: (row.key, row.label), id="worth", empty=empty(_NO_VALUE)
                )

    def reload(self, from_top: bool = False) -> None:
        shop = self.shop
        if self.view == "best":
            days = self.query_one(PeriodPicker).arguments(self.standing.latest_day)
            self.table("best-customers").browse(sales_rows(shop, **days, group_by="customer"), from_top)
            self.load(
                "overview",
                partial(shop.customer_report, CustomerQuery(**days, section="overview")),
                self._show_cards,
                self._no_cards,
            )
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
        view = "value" if parameters == ("first",) else "best"
        return self.view == view if action == "choose" else super().check_action(action, parameters)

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
        self.write("dates", formats.span(report.period))
        rate, guests = overview.repeat_rate_percent, overview.guests.orders
        shown = {
            "buyers": (f"{overview.customers:,}", f"+{guests:,} by guests" * bool(guests)),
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

    def _show_cohorts(self, report: CustomerReport) -> None:
        self.table("cohorts").show(report.cohorts.rows[::-1] if report.cohorts else [])

    def _show_value(self, report: CustomerReport) -> None:
        rows = getattr(report.value, self.chosen("first"), [])
        self.table("worth").show(rows[::-1] if self.chosen("first") == "by_cohort" else rows)
