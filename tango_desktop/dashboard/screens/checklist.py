"""What is missing, the largest first, each to be entered on the spot."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from tango_core.changes.models import JournalEntry
from tango_core.checklist.models import Checklist, Fact, Missing, Progress
from tango_desktop.dashboard.dialogs.edits import undo_form
from tango_desktop.dashboard.dialogs.missing import missing_form
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column

_FACTS: dict[Fact, str] = {
    "cost": "Cost",
    "stock": "Stock",
    "lead_time": "Lead time",
    "fees": "Fees",
    "shipping": "Postage",
    "ads": "Ads",
    "other": "Expenses",
}
_CHOICES = {"": "Everything", **{str(fact): label for fact, label in _FACTS.items()}}
_COLUMNS: list[Column[Missing]] = [
    Column("Missing", lambda row: _FACTS[row.fact]),
    Column("What", "name"),
    Column("Products", lambda row: row.product_count or "", "count", optional=1),
    Column("Sales it concerns", "sales", "money"),
]
_AT_ONCE = {"cost": "a sheet of sku and cost", "stock": "an inventory export", "fees": "your statements"}
_COMPLETE = "Nothing is missing. Tango has every cost, stock count and lead time that these sales need."
_BAR_CELLS = 20
_LATEST_CHANGES = 50


class ChecklistPage(Page):
    SECTION = "data"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "choose('fact')", "Filter"),
        Binding("u", "undo", "Undo", tooltip="Take back the latest edit"),
        Binding("i", "app.import", "Import", tooltip="Import costs, counts or statements from a file"),
    ]
    _checklist: Checklist | None = None

    def body(self) -> ComposeResult:
        yield Horizontal(Choice(_CHOICES, id="fact"), Static(id="dates"), classes="toolbar")
        yield Static(id="progress")
        yield Static(id="others")
        yield Table("What is missing, the largest first", _COLUMNS, _identity, id="missing")
        yield Static(id="consequence")

    def reload(self) -> None:
        self.load("checklist", self.shop.checklist, self._show, self.table("missing").say)

    def action_undo(self) -> None:
        def offer(entries: list[JournalEntry]) -> None:
            if entry := next((each for each in entries if each.kind == "edit" and each.can_undo), None):
                self.open(undo_form(self.shop, entry, self._changed))
            else:
                self.tell("There is no edit to undo.")

        shop = self.shop
        self.load("undo", lambda: shop.journal(_LATEST_CHANGES).changes, offer)

    @on(Table.Chosen)
    def _enter(self, event: Table.Chosen) -> None:
        self.open(missing_form(self.shop, event.row, self.currency, partial(self._saved, event.row)))

    def _saved(self, row: Missing, notes: Sequence[str]) -> None:
        # Until the shop answers, Enter would give it a second cost, which holds only from today.
        if self._checklist:
            self._checklist.missing = [x for x in self._checklist.missing if _identity(x) != _identity(row)]
            self._list()
        self._changed("Saved. u takes it back.", *self.own_notes(notes))

    def _changed(self, *sentences: str) -> None:
        self.app.clear_notifications()
        self.tell(*sentences)
        self.reload()

    def _show(self, checklist: Checklist) -> None:
        self._checklist = checklist
        self._list()
        if not checklist.progress:
            return
        costs, *others = checklist.progress
        self.write("dates", f"Net sales of {formats.span(checklist.period)}")
        self.write("progress", *_cost_progress(costs, checklist.costs_are_estimated))
        self.write("others", *(_progress(each) for each in others if each.known_percent is not None))

    @on(Choice.Picked)
    def _filter(self) -> None:
        self._list(from_top=True)

    def _list(self, from_top: bool = False) -> None:
        if checklist := self._checklist:
            table, fact = self.table("missing"), self.chosen("fact")
            table.empty = _COMPLETE if checklist.complete else "None of these is missing."
            if not checklist.progress:
                table.empty = NO_ORDERS
            table.show([row for row in checklist.missing if fact in (None, row.fact)], from_top)

    @on(Table.Highlighted)
    def _explain(self, event: Table.Highlighted) -> None:
        if row := event.row:
            file = f", or i imports {_AT_ONCE[row.fact]}" if row.fact in _AT_ONCE else ""
            self.write("consequence", row.consequence, (f" Enter sets it{file}.", "dim"))
        else:
            self.write("consequence")


def _identity(row: Missing) -> tuple[str | None, ...]:
    """Two products can have one name."""
    return row.fact, row.name, next((each.product_id for each in row.products), None)


def _cost_progress(costs: Progress, are_estimated: bool) -> list[str | tuple[str, str]]:
    if costs.known_percent is None:
        return []
    done = int(_BAR_CELLS * costs.known_percent / 100)
    return [
        ("█" * done, "$text-success"),
        ("░" * (_BAR_CELLS - done), "dim"),
        (f"  {costs.known_percent:g}% of sales have a cost", "bold"),
        ", and a rule estimates the rest" if are_estimated else "",
    ]


def _progress(progress: Progress) -> tuple[str, str]:
    if progress.is_complete:
        return f"{_FACTS[progress.fact]} ✓  ", "$text-success"
    return f"{_FACTS[progress.fact]} {progress.known_percent:g}%  ", "$text-warning"
