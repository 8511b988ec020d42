"""macOS. Dialogs come from osascript, which gets all text as arguments and none as script."""

# mypy: disable-error-code="import-not-found, import-untyped"

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tango_desktop.tray.desktops import FOLDER_PICKER_TITLE, PICKER_TITLE

NOTIFY = "display notification (item 2 of argv) with title (item 1 of argv)"
TELL = """activate
display alert (item 1 of argv) message (item 2 of argv)"""
ASK = """activate
return button returned of (display alert (item 1 of argv) message (item 2 of argv) buttons {"No", "Yes"})"""
CHOOSE = """activate
set downloadsFolder to path to downloads folder
set chosen to choose file with prompt (item 1 of argv) default location downloadsFolder ¬
    with multiple selections allowed
set found to ""
repeat with one in chosen
    set found to found & POSIX path of one & linefeed
end repeat
return found"""
CHOOSE_FOLDER = """activate
set downloadsFolder to path to downloads folder
return POSIX path of (choose folder with prompt (item 1 of argv) default location downloadsFolder)"""


class MacOS:
    def new_icon(self) -> Any:
        import pystray

        return pystray.Icon("tango")

    def run(self, icon: Any, setup: Callable[[Any], None]) -> None:
        icon.run(setup)

    def on_main_thread(self, work: Callable[[], None]) -> None:
        """AppKit ends the process if another thread touches the icon or its menu."""
        from PyObjCTools import AppHelper

        AppHelper.callAfter(work)

    def menu_text(self, text: str) -> str:
        return text

    def notify(self, icon: Any, heading: str, text: str) -> None:
        _apple_script(NOTIFY, heading, text)

    def tell(self, heading: str, text: str) -> None:
        _apple_script(TELL, heading, text)

    def ask(self, question: str, text: str) -> bool:
        return _apple_script(ASK, question, text).strip() == "Yes"

    def choose_files(self) -> list[Path]:
        return [Path(line) for line in _apple_script(CHOOSE, PICKER_TITLE).split("\n") if line]

    def choose_folder(self) -> Path | None:
        answer = _apple_script(CHOOSE_FOLDER, FOLDER_PICKER_TITLE).removesuffix("\n")
        return Path(answer) if answer else None


def _apple_script(body: str, *arguments: str) -> str:
    """What the script returns. Cancel is an error to AppleScript, and returns nothing."""
    command = ["/usr/bin/osascript", "-e", f"on run argv\n{body}\nend run", "--", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL).stdout
