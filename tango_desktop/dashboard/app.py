"""The dashboard: which screen is open, and keeping it up to date."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tango_core import TangoError
from tango_core.changes.models import ImportSummary
from tango_core.shops import locations, registry
from tango_core.shops.imports import usual_target
from tango_desktop.dashboard import themes
from tango_desktop.dashboard.active_shop import OpenShop, open_followed
from tango_desktop.dashboard.dialogs.file_picker import FilePicker, dropped_paths
from tango_desktop.dashboard.dialogs.imports import ImportForm, import_notice
from tango_desktop.dashboard.screens.connections import ConnectionsPage
from tango_desktop.dashboard.screens.customers import CustomersPage
from tango_desktop.dashboard.screens.data import DataPage
from tango_desktop.dashboard.screens.orders import OrdersPage
from tango_desktop.dashboard.screens.overview import OverviewPage
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.screens.products import ProductsPage
from tango_desktop.dashboard.screens.profit import ProfitPage
from tango_desktop.dashboard.screens.restock import RestockPage
from tango_desktop.dashboard.screens.sales import SalesPage
from tango_desktop.dashboard.screens.views import ViewsPage
from tango_desktop.dashboard.widgets.top_bar import SECTIONS, TopBar
from tango_desktop.dashboard.workers import LOG_NAME, Loader, Steady, log, off_thread

LOOK_SECONDS = 0.5
_PAGES: dict[str, type[Page]] = {
    page.SECTION: page
    for page in (
        *(OverviewPage, SalesPage, ProfitPage, ProductsPage, RestockPage),
        *(OrdersPage, CustomersPage, ConnectionsPage, DataPage, ViewsPage),
    )
}


class Dashboard(App[None], Steady):
    TITLE = "Tango"
    CSS_PATH = "styles.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"go('{name}')", show=False) for name, key in SECTIONS.items()),
        Binding("t", "switch_theme", show=False),
        # Here, so that the footer lists them after each screen's own.
        Binding("right", "screen.view(1)", "View", key_display="←→"),
        Binding("left", "screen.view(-1)", show=False),
        Binding("x", "screen.export", "Export"),
        Binding("question_mark", "screen.help", "Help", key_display="?"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, shop: str | None = None, section: str = "overview") -> None:
        """Without a `shop`, it follows the active one."""
        super().__init__()
        self._named = shop
        # Or why it cannot be opened.
        self._opened: OpenShop | str = ""
        self._pages: dict[str, Page] = {}
        self._section = section
        self._lookout = Loader(self, self._complain)
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        saved = str(themes.saved_theme())
        self.theme = saved if saved in self.available_themes else themes.DARK.name
        self.watch(self, "theme", self._keep_theme, init=False)
        self.look()
        self.set_interval(LOOK_SECONDS, self.look)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for each in screen.commands:
                yield SystemCommand(each.description, each.tooltip, partial(screen.run_action, each.action))
            if screen.view:
                yield SystemCommand("Next view", "", partial(screen.action_view, 1))
            yield SystemCommand("Export to CSV", "Every row of this table", screen.action_export)
            yield SystemCommand("Notes", "What to know about these figures", screen.action_notes)
            yield SystemCommand("Help", "The keys", screen.action_help)
        for name in SECTIONS:
            yield SystemCommand(f"Go to {name.capitalize()}", "", partial(self.action_go, name))
        yield SystemCommand("Import files", "Your shop's exports or tables", self.action_import)
        yield SystemCommand("Light or dark", "Switch the theme", self.action_switch_theme)
        yield SystemCommand("Quit", "", self.action_quit)

    def action_go(self, section: str) -> None:
        opened = self._opened if isinstance(self._opened, OpenShop) else None
        if not self._opened:
            return
        if not opened and _PAGES[section].NEEDS_A_SHOP:
            self._complain(str(self._opened))
            section = "data"
        if section not in self._pages:
            self._pages[section] = _PAGES[section](opened)
            self.install_screen(self._pages[section], str(id(self._pages[section])))
        self._section = section
        while len(self.screen_stack) > 2:
            self.pop_screen()
        (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(self._pages[section])

    def action_switch_theme(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def action_follow_the_active_shop(self) -> None:
        self._named = None
        self.look()

    def action_import(self) -> None:
        self.push_screen(FilePicker(), self._import)

    async def on_event(self, event: events.Event) -> None:
        """A dropped file comes as pasted text, which a search box would otherwise take."""
        is_drop = isinstance(event, events.Paste) and isinstance(self.screen, Page | FilePicker)
        if is_drop and (paths := dropped_paths(getattr(event, "text", ""), absolute=True)):
            (self.screen.dismiss if isinstance(self.screen, FilePicker) else self._import)(paths)
        else:
            await super().on_event(event)

    def on_paste(self) -> None:
        self._complain("That is not a file or folder on this computer, so nothing was imported.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "pop_screen":
            # Textual's blank screen and the section's stay.
            return len(self.screen_stack) > 2
        # The palette could close a dialog whose work is under way.
        return not (action == "command_palette" and self.screen.is_modal)

    def _import(self, paths: list[Path] | None) -> None:
        def target() -> str:
            with suppress(TangoError):
                return self._named or usual_target()
            return ""

        if paths:
            Loader(self, self._complain).load(
                target, lambda shop: self.push_screen(ImportForm(paths, shop, self._imported))
            )

    def _imported(self, summary: ImportSummary) -> None:
        for page in self._pages.values():
            page.follow(page.opened)
        self.push_screen(import_notice(summary))

    def look(self) -> None:
        if self.screen_stack and isinstance(self.screen, Page):
            self.screen.show_if_updating()
        self._lookout.load(partial(open_followed, self._named, self._opened), self._follow)

    def _follow(self, now: OpenShop | str) -> None:
        before = self._opened
        for bar in self.screen.query(TopBar):
            bar.show_sync(now.syncing if isinstance(now, OpenShop) else "")
        if now == before:
            return
        if isinstance(now, OpenShop) and isinstance(before, OpenShop) and now.shop.name == before.shop.name:
            self._opened = now
            for page in {*self._pages.values(), *self.screen_stack}:
                if isinstance(page, Page):
                    page.follow(now)
        elif not self.screen.is_modal:
            # A dialog belongs to the shop that it was opened for, so another shop waits for it to close.
            self._opened, earlier, self._pages = now, self._pages, {}
            self.clear_notifications()
            self.action_go(self._section)
            self.call_after_refresh(self._discard, earlier.values())

    def _discard(self, pages: Iterable[Page]) -> None:
        for page in pages:
            self.uninstall_screen(page)
            page.remove()

    async def _keep_theme(self, name: str) -> None:
        await off_thread(partial(themes.save_theme, name))

    def _complain(self, message: str) -> None:
        self.notify(message, severity="error", markup=False, timeout=10)


def run_dashboard(shop: str | None) -> None:
    # A mistyped name is better told on the command line.
    shop = shop and registry.resolve(shop)
    log.addHandler(logging.FileHandler(locations.data_dir() / LOG_NAME, "w", "utf-8", delay=True))
    dashboard = Dashboard(shop)
    dashboard.run()
    raise SystemExit(dashboard.return_code)
