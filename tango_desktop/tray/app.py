"""The running tray. The main thread handles clicks; the poll, the folder, syncs and actions have others."""

# mypy: disable-error-code="import-not-found, import-untyped"

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any

from tango_core import ShopBusy
from tango_core.domain.advice import read_by
from tango_core.domain.direction import fenced
from tango_core.domain.emails import without_addresses
from tango_core.shops.first_start import take_first_start
from tango_desktop.clients import ClientState
from tango_desktop.display.readers import CommandLine
from tango_desktop.tray import actions, instance
from tango_desktop.tray.desktops import Desktop, this_desktop
from tango_desktop.tray.failures import explain, start_log
from tango_desktop.tray.glance import Glance, Lookout
from tango_desktop.tray.icon import draw_icon
from tango_desktop.tray.items import SEPARATOR, Action, Item
from tango_desktop.tray.menu import build_menu
from tango_desktop.tray.message import Message
from tango_desktop.tray.morning import Mornings
from tango_desktop.tray.news import News
from tango_desktop.tray.picked import PickedFiles
from tango_desktop.tray.syncs import Schedule
from tango_desktop.tray.watched.choice import start_watching
from tango_desktop.tray.watched.record import take_untold
from tango_desktop.tray.watched.watcher import FolderWatcher
from tango_desktop.tray.welcome import Welcome

POLL_SECONDS = 2
RETRY_SECONDS = 60


def run_tray() -> None:
    with instance.only_instance():
        desktop = this_desktop()
        start_log()
        Tray(desktop).run()


class Tray:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._icon = desktop.new_icon()
        self._lookout, self._news = Lookout(), News()
        self._glance: Glance | None = None
        self._shown: tuple[list[Item], bool] | None = None
        self._failure = ""
        self._wake, self._quitting = threading.Event(), threading.Event()
        self._importing = threading.Lock()
        self._picked = PickedFiles(self._turn_to_import, self._tell, lambda news: self._notify([news]))

    def run(self) -> None:
        self._desktop.run(self._icon, lambda _: self._begin())

    def import_export(self) -> None:
        if paths := self._desktop.choose_files():
            self._picked.take(paths)

    def watch_folder(self) -> Message | None:
        folder = self._desktop.choose_folder()
        return start_watching(folder) if folder else None

    def disconnect(self, client: ClientState) -> Message | None:
        """Asks first, because the item that was clicked still says "Connect"."""
        if self._desktop.ask(f"{client.title} is connected. Disconnect it?", "Your shops are kept."):
            return actions.disconnect(client)
        return None

    def show_low_stock(self) -> Message:
        assert self._glance
        self._news.mark_looked_at(self._glance.shop)
        return actions.list_low_stock(self._glance.shop)

    def show_stuck_orders(self) -> Message:
        assert self._glance
        self._news.mark_stuck_seen(self._glance.shop)
        return actions.list_stuck_orders(self._glance.shop)

    def quit(self) -> None:
        self._quitting.set()

    @contextmanager
    def _turn_to_import(self) -> Iterator[None]:
        with self._importing:
            self._wake.set()
            yield

    def _begin(self) -> None:
        for work in (self._watch, self._watch_folder, self._sync):
            threading.Thread(target=read_by(CommandLine())(work), daemon=True).start()

    def _watch(self) -> None:
        while not (self._quitting.is_set() or instance.quit_requested()):
            self._wake.clear()
            try:
                self._refresh()
            except ShopBusy:
                pass
            except Exception as error:
                self._show_failure(error)
            self._wake.wait(POLL_SECONDS)
        self._quitting.set()
        # An import under way finishes first.
        with self._importing:
            self._desktop.on_main_thread(self._icon.stop)

    def _watch_folder(self) -> None:
        """Apart from the poll, because even listing a folder on a lost network drive can hang."""
        watcher, failure = FolderWatcher(time.monotonic), ""
        while not self._quitting.is_set():
            try:
                self._import_arrivals(watcher)
                failure = ""
            except Exception as error:
                if repr(error) != failure:
                    failure = repr(error)
                    self._notify([Message("The watched folder is paused", explain(error).text)])
            self._quitting.wait(RETRY_SECONDS if failure else POLL_SECONDS)

    def _sync(self) -> None:
        schedule, mornings = Schedule(self._quitting), Mornings()
        while not self._quitting.is_set():
            try:
                messages = schedule.run_due()
            except Exception as error:
                messages = [Message("A sync failed", explain(error).text)]
            if not self._quitting.is_set():
                # After the syncs, so that it has the night's orders.
                messages += mornings.due(datetime.now())
            if messages:
                self._notify(messages)
            self._quitting.wait(RETRY_SECONDS)

    def _import_arrivals(self, watcher: FolderWatcher) -> None:
        # Never waits for the lock: the files could be half rewritten by the time it came.
        if (batch := watcher.look()) and self._importing.acquire(blocking=False):
            try:
                if not self._quitting.is_set():
                    self._wake.set()
                    watcher.take_in(batch)
            finally:
                self._importing.release()
                self._wake.set()

    def _refresh(self) -> None:
        earlier, glance = self._glance, self._lookout.glance()
        self._glance, self._failure = glance, ""
        messages = take_untold() if glance.folder.has_news else []
        messages += self._news.since_last_time(glance) if glance != earlier else []
        asked = self._picked.items()
        menu = build_menu(glance, self, self._importing.locked(), asked)
        self._show(menu, bool(asked) or self._news.needs_attention(glance))
        if messages:
            self._notify(messages)
        if earlier is None and take_first_start():
            self._start(Welcome(self._desktop, self._picked, self._perform).offer_a_shop)

    def _show_failure(self, error: Exception) -> None:
        """Figures that can no longer be refreshed must not stay on show."""
        if repr(error) != self._failure:
            self._failure = repr(error)
            explanation = explain(error)
            self._show([Item("Something went wrong...", lambda: explanation), Item("Quit", self.quit)], True)

    def _show(self, items: list[Item], attention: bool) -> None:
        if (items, attention) != self._shown:
            self._shown = items, attention
            self._desktop.on_main_thread(partial(self._draw, items, attention))

    def _draw(self, items: list[Item], attention: bool) -> None:
        self._icon.icon = draw_icon(attention=attention)
        self._icon.title = "Tango needs your attention" if attention else "Tango"
        self._icon.menu = self._native_menu(items)
        self._icon.visible = True

    def _notify(self, messages: list[Message]) -> None:
        """As one, because a second notification would replace the first."""
        first, *others = messages
        text = "\n".join([first.text, *(f"{other.heading}: {other.text}" for other in others)])
        # The system may keep a notification, and show it on a locked screen.
        shown = (fenced(without_addresses(part)) for part in (first.heading, text))
        self._desktop.on_main_thread(partial(self._desktop.notify, self._icon, *shown))

    def _native_menu(self, items: list[Item] | tuple[Item, ...]) -> Any:
        import pystray

        def native(item: Item) -> Any:
            if item is SEPARATOR:
                return pystray.Menu.SEPARATOR
            return pystray.MenuItem(
                self._desktop.menu_text(fenced(item.text)),
                self._native_menu(item.items) if item.items else lambda: self._start(item.action),
                checked=lambda _: item.ticked,
                enabled=bool(item.action or item.items),
                # On Windows the left button runs the default item, and the right one opens the menu.
                default=sys.platform == "win32" and item.action is actions.open_dashboard,
            )

        return pystray.Menu(*map(native, items))

    def _start(self, action: Action | None) -> None:
        if action:
            threading.Thread(target=self._perform, args=[action], daemon=True).start()

    @read_by(CommandLine())
    def _perform(self, action: Action) -> None:
        try:
            message = action()
        except Exception as error:
            message = explain(error)
        self._wake.set()
        if message:
            self._tell(message)

    def _tell(self, message: Message) -> None:
        self._wake.set()
        self._desktop.tell(fenced(message.heading), fenced(message.text))
