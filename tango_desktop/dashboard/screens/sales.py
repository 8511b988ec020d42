"""Sales for any period, grouped and compared, and why they changed."""

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, TabbedContent, TabPane

from tango_core import BadRequest, Shop
from tango_core.domain.fields import DIMENSIONS, LEADING_MEASURES, PUBLIC_MEASURES
from tango_core.domain.replies import Dates
from tango_core.domain.text import counted
from tango_core.sales.models.change import ChangeQuery, SalesChange
from tango_core.sales.models.report import (
    Basis,
    Condition,
    SalesReport,
    SalesReportQuery,
    SalesRow,
)
from tango_desktop.dashboard.figures import comparison_for, draw_sales, over_time, sales_rows
from tango_desktop.dashboard.sales_change import Part, drivers_of, part_columns, parts_of
from tango_desktop.dashboard.screens.orders import OrdersPage
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.widgets.chart import Chart
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.headline import Headline
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.conditions import conditions
from tango_desktop.display.measures import (
    before_returns,
    main_measure,
    measure_column,
    usual_measures,
    with_remark,
)
from tango_desktop.display.pivot import Pivot, PivotRow
from tango_desktop.server.arguments import checked

_COMPARISONS = {
    "previous_period": "Against before",
    "previous_year": "Against a year ago",
    "": "No comparison",
}
_GROUPS = {name: f"By {each.title.lower()}" for name, each in DIMENSIONS.items()}
_THEN = {"": "No second group"} | {name: f"Then {by.lower()}" for name, by in _GROUPS.items()}
_MEASURES = {"": "Usual figures"} | {name: each.title for name, each in PUBLIC_MEASURES.items()}
_WHERE = "/ Where, such as orders>=30"
_MOST_PAIRS = 20_000
_COMPARED: list[Column[SalesRow]] = [
    Column("Before", lambda row: row.previous and row.previous.net_sales, "money", 3),
    Column("Change", "change_percent", "change"),
]


class SalesPage(Page):
    SECTION = "sales"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("g", "choose('group')", "Group"),
        Binding("b", "choose('then')", "Then by"),
        Binding("m", "choose('measure')", "Measure"),
        Binding("c", "choose('compare')", "Compare"),
        Binding(
            "slash",
            "where",
            "Where",
            show=False,
            key_display="/",
            tooltip="Choose sales or rows by conditions",
        ),
        Binding("o", "orders", "Orders", show=False, tooltip="List this row's orders"),
    ]
    # What the table's columns were made for.
    _shape: object = None
    _typed = _down = ""
    _where: Sequence[Condition] = ()
    _dates: Dates | None = None

    def body(self) -> ComposeResult:
        with Horizontal(classes="toolbar"):
            yield PeriodPicker()
            yield Choice(_COMPARISONS, id="compare")
            yield Input("", _WHERE, compact=True, select_on_focus=False, id="where")
        yield Headline(id="totals")
        with TabbedContent():
            with TabPane("Figures", id="figures"):
                with Horizontal(classes="toolbar"):
                    yield Choice(_GROUPS, "product", id="group")
                    yield Choice(_THEN, id="then")
                    yield Choice(_MEASURES, id="measure")
                yield Chart("Net sales", id="chart")
                yield Table[Any]("", [], lambda row: (row.key, row.label), id="sales")
            with TabPane("Why it changed", id="why"):
                yield Table(
                    "What made the change",
                    part_columns("Part", "Before → now"),
                    lambda row: row.what,
                    id="parts",
                )
                yield Table(
                    "Who and what moved most",
                    part_columns("Name", "Kind"),
                    lambda row: row[:2],
                    id="drivers",
                )

    def reload(self, from_top: bool = False) -> None:
        shop, days = self.shop, self.query_one(PeriodPicker).arguments(self.standing.latest_day)
        group: Any = self.chosen("group")
        basis = comparison_for(days, self.chosen("compare"))
        self.query_one(Input).display = is_figures = self.view == "figures"
        try:
            typed = conditions(self._typed) if is_figures else []
            self._where = checked(SalesReportQuery, {"where": typed}).where or []
        except BadRequest as error:
            for name in ("totals", "pivot"):
                self.forget(name)
            self._failed(" ")
            self.table("sales").say(formats.plain(str(error)))
            return
        of_sales = days | {"where": self._of_dimensions()}
        self.load("totals", partial(over_time, shop, of_sales, basis, group), self._show_totals, self._failed)
        if is_figures:
            self.table("sales").empty = "No sales match." if self.standing.has_orders else NO_ORDERS
            self._load_rows(days | {"group_by": group, "where": self._where}, basis, from_top)
        elif basis and self.standing.has_orders:
            query = ChangeQuery(**days, compare=basis)
            self.load("why", partial(shop.explain_change, query), self._show_change, self._unexplained)
        else:
            self._unexplained("Choose a period and a comparison." if self.standing.has_orders else NO_ORDERS)

    @on(Choice.Picked)
    def _picked(self) -> None:
        self.reload(from_top=True)

    @on(Input.Blurred)
    def _narrowed(self, event: Input.Blurred) -> None:
        if event.value != self._typed:
            self._typed = event.value
            self.post_message(Choice.Picked())

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        match event.row:
            case SalesRow(key=key) if self.chosen("group") == "product" and key:
                self.open(ProductPage(self.opened, key))
            case Part(product=key) if key:
                self.open(ProductPage(self.opened, key))
            case SalesRow() | PivotRow():
                self.action_orders()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("where", "orders") or parameters in [("group",), ("then",), ("measure",)]:
            return self.view == "figures"
        return super().check_action(action, parameters)

    def action_where(self) -> None:
        self.set_focus(self.query_one(Input))

    def action_orders(self) -> None:
        if (row := self.table("sales").row) and (dates := self._dates):
            where = self._of_dimensions()
            if not (isinstance(row, PivotRow) and row.is_total):
                where.append(Condition(field=self._down, op="in", values=[row.key or ""]))
            whose = f"{row.label}, {formats.span(dates)}"
            self.open(OrdersPage(self.opened, whose, where=where, start=dates.start, end=dates.end))

    def _of_dimensions(self) -> list[Condition]:
        """Those that choose sales. One on a measure only chooses rows."""
        return [each for each in self._where if each.field in DIMENSIONS]

    def _load_rows(self, arguments: dict[str, Any], basis: Basis | None, from_top: bool) -> None:
        table, group, measure = self.table("sales"), arguments["group_by"], self.chosen("measure")
        self.forget("pivot")
        self.note("pivot", [])
        is_pivot = self.chosen("then") not in (None, group)
        self.query_one(Chart).display = not is_pivot
        if is_pivot:
            query = SalesReportQuery(
                **arguments, then_by=self.chosen("then"), measures=measure and [measure], limit=_MOST_PAIRS
            )
            table.loader.forget()
            self.load(
                "pivot", partial(_pivot, self.shop, query), partial(self._show_pivot, measure), table.say
            )
            return
        asked = [name for name in (measure, *(each.field for each in self._where)) if name in PUBLIC_MEASURES]
        if self._shape != (shape := (group, measure, asked, basis)):
            self._shape, self._down = shape, group
            ranks = dict.fromkeys(asked, 0)
            ranks |= {name: LEADING_MEASURES.index(name) for name in usual_measures() if name not in asked}
            name = Column[SalesRow](DIMENSIONS[group].title, "label", instead=with_remark)
            table.start_over([name, *starmap(measure_column, ranks.items()), *(_COMPARED if basis else [])])
            table.retitle("")
        if measure:
            arguments["measures"] = [*usual_measures(), measure]
            arguments["sort_by"] = None if DIMENSIONS[group].is_time else measure
        table.browse(sales_rows(self.shop, **arguments, compare=basis), from_top)

    def _show_pivot(self, measure: str | None, found: tuple[SalesReport, Pivot]) -> None:
        table, (report, pivot) = self.table("sales"), found
        measure = measure or main_measure(report)
        columns = pivot.columns(measure)
        if self._shape != (
            shape := (measure, [each.title for each in columns], [each.key for each in pivot.heads])
        ):
            self._shape, self._down = shape, pivot.down.name
            table.start_over(columns)
        table.retitle(pivot.title(measure))
        pair = {"label": report.group_by, "then_label": report.then_by}
        names = [Column[SalesRow](DIMENSIONS[str(name)].title, label) for label, name in pair.items()]
        table.left_out, table.exported = pivot.left_out, ([*names, measure_column(measure)], report.rows)
        table.show(pivot.rows if report.rows else [])
        self.note("pivot", report.notes)

    def _show_totals(self, report: SalesReport) -> None:
        self._dates = report.period
        draw_sales(self.query_one(Chart), report, self.standing.has_orders)
        totals, before, dates = report.totals, report.comparison, formats.span(report.period)
        if report.period.coverage == "none":
            self.query_one(Headline).show(f"No data for {dates}")
            return
        percent = before.change_percent.net_sales if before else None
        change = ""
        if before and percent is not None:
            change = f" {formats.change(percent)}{before_returns(before.measured_on)}"
        tone = "$text-success" if (percent or 0) >= 0 else "$text-error"
        self.query_one(Headline).show(
            (
                counted(totals.units, "unit") if totals.net_sales is None else self.money(totals.net_sales),
                "bold",
            ),
            (change, tone),
            f"  {counted(totals.orders, 'order')}",
            f", {dates}",
            (f"  against {formats.span(before.period)}" if before else "", "dim"),
            f"  Gift cards {self.money(totals.gift_card_sales)}" if totals.gift_card_sales else "",
        )

    def _failed(self, message: str) -> None:
        self.query_one(Headline).show()
        self.query_one(Chart).say(message)

    def _show_change(self, change: SalesChange) -> None:
        if change.change_percent is None and change.previous.period.coverage != "full":
            self._unexplained(
                "The data misses much of the earlier period, so there is no real change to explain."
            )
            return
        self.table("parts").retitle(
            f"What made the change of {self.money(change.change)}{before_returns(change.measured_on)}"
        )
        self.table("parts").show(parts_of(change, self.money))
        self.table("drivers").show(drivers_of(change))

    def _unexplained(self, message: str) -> None:
        self.forget("why")
        self.table("parts").retitle("What made the change")
        self.table("parts").say(message)
        self.table("drivers").say(" ")


def _pivot(shop: Shop, query: SalesReportQuery) -> tuple[SalesReport, Pivot]:
    report = shop.sales_report(query)
    if report.next_cursor:
        raise BadRequest(
            f"{report.total_matches:,} pairs are too many to draw. Choose fewer days or other groups."
        )
    return report, Pivot(shop.sales_report, query, report)
