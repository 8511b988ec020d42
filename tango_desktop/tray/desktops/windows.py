"""Windows, through pywin32."""

# mypy: disable-error-code="import-not-found, import-untyped"

import time
from collections.abc import Callable
from ctypes import windll  # type: ignore[attr-defined, unused-ignore]
from pathlib import Path
from typing import Any

import pystray
import pythoncom
import win32api
import win32con
import win32gui
from platformdirs import user_downloads_dir
from win32com.shell import shell, shellcon

from tango_desktop.tray.desktops import FOLDER_PICKER_TITLE, PICKER_TITLE

# In UTF-16 units. ctypes refuses a longer text instead of cutting it.
NOTIFICATION_HEADING, NOTIFICATION_TEXT = 63, 255
# Room for the names of a thousand chosen files.
PICKER_BUFFER = 65_535
# The folder picker that can be resized and can make a folder.
BIF_NEWDIALOGSTYLE = 0x40
# The window class of every pop-up menu.
MENU_CLASS = "#32768"


class Windows:
    def new_icon(self) -> Any:
        return pystray.Icon("tango")

    def run(self, icon: Any, setup: Callable[[Any], None]) -> None:
        icon.run(setup)

    def on_main_thread(self, work: Callable[[], None]) -> None:
        """Windows lets any thread change an icon, but a redraw would destroy a menu that is open."""
        while windll.user32.IsWindowVisible(windll.user32.FindWindowW(MENU_CLASS, None)):
            time.sleep(0.1)
        work()

    def menu_text(self, text: str) -> str:
        return text.replace("&", "&&")

    def notify(self, icon: Any, heading: str, text: str) -> None:
        icon.notify(_fitted(text, NOTIFICATION_TEXT), _fitted(heading, NOTIFICATION_HEADING))

    def tell(self, heading: str, text: str) -> None:
        _message_box(heading, text, win32con.MB_ICONINFORMATION)

    def ask(self, question: str, text: str) -> bool:
        return _message_box(question, text, win32con.MB_ICONQUESTION | win32con.MB_YESNO)

    def choose_files(self) -> list[Path]:
        flags = win32con.OFN_EXPLORER | win32con.OFN_ALLOWMULTISELECT | win32con.OFN_FILEMUSTEXIST
        try:
            answer, _, _ = win32gui.GetOpenFileNameW(
                Title=PICKER_TITLE, InitialDir=user_downloads_dir(), Flags=flags, MaxFile=PICKER_BUFFER
            )
        except win32gui.error as error:
            if error.winerror == 0:  # cancelled
                return []
            raise
        # One file comes as its path; several as their folder and then their names.
        first, *names = answer.split("\0")
        return [Path(first, name) for name in names] or [Path(first)]

    def choose_folder(self) -> Path | None:
        flags = shellcon.BIF_RETURNONLYFSDIRS | shellcon.BIF_EDITBOX | BIF_NEWDIALOGSTYLE
        # The picker needs COM, which each thread must start for itself.
        pythoncom.CoInitialize()
        try:
            chosen, _, _ = shell.SHBrowseForFolder(0, None, FOLDER_PICKER_TITLE, flags)
            return None if chosen is None else Path(shell.SHGetPathFromIDListW(chosen))
        finally:
            pythoncom.CoUninitialize()


def _message_box(heading: str, text: str, style: int) -> bool:
    style |= win32con.MB_SETFOREGROUND | win32con.MB_TOPMOST
    return bool(win32api.MessageBox(0, f"{heading}\n\n{text}".strip(), "Tango", style) == win32con.IDYES)


def _fitted(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
