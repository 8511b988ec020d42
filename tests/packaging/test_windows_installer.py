"""Also run under Wine, by packaging/windows/try-under-wine.sh."""

import os
import subprocess
import winreg
from contextlib import suppress
from pathlib import Path

import anyio
import pytest
import win32con
import win32gui
from win32com.shell import shell, shellcon

from tango_core.shops import locations
from tango_desktop.tray.instance import ask_to_quit
from tango_desktop.tray.login import starts_at_login
from tests.desktop.tray import steps
from tests.desktop.tray.screen import eventually
from tests.packaging.program import NEEDS_THE_BUILD, run
from tests.support import require

pytestmark = NEEDS_THE_BUILD
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Tango"
DIALOG, MESSAGE_TEXT, FILE_NAME = "#32770", 0xFFFF, 0x47C
IN_USE = 2


def installed_folder():
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTING) as key:
        return Path(winreg.QueryValueEx(key, "InstallLocation")[0])
    return None


def launchers():
    return list(Path(shell.SHGetFolderPath(0, shellcon.CSIDL_PROGRAMS, None, 0)).glob("Tango*.lnk"))


def dialog(title):
    def shown():
        with suppress(win32gui.error):
            window = win32gui.FindWindow(DIALOG, title)
            return win32gui.IsWindowVisible(window) and window
        return None

    return eventually(shown)


def press(window, button):
    win32gui.PostMessage(window, win32con.WM_COMMAND, button, 0)
    eventually(lambda: not win32gui.IsWindow(window))


def answer(expected, button):
    window = dialog("Tango")
    assert expected in win32gui.GetDlgItemText(window, MESSAGE_TEXT)
    press(window, button)


def pick_file(path):
    window = dialog("Choose your shop's export files")
    win32gui.SendMessage(win32gui.GetDlgItem(window, FILE_NAME), win32con.WM_SETTEXT, 0, str(path))
    press(window, win32con.IDOK)


def silently(program):
    """Not through pipes, which the tray that it starts would hold open."""
    return subprocess.run([program, "/S"], timeout=300).returncode


@pytest.fixture
def setup(download):
    require(os.environ.get("TESTS_MAY_INSTALL"), "changes the registry; set TESTS_MAY_INSTALL=1 to allow it")
    assert installed_folder() is None, "Tango is installed for this user already"
    for variable in ("APPDATA", "LOCALAPPDATA"):
        Path(os.environ[variable]).mkdir(parents=True)
    yield download("-setup.exe")
    ask_to_quit()
    if folder := installed_folder():
        silently(folder / "uninstall.exe")
        eventually(lambda: not folder.exists())


def test_install_import_connect_ask_upgrade_and_uninstall(setup):
    assert silently(setup) == 0
    folder = installed_folder()
    assert len(launchers()) == 2

    answer("Import your shop's files now?", win32con.IDYES)
    pick_file(steps.saved("März orders.csv", steps.ORDERS))
    answer("Orders: 3 new", win32con.IDOK)
    answer("Connect Tango to Claude Desktop?", win32con.IDYES)
    answer("Claude Desktop is connected", win32con.IDOK)
    answer("Ask Claude Desktop about my-shop", win32con.IDOK)
    entry = steps.claude_entry()
    assert Path(entry["command"]) == folder / "tango.exe"
    assert steps.ask(entry, "analyze_sales_metrics")["netSales"] == 1231.5
    run(folder / "tango.exe", "tray", "--start-at-login")
    assert starts_at_login()

    async def upgrade_while_claude_runs():
        async with steps.claude(entry) as client:
            assert silently(setup) == IN_USE
            assert not (await client.call_tool("get_low_stock_alerts", {})).is_error

    anyio.run(upgrade_while_claude_runs)
    assert silently(setup) == 0
    assert steps.ask(steps.claude_entry())["shop"] == "my-shop"

    silently(folder / "uninstall.exe")
    eventually(lambda: not folder.exists())
    assert (installed_folder(), launchers(), starts_at_login()) == (None, [], False)
    assert not steps.claude_config().exists()
    assert locations.shop_file("my-shop").is_file()
    assert not (locations.data_dir() / "tray.log").exists()
