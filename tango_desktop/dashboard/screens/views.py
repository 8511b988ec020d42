"""The filters that an assistant saved, each as a table."""

from functools import partial
from operator import itemgetter
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from tango_core import Shop
from tango_core.workspace.models.common import Named, NamesQuery
from tango_core.workspace.models.filters import (
    Executed,
    Execution,
    FieldType,
    FilterQuery,
    Inspected,
    Sorting,
)
from tango_desktop.dashboard.rows import Rows, Window
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Kind

# A row's position, and its cells by field.
_Row = tuple[int, dict[str, Any]]
_KINDS: dict[FieldType, Kind] = {"money": "money", "number": "number", "date": "day"}
_NONE = {"": "No saved views"}
_HOW = (
    "A view is a filter that your assistant saved. On the Connections screen, give it the Filter toolset. "
    'Then ask it, for example: "Save a view of the products with under 10 in stock."'
)
# Saving one is no change to the shop, so nothing else would tell of it.
_LOOK_SECONDS = 2
# Enough for the table's first window, which then needs no run of its own.
_FIRST_ROWS = 400


class ViewsPage(Page):
    SECTION = "views"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "choose('saved')", "Saved view")]
    _views: dict[str, Named] | None = None
    _shown: tuple[str, dict[str, FieldType]] | None = None

    def body(self) -> ComposeResult:
        yield Horizontal(Choice(_NONE, id="saved"), Static(id="meaning"), classes="toolbar")
        yield Table[_Row]("Rows", [], itemgetter(0), id="matches", empty="No row matches now.")

    def on_mount(self) -> None:
        self.set_interval(_LOOK_SECONDS, self._look)

    def reload(self) -> None:
        self._look()
        if self._views:
            self._open()

    def _look(self) -> None:
        if self.is_current and self.opened:
            self.load("names", partial(_saved, self.shop), self._offer, self.table("matches").say)

    def _offer(self, views: dict[str, Named]) -> None:
        if views != self._views:
            self._views = views
            labels = {key: each.name + " (shared)" * (each.scope == "shared") for key, each in views.items()}
            picked = self.chosen("saved") if self.chosen("saved") in views else next(iter(views), "")
            self.query_one(Choice).offer(labels or _NONE, picked)
            self._open()

    @on(Choice.Picked)
    def _open(self) -> None:
        if view := (self._views or {}).get(self.chosen("saved")):
            self.load("view", partial(_first_look, self.shop, view), partial(self._show, view), self._say)
        else:
            self.forget("view")
            self._say(_HOW)

    def _say(self, message: str) -> None:
        self.write("meaning")
        self.note("#matches", [])
        self.table("matches").retitle("Rows")
        self.table("matches").say(message)

    def _show(self, view: Named, found: tuple[Inspected, Executed]) -> None:
        table, (inspected, first) = self.table("matches"), found
        self.write("meaning", formats.plain(view.description))
        if self._shown != (inspected.filter_id, first.columns):
            self._shown = inspected.filter_id, first.columns
            table.start_over([_column(field, kind) for field, kind in first.columns.items()])
        table.retitle(formats.plain(inspected.description))
        table.browse(partial(_rows, self.shop, view, first))


def _saved(shop: Shop) -> dict[str, Named]:
    names = shop.workspace.middleware_list(NamesQuery(type="filter")).names
    return {f"{each.scope} {each.name}": each for each in names if each.scope != "session"}


def _first_look(shop: Shop, view: Named) -> tuple[Inspected, Executed]:
    inspected = shop.workspace.filter_inspect(FilterQuery(filter_id=view.id))
    return inspected, shop.workspace.filter_execute(Execution(filter_id=view.id, limit=_FIRST_ROWS))


def _rows(shop: Shop, view: Named, first: Executed, window: Window) -> Rows[_Row]:
    if not (window.start or window.sort) and window.size <= _FIRST_ROWS:
        return Rows(list(enumerate(first.rows[: window.size])), first.total_matches, first.notes)
    field = window.sort and window.sort.sort
    sort = [Sorting(field=field, direction="desc" if window.descending else "asc")] if field else None
    found = shop.workspace.filter_execute(
        Execution(filter_id=view.id, sort=sort, limit=window.size).starting_at(window.start)
    )
    return Rows(list(enumerate(found.rows, window.start)), found.total_matches, found.notes)


def _column(field: str, kind: FieldType) -> Column[_Row]:
    def exactly(row: _Row) -> str:
        """A file's numbers have any number of decimals."""
        value = row[1].get(field)
        if kind == "boolean" and value is not None:
            return "yes" if value else "no"
        return f"{value:,}" if kind == "number" and value is not None else ""

    title = formats.plain(formats.words(field).replace("Sku", "SKU"))
    optional = 2 if field in ("product_id", "customer_id") else 0
    return Column(
        title, lambda row: row[1].get(field), _KINDS.get(kind, "text"), optional, field, instead=exactly
    )
