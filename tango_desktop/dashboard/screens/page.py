"""What every screen shares: the bars above and below, loading in the background, notes, and export."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events, on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Input, Static, Tab, TabbedContent, TabPane

from tango_core import Shop
from tango_core.domain.replies import Reply
from tango_core.sales.models.status import Standing
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.csv_export import export_form
from tango_desktop.dashboard.dialogs.help import help_for
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.dashboard.screens.frame import Frame
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.notes import Notes
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.dashboard.widgets.top_bar import TopBar
from tango_desktop.dashboard.workers import Failed, Loader, Result
from tango_desktop.display import formats

NO_ORDERS = "No orders yet. Import an orders export on the Data screen, or drop it on this window."
BACK = Binding("escape", "app.pop_screen", "Back")


class Page(Frame):
    SECTION: ClassVar[str]
    NEEDS_A_SHOP: ClassVar[bool] = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "notes", "Notes", show=False, tooltip="Read the notes on these figures"),
        Binding("escape,down", "leave_input", show=False),
        BACK,
    ]

    def __init__(self, opened: OpenShop | None) -> None:
        super().__init__()
        self.opened = opened
        self._is_fresh = self._is_asked_anew = False
        self._loaders: dict[str, Loader] = {}
        self._notes: dict[str, Sequence[str]] = {}

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Asks the shop again: when first shown, and after any change by any process."""
        raise NotImplementedError

    @property
    def shop(self) -> Shop:
        assert self.opened
        return self.opened.shop

    @property
    def standing(self) -> Standing:
        assert self.opened
        return self.opened.standing

    @property
    def view(self) -> str:
        """The id of the open tab, on a screen that has tabs."""
        return next((tabs.active for tabs in self.query(TabbedContent)), "")

    @property
    def commands(self) -> list[Binding]:
        """The screen's own keys that work now."""
        own = Binding.make_bindings(vars(type(self)).get("BINDINGS", []))
        return [binding for binding in own if self.check_action(binding.action.partition("(")[0], ())]

    def palette(self) -> Iterator[SystemCommand]:
        for each in self.commands:
            yield SystemCommand(each.description, each.tooltip, partial(self.run_action, each.action))
        if self.view:
            yield SystemCommand("Next view", "", partial(self.action_view, 1))
        yield SystemCommand("Export to CSV", "Every row of this table", self.action_export)
        yield SystemCommand("Notes", "What to know about these figures", self.action_notes)
        yield SystemCommand("Help", "The keys", self.action_help)

    def compose(self) -> ComposeResult:
        yield TopBar(self.SECTION)
        with Vertical(id="body"):
            yield from self.body()
        yield Notes(id="notes")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        for tabs in self.query("Tabs"):
            tabs.can_focus = False
        for table in self.query(Table):
            # A row in another currency says so itself.
            table.currency = lambda row: (
                getattr(row, "order_currency", None) or getattr(row, "currency", None) or self.currency
            )

    @property
    def currency(self) -> str:
        return self.standing.currency if self.opened else ""

    def on_screen_resume(self) -> None:
        if not self.focused:
            self.action_leave_input()
        self._catch_up()

    def follow(self, opened: OpenShop | None) -> None:
        """A screen that is out of sight catches up when it is next shown."""
        self.opened, self._is_fresh = opened, False
        if self.is_mounted and self.is_current:
            self._catch_up()

    def load(
        self,
        name: str,
        work: Callable[[], Result],
        show: Callable[[Result], object],
        failed: Failed | None = None,
    ) -> None:
        """A reply's notes join those at the foot of the screen."""

        def shown(result: Result) -> None:
            show(result)
            if isinstance(result, Reply):
                self.note(name, result.notes)

        if name not in self._loaders:
            self._loaders[name] = Loader(self, failed or self.complain)
        self._loaders[name].load(work, shown)

    def forget(self, name: str) -> None:
        """Drops the answer that `load` is waiting for."""
        if name in self._loaders:
            self._loaders[name].forget()

    def show_if_updating(self) -> None:
        """The figures in sight are the earlier ones until a slow question is answered."""
        loaders = [*self._loaders.values(), *(table.loader for table in self.query(Table))]
        is_slow = any(loader.is_slow for loader in loaders)
        self.query("#updating").set(display=is_slow)
        self._is_asked_anew &= any(loader.busy for loader in loaders)
        # Under a new period or group, the earlier figures would be read as its own.
        self.query("#body").set_class(is_slow and self._is_asked_anew, "outdated")

    def open(self, screen: Screen[Any]) -> None:
        """Once, however often the key was pressed."""
        if self.is_active:
            self.app.push_screen(screen)

    def table(self, name: str) -> Table[Any]:
        return self.query_one(f"#{name}", Table)

    def chosen(self, name: str) -> Any:
        """What is picked in the `Choice` with that id. None for a blank."""
        return self.query_one(f"#{name}", Choice).picked or None

    def write(self, name: str, *parts: str | tuple[str, str]) -> None:
        """Into the `Static` with that id. The parts are never read as markup."""
        self.query_one(f"#{name}", Static).update(Content.assemble(*parts))

    def money(self, amount: float | None) -> str:
        return formats.money(amount, self.currency)

    def tell(self, *sentences: str) -> None:
        self.notify("\n".join(map(formats.plain, filter(None, sentences))), markup=False, timeout=6)

    def complain(self, message: str) -> None:
        self.notify(message, severity="error", markup=False, timeout=10)

    def own_notes(self, notes: Sequence[str]) -> list[str]:
        """Without those that every reply has, which the top bar stands for."""
        standing = {*self.standing.notes} - {*self.standing.link_notes} if self.opened else ()
        return [formats.plain(note) for note in notes if note not in standing]

    def note(self, name: str, notes: Sequence[str]) -> None:
        self._notes[name] = notes
        self.query_one(Notes).show(self.own_notes(self._all_notes()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "export":
            return bool(self.query(Table))
        if action == "leave_input":
            return isinstance(self.focused, Input)
        return bool(self.query(TabbedContent)) if action == "view" else True

    def action_choose(self, name: str) -> None:
        choice = self.query_one(f"#{name}", Choice)
        self.set_focus(choice)
        choice.action_show_overlay()

    def action_view(self, step: int) -> None:
        names = [pane.id or "" for pane in self.query(TabPane)]
        self.open_view(names[(names.index(self.view) + step) % len(names)])

    def open_view(self, name: str) -> None:
        # Focus left in the old tab would open it again.
        self.set_focus(None)
        self.query_one(TabbedContent).active = name

    @on(Choice.Picked)
    def _asked_anew(self) -> None:
        self._is_asked_anew = True
        self.action_leave_input()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        others = [tab for tab in self.query(Tab) if not tab.has_class("-active")]
        if any(tab.region.contains_point(event.screen_offset) for tab in others):
            self.set_focus(None)

    @on(Input.Submitted)
    def action_leave_input(self) -> None:
        if tables := self._tables_in_sight():
            self.set_focus(tables[0])

    def action_export(self) -> None:
        tables = [self.focused] if isinstance(self.focused, Table) else self._tables_in_sight()
        if tables and tables[0].total:
            self.open(export_form(tables[0], self.tell))
        else:
            self.tell("There are no rows to export.")

    def action_notes(self) -> None:
        self.open(Notice("Notes on these figures", self._all_notes() or ["There are none."]))

    def action_help(self) -> None:
        self.open(help_for(self.commands))

    @on(TabbedContent.TabActivated)
    def _view_opened(self) -> None:
        if not isinstance(self.focused, Input):
            self.action_leave_input()
        self.refresh_bindings()
        if self._is_fresh:
            self._notes.clear()
            self.note("", [])
            self.reload()

    @on(Table.Loaded)
    def _table_loaded(self, event: Table.Loaded) -> None:
        if event.table in self._tables_in_sight():
            self.note(f"#{event.table.id}", event.table.notes)

    def _all_notes(self) -> list[str]:
        standing = self.standing.notes if self.opened else []
        return list(
            dict.fromkeys([*(note for name in sorted(self._notes) for note in self._notes[name]), *standing])
        )

    def _tables_in_sight(self) -> list[Table[Any]]:
        return list(self.query(f"#{self.view} Table" if self.view else "Table").results(Table))

    def _catch_up(self) -> None:
        if not self._is_fresh:
            self._is_fresh = True
            self.query_one(TopBar).show(self.opened.standing if self.opened else None)
            self.reload()
