"""What the tray needs from a desktop beyond pystray's icon and menu, with a module per system."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from tango_core import TangoError

SAME_FROM_A_TERMINAL = "`tango connect`, `tango import FILE` and `tango status` do the same from a terminal."
PICKER_TITLE = "Choose your shop's export files"
FOLDER_PICKER_TITLE = "Choose the folder to watch for exports"


class NoTray(TangoError):
    """This desktop cannot show the icon or its menu."""


class Desktop(Protocol):
    """Any thread but the main one may call these. Text is always shown as written."""

    def new_icon(self) -> Any:
        """A pystray icon with a menu, made on the main thread. Raises NoTray where there can be none."""

    def run(self, icon: Any, setup: Callable[[Any], None]) -> None:
        """Handles clicks on the main thread until the icon is stopped."""

    def on_main_thread(self, work: Callable[[], None]) -> None: ...

    def menu_text(self, text: str) -> str: ...

    def notify(self, icon: Any, heading: str, text: str) -> None: ...

    def tell(self, heading: str, text: str) -> None:
        """Shows a message and waits until it is dismissed."""

    def ask(self, question: str, text: str) -> bool:
        """Waits for yes or no. Closing the window is no."""

    def choose_files(self) -> list[Path]:
        """Shows the system's file picker. Cancelling gives no files."""

    def choose_folder(self) -> Path | None:
        """Shows the system's folder picker. Cancelling gives None."""


def this_desktop() -> Desktop:
    if sys.platform == "win32":
        from tango_desktop.tray.desktops.windows import Windows as Found
    elif sys.platform == "darwin":
        from tango_desktop.tray.desktops.macos import MacOS as Found
    else:
        from tango_desktop.tray.desktops.linux import Linux as Found
    return Found()
