"""Linux, through GTK 3."""

# mypy: disable-error-code="import-not-found, import-untyped"

import html
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from platformdirs import user_downloads_dir

from tango_desktop.tray.desktops import FOLDER_PICKER_TITLE, PICKER_TITLE, SAME_FROM_A_TERMINAL, NoTray

NO_SCREEN = "There is no desktop here to show a tray icon on."
NO_GTK = "The tray needs GTK 3. Install your system's package for it (libgtk-3-0 or gtk3)."
NO_BINDINGS = (
    "The tray's menu needs PyGObject and GTK 3. On Debian or Ubuntu, install gir1.2-gtk-3.0, "
    "gir1.2-ayatanaappindicator3-0.1, libgirepository1.0-dev and libcairo2-dev, "
    "then install Tango again with its linux-tray extra."
)
NO_BUS = "The tray needs a D-Bus session. Install dbus-user-session and log in again."
NO_PANEL = (
    "This desktop shows no tray icons. On GNOME, install and switch on the AppIndicator extension "
    "(gnome-shell-extension-appindicator); elsewhere, add a tray to the panel."
)
# At login the tray may start before the panel does.
PANEL_SECONDS = 10

Answer = TypeVar("Answer")


class Linux:
    def __init__(self) -> None:
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise _no_tray(NO_SCREEN)
        try:
            import gi

            gi.require_version("Gtk", "3.0")
            from gi.repository import Gio, GLib

            GLib.set_prgname("tango")
            from gi.repository import Gtk
        # PyGObject asserts when it has GTK's description but cannot load GTK itself.
        except (ImportError, ValueError, AssertionError):
            raise _no_tray(NO_GTK if getattr(sys, "frozen", False) else NO_BINDINGS) from None
        if not Gtk.init_check()[0]:
            raise _no_tray(NO_SCREEN)
        self._gio, self._glib, self._gtk = Gio, GLib, Gtk
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="pystray")

    def new_icon(self) -> Any:
        try:
            bus = self._gio.bus_get_sync(self._gio.BusType.SESSION, None)
        except self._glib.Error:
            raise _no_tray(NO_BUS) from None
        deadline = time.monotonic() + (0 if os.isatty(0) else PANEL_SECONDS)
        while not (self._has_indicator_host(bus) or _has_x11_tray()):
            if time.monotonic() >= deadline:
                raise _no_tray(NO_PANEL)
            time.sleep(0.25)
        import pystray

        if not pystray.Icon.HAS_MENU:
            raise _no_tray(NO_BINDINGS)
        return pystray.Icon("tango")

    def run(self, icon: Any, setup: Callable[[Any], None]) -> None:
        # On its way out pystray closes its notification, which fails where nothing shows any.
        with suppress(self._glib.Error):
            icon.run(setup)

    def on_main_thread(self, work: Callable[[], None]) -> None:
        self._glib.idle_add(work)

    def menu_text(self, text: str) -> str:
        return text

    def notify(self, icon: Any, heading: str, text: str) -> None:
        # A notification's body is markup; its heading is not.
        icon.notify(html.escape(text, quote=False), heading)

    def tell(self, heading: str, text: str) -> None:
        self._message(heading, text, self._gtk.ButtonsType.OK)

    def ask(self, question: str, text: str) -> bool:
        return self._message(question, text, self._gtk.ButtonsType.YES_NO)

    def choose_files(self) -> list[Path]:
        return self._pick(title=PICKER_TITLE, select_multiple=True)

    def choose_folder(self) -> Path | None:
        chosen = self._pick(title=FOLDER_PICKER_TITLE, action=self._gtk.FileChooserAction.SELECT_FOLDER)
        return next(iter(chosen), None)

    def _pick(self, **properties: Any) -> list[Path]:
        def build() -> Any:
            picker = self._gtk.FileChooserNative(**properties)
            picker.set_current_folder(user_downloads_dir())
            return picker

        def chosen(picker: Any, response: int) -> list[str]:
            return picker.get_filenames() if response == self._gtk.ResponseType.ACCEPT else []

        return [Path(name) for name in self._show(build, chosen)]

    def _message(self, heading: str, text: str, buttons: Any) -> bool:
        def build() -> Any:
            dialog = self._gtk.MessageDialog(title="Tango", text=heading, buttons=buttons)
            dialog.props.secondary_text = text or None
            dialog.props.skip_taskbar_hint = False
            dialog.set_position(self._gtk.WindowPosition.CENTER)
            return dialog

        return self._show(build, lambda _, response: bool(response == self._gtk.ResponseType.YES))

    def _show(self, build: Callable[[], Any], read: Callable[[Any, int], Answer]) -> Answer:
        """Not Gtk.Dialog.run, which would lock the menu for as long as the dialog is open."""
        answers: SimpleQueue[Answer] = SimpleQueue()
        # A native picker closes when nothing refers to it.
        shown: list[Any] = []

        def answered(dialog: Any, response: int) -> None:
            answers.put(read(dialog, response))
            shown.pop().destroy()

        def show() -> None:
            shown.append(build())
            shown[0].connect("response", answered)
            shown[0].show()

        self.on_main_thread(show)
        # When the tray could not start, no loop is running yet.
        while threading.current_thread() is threading.main_thread() and answers.empty():
            self._gtk.main_iteration()
        return answers.get()

    def _has_indicator_host(self, bus: Any) -> bool:
        service, path = "org.freedesktop.DBus", "/org/freedesktop/DBus"
        name = self._glib.Variant("(s)", ("org.kde.StatusNotifierWatcher",))
        return bool(bus.call_sync(service, path, service, "NameHasOwner", name, None, 0, -1, None)[0])


def _has_x11_tray() -> bool:
    from Xlib import X, display, error

    with suppress(error.DisplayError), closing(display.Display()) as screen:
        selection = screen.intern_atom(f"_NET_SYSTEM_TRAY_S{screen.get_default_screen()}")
        return bool(screen.get_selection_owner(selection) != X.NONE)
    return False


def _no_tray(cause: str) -> NoTray:
    return NoTray(f"{cause} {SAME_FROM_A_TERMINAL}")
