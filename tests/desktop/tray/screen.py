"""A Linux desktop in miniature: a virtual screen with a panel, a session bus and notifications."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec

from PIL import ImageGrab

from tango_desktop.tray.desktops import PICKER_TITLE
from tests.support import require

PROGRAMS = ("Xvfb", "xdotool", "trayer", "dbus-daemon", "dunst")
ICON = (16, 16)
MENU = ("/org/ayatana/NotificationItem/tango/Menu", "com.canonical.dbusmenu")
# No service folders, so that the bus starts nothing that happens to be installed.
BUS = """<busconfig><type>session</type><listen>unix:dir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def eventually(look, seconds=90):
    """What `look` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


@dataclass
class Row:
    text: str
    ticked: bool
    rows: list["Row"]


class Screen:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.variables = {
            "NO_AT_BRIDGE": "1",
            "GSETTINGS_BACKEND": "memory",
            "GDK_BACKEND": "x11",
            "LC_ALL": "C.UTF-8",
            "WAYLAND_DISPLAY": "",
        }

    def start(self, command, env=None, **options):
        env = {**os.environ, **self.variables, **(env or {})}
        options = {"stdin": subprocess.DEVNULL, "text": True, **options}
        self.processes.append(subprocess.Popen(command, env=env, start_new_session=True, **options))
        return self.processes[-1]

    def switch_on(self):
        server = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
        self.variables["DISPLAY"] = f":{self._first_line(server)}"
        (config := self.folder / "bus.conf").write_text(BUS)
        bus = ["dbus-daemon", "--print-address", f"--config-file={config}"]
        self.variables["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(bus)

    def show_panel(self):
        size = ["--widthtype", "pixel", "--width", "600", "--height", "32"]
        self.start(["trayer", "--edge", "top", "--align", "left", *size], stderr=subprocess.DEVNULL)
        with (self.folder / "notifications").open("w") as log:
            self.start(["stdbuf", "-oL", "dunst", "-print"], stdout=log, stderr=subprocess.DEVNULL)
        eventually(lambda: self.windows("--class", "trayer"))

    def switch_off(self):
        for process in reversed(self.processes):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()

    def notifications(self):
        return (self.folder / "notifications").read_text()

    def picture(self, box=None):
        return ImageGrab.grab(box, xdisplay=self.variables["DISPLAY"])

    def xdotool(self, *words):
        env = {**os.environ, **self.variables}
        return subprocess.run(["xdotool", *map(str, words)], env=env, capture_output=True, text=True).stdout

    def windows(self, *criteria):
        return set(self.xdotool("search", "--onlyvisible", *criteria).split())

    def answer(self, key, title="Tango"):
        """Waits for a dialog and presses the key until it has gone. One that is still opening may miss it."""
        window = self.dialog(title)

        def has_gone():
            self.xdotool("windowfocus", window, "sleep", 0.2, "key", key, "sleep", 0.2)
            return window not in self.windows("--name", ".")

        eventually(has_gone)

    def dialog(self, title):
        return eventually(lambda: self._dialogs(title)).pop()

    def pick_file(self, path, title=PICKER_TITLE):
        window = self.dialog(title)
        self.xdotool("windowfocus", "--sync", window, "sleep", 1, "key", "ctrl+l", "sleep", 0.5, "type", path)
        self.answer("Return", title)

    def menu(self):
        """The menu as the tray publishes it on the bus. A separator is a row without text."""
        from gi.repository import Gio, GLib

        def call(*address, arguments=None):
            return bus.call_sync(*address, arguments, None, 0, 5000, None).unpack()

        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        bus = Gio.DBusConnection.new_for_address_sync(self.variables["DBUS_SESSION_BUS_ADDRESS"], flags)
        everything = GLib.Variant("(iias)", (0, -1, []))
        try:
            for name in call("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "ListNames")[0]:
                with suppress(GLib.Error):
                    return _row(*call(name, *MENU, "GetLayout", arguments=everything)[1]).rows
            return []
        finally:
            bus.close_sync()

    def row(self, text):
        return next((row for row in self.menu() if row.text.startswith(text)), None)

    def open_menu(self):
        eventually(lambda: self.row("Quit") and len(self.picture((8, 8, 24, 24)).getcolors()) > 2)
        return self._opened_by_click_at(*ICON)

    def click(self, *path):
        """Clicks the icon with the mouse, then each row of `path` in turn."""
        eventually(lambda: self.row(path[0]))
        window, rows = self.open_menu(), self.menu()
        for text in path:
            index = next(n for n, row in enumerate(rows) if row.text.startswith(text))
            place = self._middle_of(window, rows, index)
            if rows := rows[index].rows:
                window = self._opened_by_click_at(*place)
        self._click_at(*place)

    def _middle_of(self, window, rows, index):
        box = self._box(window)
        # Rows are equally high, and separators next to nothing.
        share = (sum(bool(row.text) for row in rows[:index]) + 0.5) / sum(bool(row.text) for row in rows)
        return box["X"] + box["WIDTH"] // 2, box["Y"] + round(share * box["HEIGHT"])

    def _opened_by_click_at(self, x, y):
        before = self.windows("--classname", "^tango$")
        self._click_at(x, y)
        window = eventually(lambda: self.windows("--classname", "^tango$") - before).pop()
        # GTK ignores a click that follows the opening one too closely.
        time.sleep(0.6)
        return window

    def _click_at(self, x, y):
        self.xdotool("mousemove", x - 1, y, "mousemove", x, y, "sleep", 0.1, "click", 1)

    def _dialogs(self, title):
        """Told by their size from the icon, whose window is called "Tango" too."""
        return {window for window in self.windows("--name", f"^{title}$") if self._box(window)["WIDTH"] > 100}

    def _box(self, window):
        lines = self.xdotool("getwindowgeometry", "--shell", window).split()
        return Counter({name: int(value) for name, value in (line.split("=") for line in lines)})

    def _first_line(self, command):
        return (
            self.start(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout.readline().strip()
        )


def _row(_, details, children):
    # On the bus an underscore is doubled, since a single one marks a shortcut.
    text = details.get("label", "").replace("__", "_") if details.get("type") != "separator" else ""
    return Row(text, details.get("toggle-state") == 1, [_row(*child) for child in children])


@contextmanager
def virtual_screen(folder, panel=True):
    present = sys.platform == "linux" and all(map(shutil.which, PROGRAMS)) and find_spec("gi")
    require(present, "needs Linux and what .ci/desktop-setup installs")
    screen = Screen(folder)
    try:
        screen.switch_on()
        if panel:
            screen.show_panel()
        yield screen
    finally:
        screen.switch_off()
