"""The dashboard: which screen is open, and keeping it up to date.

The first paint waits for whatever this module imports. So screens, dialogs and the shop are imported where
they are first used.
"""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tango_core.shops import locations
from tango_desktop.dashboard import themes
from tango_desktop.dashboard.active_shop import OpenShop, open_followed
from tango_desktop.dashboard.screens.frame import Frame
from tango_desktop.dashboard.screens.opening import Opening
from tango_desktop.dashboard.sections import SECTIONS, page_of
from tango_desktop.dashboard.widgets.top_bar import TopBar
from tango_desktop.dashboard.workers import LOG_NAME, Loader, Steady, log, off_thread

if TYPE_CHECKING:
    from tango_core.changes.models import ImportSummary
    from tango_desktop.dashboard.screens.page import Page

LOOK_SECONDS = 0.5


class Dashboard(App[None], Steady):
    TITLE = "Tango"
    CSS_PATH = "styles.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"go('{name}')", show=False) for name, key in SECTIONS.items()),
        Binding("w", "checklist", show=False),
        Binding("t", "switch_theme", show=False),
        # Here, so that the footer lists them after each screen's own.
        Binding("right", "screen.view(1)", "View", key_display="←→"),
        Binding("left", "screen.view(-1)", show=False),
        Binding("x", "screen.export", "Export"),
        Binding("question_mark", "screen.help", "Help", key_display="?"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, shop: str | None = None, section: str = "overview", welcomes: bool = False) -> None:
        """Without a `shop`, it follows the active one. It `welcomes` with the first start, if that is due."""
        super().__init__()
        self._named, self._welcomes = shop, welcomes
        # Or why it cannot be opened.
        self._opened: OpenShop | str = ""
        self._pages: dict[str, Page] = {}
        self._section = section
        self._lookout = Loader(self, self._cannot_follow)
        self._early_drops: list[str] = []
        self.animation_level = "none"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        saved = str(themes.saved_theme())
        self.theme = saved if saved in self.available_themes else themes.DARK.name

    def get_default_screen(self) -> Screen[Any]:
        return Opening(self._section)

    def on_mount(self) -> None:
        self.watch(self, "theme", self._keep_theme, init=False)

    def on_ready(self) -> None:
        # Opening the shop any sooner would take the interpreter from the first paint.
        self.call_after_refresh(self.look)
        self.set_interval(LOOK_SECONDS, self.look)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Frame):
            yield from screen.palette()
        for name in SECTIONS:
            yield SystemCommand(f"Go to {name.capitalize()}", "", partial(self.action_go, name))
        yield SystemCommand("What is missing", "Costs, stock counts, lead times, fees", self.action_checklist)
        yield SystemCommand("Import files", "Your shop's exports or tables", self.action_import)
        yield SystemCommand("First start", "Your data, a client and what to ask", self.action_first_start)
        yield SystemCommand("Light or dark", "Switch the theme", self.action_switch_theme)
        yield SystemCommand("Quit", "", self.action_quit)

    def action_go(self, section: str) -> None:
        opened = self._opened if isinstance(self._opened, OpenShop) else None
        if not self._opened:
            self._section = section
            self.screen.query_one(TopBar).mark(section)
            return
        if not opened and page_of(section).NEEDS_A_SHOP:
            self._complain(str(self._opened))
            section = "data"
        if section not in self._pages:
            self._pages[section] = page_of(section)(opened)
            self.install_screen(self._pages[section], str(id(self._pages[section])))
        self._section = section
        while len(self.screen_stack) > 2:
            self.pop_screen()
        (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(self._pages[section])

    def action_checklist(self) -> None:
        """Over the screen that is open, so that Escape goes back to it."""
        if isinstance(self._opened, OpenShop):
            page = page_of("checklist")
            if not isinstance(self.screen, page):
                self.push_screen(page(self._opened))
        elif self._opened:
            self._complain(self._opened)

    def action_switch_theme(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def action_follow_the_active_shop(self) -> None:
        self._named = None
        self.look()

    def action_import(self) -> None:
        from tango_desktop.dashboard.dialogs.file_picker import FilePicker

        self.push_screen(FilePicker(), self._import)

    def action_first_start(self) -> None:
        from tango_desktop.dashboard.welcome import show_first_start

        show_first_start(self, self._named)

    async def on_event(self, event: events.Event) -> None:
        """A dropped file comes as pasted text, which a search box would otherwise take."""
        if not (isinstance(event, events.Paste) and self._take_drop(event.text)):
            await super().on_event(event)

    def _take_drop(self, text: str) -> bool:
        if not self._opened:
            self._early_drops.append(text)
            return True
        from tango_desktop.dashboard.dialogs.file_picker import FilePicker, dropped_paths

        if isinstance(self.screen, Frame | FilePicker) and (paths := dropped_paths(text, absolute=True)):
            (self.screen.dismiss if isinstance(self.screen, FilePicker) else self._import)(paths)
            return True
        return False

    def on_paste(self) -> None:
        self._complain("That is not a file or folder on this computer, so nothing was imported.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "pop_screen":
            # The opening screen and the section's stay.
            return len(self.screen_stack) > 2
        # The palette could close a dialog whose work is under way.
        return not (action == "command_palette" and (self.screen.is_modal or not self._opened))

    def _import(self, paths: list[Path] | None) -> None:
        from tango_desktop.dashboard.dialogs.imports import start_import

        if paths:
            start_import(self, paths, self._named, self._imported)

    def _imported(self, summary: "ImportSummary") -> None:
        from tango_desktop.dashboard.dialogs.imports import import_notice

        for page in self._pages.values():
            page.follow(page.opened)
        self.push_screen(import_notice(summary))

    def look(self) -> None:
        if self.screen_stack and isinstance(self.screen, Frame):
            self.screen.show_if_updating()
        self._lookout.load(partial(self._open, self._named, self._opened), self._follow)

    def _open(self, name: str | None, before: OpenShop | str) -> OpenShop | str:
        """In a worker, where importing the first screen holds up no key."""
        now = open_followed(name, before)
        page_of(self._section)
        return now

    def _cannot_follow(self, message: str) -> None:
        # Before any shop has opened, the Data screen is the way to another.
        (self._complain if isinstance(self._opened, OpenShop) else self._follow)(message)

    def _follow(self, now: OpenShop | str) -> None:
        before = self._opened
        for bar in self.screen.query(TopBar):
            bar.show_sync(now.syncing if isinstance(now, OpenShop) else "")
        if now == before:
            return
        if isinstance(now, OpenShop) and isinstance(before, OpenShop) and now.shop.name == before.shop.name:
            self._opened = now
            for page in {*self._pages.values(), *self.screen_stack}:
                if isinstance(page, Frame):
                    page.follow(now)
        elif not self.screen.is_modal:
            # A dialog belongs to the shop that it was opened for, so another shop waits for it to close.
            self._opened, earlier, self._pages = now, self._pages, {}
            self.clear_notifications()
            self.action_go(self._section)
            self.call_after_refresh(self._discard, earlier.values())
            if self._welcomes and not (before or self._early_drops):
                from tango_desktop.dashboard.welcome import welcome

                welcome(self, self._imported)
            while self._early_drops:
                self.post_message(events.Paste(self._early_drops.pop(0)))

    def _discard(self, pages: Iterable[Frame]) -> None:
        for page in pages:
            self.uninstall_screen(page)
            page.remove()

    async def _keep_theme(self, name: str) -> None:
        await off_thread(partial(themes.save_theme, name))

    def _complain(self, message: str) -> None:
        self.notify(message, severity="error", markup=False, timeout=10)


def run_dashboard(shop: str | None) -> None:
    # The registry would add a quarter to the first paint's time, and a name spelt as its folder needs none.
    folders = (each.parent.name for each in locations.shops_dir().glob(f"*/{locations.SHOP_FILE}"))
    if shop and shop not in folders:
        from tango_core.shops import registry

        # A mistyped name is better told on the command line.
        shop = registry.resolve(shop)
    log.addHandler(logging.FileHandler(locations.data_dir() / LOG_NAME, "w", "utf-8", delay=True))
    dashboard = Dashboard(shop, welcomes=not shop)
    dashboard.run()
    raise SystemExit(dashboard.return_code)
