"""Sales for any period, grouped and compared, and why they changed."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, NamedTuple, get_args

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static, TabbedContent, TabPane

from tango_core.domain.text import counted
from tango_core.sales.models.change import ChangeQuery, SalesChange
from tango_core.sales.models.report import Comparison, GroupBy, SalesReport, SalesRow
from tango_desktop.dashboard.figures import comparison_for, draw_sales, over_time, sales_rows
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.widgets.chart import Chart
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Tone

_COMPARISONS = {
    "previous_period": "Against before",
    "previous_year": "Against a year ago",
    "": "No comparison",
}
_FIGURES: list[Column[SalesRow]] = [
    Column("Orders", "orders", "count", 2, "orders"),
    Column("Units", "units", "count", 1, "units"),
    Column("Gross", "gross_sales", "money", 6, "gross_sales"),
    Column("Discounts", "discounts", "money", 7, "discounts"),
    Column("Returns", "returns", "money", 5, "returns"),
    Column("Net sales", "net_sales", "money", 0, "net_sales"),
    Column("Margin", "margin", "money", 4),
]
_COMPARED: list[Column[SalesRow]] = [
    Column("Before", lambda row: row.previous and row.previous.net_sales, "money", 3),
    Column("Change", "change_percent", "change"),
]


class Part(NamedTuple):
    what: str
    detail: str
    change: float
    # Of the largest part.
    share: float = 0
    product: str = ""


def _sign(part: Part) -> Tone:
    return "good" if part.change > 0 else "bad" if part.change < 0 else "muted"


def _part_columns(what: str, detail: str) -> list[Column[Part]]:
    return [
        Column(what, "what"),
        Column(detail, "detail"),
        Column("Effect", "change", "money", tone=_sign),
        Column("", "share", "bar", optional=1),
    ]


class SalesPage(Page):
    SECTION = "sales"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("g", "choose('group')", "Group by"),
        Binding("c", "choose('compare')", "Compare"),
    ]

    def body(self) -> ComposeResult:
        groups = {name: f"By {name.replace('_', ' ')}" for name in get_args(GroupBy)}
        with Horizontal(classes="toolbar"):
            yield PeriodPicker()
            yield Choice(groups, "product", id="group")
            yield Choice(_COMPARISONS, id="compare")
        yield Static(id="totals", classes="line")
        with TabbedContent():
            with TabPane("Figures", id="figures"):
                yield Chart("Net sales", id="chart")
                yield Table("", _FIGURES, lambda row: (row.key, row.label), id="sales")
            with TabPane("Why it changed", id="why"):
                yield Table(
                    "What made the change",
                    _part_columns("Part", "Before → now"),
                    lambda row: row.what,
                    id="parts",
                )
                yield Table(
                    "Who and what moved most",
                    _part_columns("Name", "Kind"),
                    lambda row: row[:2],
                    id="drivers",
                )

    def reload(self, from_top: bool = False) -> None:
        shop, days = self.shop, self.query_one(PeriodPicker).arguments(self.standing.latest_day)
        group: Any = self.chosen("group")
        basis = comparison_for(days, self.chosen("compare"))
        self.load("totals", partial(over_time, shop, days, basis, group), self._show_totals, self._failed)
        if self.view == "figures":
            table = self.table("sales")
            name = Column[SalesRow](formats.words(group), "label", instead=_with_remark)
            table.columns = [name, *_FIGURES, *(_COMPARED if basis else [])]
            table.empty = "No sales are known for these days." if self.standing.has_orders else NO_ORDERS
            table.browse(sales_rows(shop, **days, group_by=group, compare=basis), from_top)
        elif basis and self.standing.has_orders:
            query = ChangeQuery(**days, compare=basis)
            self.load("why", partial(shop.explain_change, query), self._show_change, self._unexplained)
        else:
            self._unexplained("Choose a period and a comparison." if self.standing.has_orders else NO_ORDERS)

    @on(Choice.Picked)
    def _picked(self) -> None:
        self.reload(from_top=True)

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        match event.row:
            case SalesRow(key=key) if self.chosen("group") == "product" and key:
                self.open(ProductPage(self.opened, key))
            case Part(product=key) if key:
                self.open(ProductPage(self.opened, key))

    def _show_totals(self, report: SalesReport) -> None:
        draw_sales(self.query_one(Chart), report, self.standing.has_orders)
        totals, before, dates = report.totals, report.comparison, formats.span(report.period)
        if report.period.coverage == "none":
            self.write("totals", f"No data for {dates}")
            return
        percent = before.change_percent.net_sales if before else None
        tone = "$text-success" if (percent or 0) >= 0 else "$text-error"
        self.write(
            "totals",
            (
                counted(totals.units, "unit") if totals.net_sales is None else self.money(totals.net_sales),
                "bold",
            ),
            ("" if percent is None else f" {formats.change(percent)}{_measure(before)}", tone),
            f"  {counted(totals.orders, 'order')}, {dates}",
            (f"  against {formats.span(before.period)}" if before else "", "dim"),
            f"  Gift cards {self.money(totals.gift_card_sales)}" if totals.gift_card_sales else "",
        )

    def _failed(self, message: str) -> None:
        self.write("totals", "")
        self.query_one(Chart).say(message)

    def _show_change(self, change: SalesChange) -> None:
        if change.change_percent is None and change.previous.period.coverage != "full":
            self._unexplained(
                "The data misses much of the earlier period, so there is no real change to explain."
            )
            return
        self.table("parts").retitle(f"What made the change of {self.money(change.change)}{_measure(change)}")
        self.table("parts").show(_scaled(list(self._parts(change))))
        kinds = {"Product": change.products, "Country": change.countries, "Customer": change.customers}
        drivers = [
            Part(each.label, kind, each.change, product=each.key if kind == "Product" else "")
            for kind, found in kinds.items()
            for each in found.top
        ]
        self.table("drivers").show(_scaled(drivers))

    def _parts(self, change: SalesChange) -> Iterator[Part]:
        for what, part, figure, text in (
            ("Number of orders", "orders", "orders", "{:,}".format),
            ("Units per order", "basket_size", "basket_size", "{:,.2f}".format),
            ("Average price", "price", "average_price", self.money),
            ("Discounts", "discounts", "discounts", self.money),
            ("Returns", "returns", "returns", self.money),
        ):
            if part == "returns" and change.measured_on != "net_sales":
                continue
            sides = (getattr(side, figure) for side in (change.previous, change.current))
            detail = " → ".join(formats.UNKNOWN if value is None else text(value) for value in sides)
            yield Part(what, detail, getattr(change.parts, part))

    def _unexplained(self, message: str) -> None:
        self.forget("why")
        self.table("parts").retitle("What made the change")
        self.table("parts").say(message)
        self.table("drivers").say(" ")


def _measure(change: Comparison | SalesChange | None) -> str:
    return " before returns" if change and change.measured_on != "net_sales" else ""


def _with_remark(row: SalesRow) -> str:
    remark = "part" if row.partial else row.kind and row.kind.replace("_", " ")
    return f"{row.label} ({remark})" if remark else ""


def _scaled(parts: list[Part]) -> list[Part]:
    largest = max((abs(part.change) for part in parts), default=0) or 1
    return [part._replace(share=part.change / largest) for part in parts]
