"""Profit for any period: its lines and how much of each is known, by any group, and the rules for costs."""

from functools import partial
from typing import Any, ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import TabbedContent, TabPane

from tango_core.domain.fields import DIMENSIONS, MEASURES, PROFIT_LINES
from tango_core.profit.models import LineCoverage, ProfitQuery, ProfitReport, ProfitRow, Rules
from tango_desktop.dashboard.dialogs.cost_rules import removal_form, rule_form
from tango_desktop.dashboard.figures import comparison_for, profit_rows
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.headline import Headline
from tango_desktop.dashboard.widgets.period_picker import PeriodPicker
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Tone
from tango_desktop.display.cost_rules import RULE_COLUMNS
from tango_desktop.display.measures import with_remark

_GROUPS = {name: f"By {each.title.lower()}" for name, each in DIMENSIONS.items()}
# In a narrow table the highest go first.
_TURNS = dict(zip(PROFIT_LINES, (0, 1, 7, 6, 4, 3, 5, 0, 8, 2), strict=True))
_SIGNS = dict(zip(PROFIT_LINES, " −=+−−−=−=", strict=True))


class Line(NamedTuple):
    name: str
    amount: float | None
    before: float | None
    known: LineCoverage | None


def _tone(amount: float | None) -> Tone:
    return "muted" if amount is None else "bad" if amount < 0 else ""


def _missing(line: Line) -> str:
    share = line.known and line.known.missing_percent
    return f"{share:g}% of sales" if share else ""


def _figure(name: str) -> Column[ProfitRow]:
    title = MEASURES[name].title
    return Column(title, name, "money", _TURNS[name], name, lambda row: _tone(getattr(row, name)))


_LINES: list[Column[Line]] = [
    Column(
        "",
        lambda line: MEASURES[line.name].title,
        instead=lambda x: f"{_SIGNS[x.name]} {MEASURES[x.name].title}",
    ),
    Column("Amount", "amount", "money", tone=lambda line: _tone(line.amount)),
    Column("Before", "before", "money", 2),
    Column("Actual", lambda line: (line.known and line.known.actual) or "", "money", 3),
    Column("Estimated", lambda line: (line.known and line.known.estimated) or "", "money", 1),
    Column("Missing for", _missing, "figure", tone=lambda _: "warning"),
]


class ProfitPage(Page):
    SECTION = "profit"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "choose('period')", "Period"),
        Binding("g", "choose('group')", "Group"),
        Binding("r", "add_rule", "Add a rule"),
        Binding("l", "list_rules", "The Rules tab", show=False),
        Binding("d", "remove_rule", "Remove the rule"),
    ]
    _group = ""

    def body(self) -> ComposeResult:
        yield Horizontal(PeriodPicker(), Choice(_GROUPS, "product", id="group"), classes="toolbar")
        yield Headline(id="totals")
        with TabbedContent():
            with TabPane("Statement", id="statement"):
                yield Table("", _LINES, lambda line: line.name, id="lines")
            with TabPane("Where it is made", id="rows"):
                yield Table[ProfitRow]("", [], lambda row: (row.key, row.label), id="profit")
            with TabPane("Rules", id="rules"):
                empty = "No rules yet. Press r to estimate a cost that no file gives."
                yield Table("", RULE_COLUMNS, lambda rule: rule.number, id="cost-rules", empty=empty)

    def reload(self, from_top: bool = False) -> None:
        shop, days = self.shop, self.query_one(PeriodPicker).arguments(self.standing.latest_day)
        self.query_one("#group").display = self.view == "rows"
        query = ProfitQuery(**days, compare=comparison_for(days, "previous_period"))
        self.load("totals", partial(shop.profit_report, query), self._show_totals, self.table("lines").say)
        if self.view == "rules":
            self.load("rules", shop.cost_rules, self._show_rules, self.table("cost-rules").say)
        elif self.view == "rows":
            self._load_rows(days | {"group_by": self.chosen("group")}, from_top)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if parameters == ("group",):
            return self.view == "rows"
        return self.view == "rules" if action == "remove_rule" else super().check_action(action, parameters)

    def action_add_rule(self) -> None:
        self.open(rule_form(self.shop, self._changed))

    def action_list_rules(self) -> None:
        self.open_view("rules")

    def action_remove_rule(self) -> None:
        if rule := self.table("cost-rules").row:
            self.open(removal_form(self.shop, rule, self._changed))

    @on(Choice.Picked)
    def _picked(self) -> None:
        self.reload(from_top=True)

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        if isinstance(event.row, ProfitRow) and event.row.key and self._group == "product":
            self.open(ProductPage(self.opened, event.row.key))

    def _changed(self, rules: Rules) -> None:
        self.tell(rules.summary or "", *self.own_notes(rules.notes))

    def _load_rows(self, arguments: dict[str, Any], from_top: bool) -> None:
        table = self.table("profit")
        if self._group != arguments["group_by"]:
            self._group = arguments["group_by"]
            name = Column[ProfitRow](DIMENSIONS[self._group].title, "label", instead=with_remark)
            table.start_over([name, *map(_figure, PROFIT_LINES)])
        table.empty = "No sales or costs in these days." if self.standing.has_orders else NO_ORDERS
        table.browse(profit_rows(self.shop, **arguments), from_top)

    def _show_rules(self, rules: Rules) -> None:
        self.table("cost-rules").show(rules.rules)

    def _show_totals(self, report: ProfitReport) -> None:
        profit, earlier = report.totals.net_profit, report.comparison
        before = earlier.totals if earlier and earlier.period.coverage != "none" else None
        self.query_one(Headline).show(
            ("Net profit unknown" if profit is None else f"Net profit {self.money(profit)}", "bold"),
            ("" if profit is None or report.complete else " before the missing costs", "$text-warning"),
            ("" if report.complete else "  w shows what is missing", "$text-primary"),
            f"  {formats.span(report.period)}",
            (f"  against {formats.span(earlier.period)}" if earlier and before else "", "dim"),
        )
        self.table("lines").show(
            [
                Line(
                    name,
                    getattr(report.totals, name),
                    getattr(before, name, None),
                    getattr(report.cost_coverage, name, None),
                )
                for name in PROFIT_LINES
            ]
        )
