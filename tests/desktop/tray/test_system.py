"""Start at login, terminals and the single instance."""

import plistlib
import shutil
import subprocess
import sys

import pytest

from tango_core import NotAllowed
from tango_desktop.tray import instance, login, programs
from tests.desktop.tray.screen import eventually
from tests.support import require, tango

AWKWARD = 'my "shop\'s" $HOME `id` \\ & é'
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these read Linux's own files")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_the_command_switches_start_at_login_on_and_off(home):
    tango("tray", "--start-at-login")
    assert login.starts_at_login()
    tango("tray", "--no-start-at-login")
    tango("tray", "--no-start-at-login")
    assert not list(home.glob(".config/autostart/*"))


def test_the_desktop_starts_the_tray_from_any_path(home, monkeypatch):
    require(shutil.which("desktop-file-validate"), "needs desktop-file-utils")
    from gi.repository import Gio

    program = script(home / AWKWARD, 'echo "$1" > "$HOME/started"')
    monkeypatch.setattr(login, "tray_command", lambda: [str(program), "100%u"])
    login.set_start_at_login(True)

    entry = home / ".config/autostart/tango.desktop"
    subprocess.run(["desktop-file-validate", entry], check=True)
    Gio.DesktopAppInfo.new_from_filename(str(entry)).launch()
    eventually(lambda: (home / "started").exists() and (home / "started").read_text() == "100%u\n")


def test_an_entry_switched_off_in_the_desktops_settings_is_not_ticked(home):
    login.set_start_at_login(True)
    with (home / ".config/autostart/tango.desktop").open("a") as entry:
        entry.write("Hidden=true\n")
    assert not login.starts_at_login()


def test_macos_gets_a_launch_agent_that_lets_the_tray_quit(home, monkeypatch):
    monkeypatch.setattr(login, "tray_command", lambda: ["/Applications/A & B.app/tango-tray"])
    monkeypatch.setattr(sys, "platform", "darwin")
    login.set_start_at_login(True)
    assert plistlib.loads((home / "Library/LaunchAgents/app.tango.desktop.plist").read_bytes()) == {
        "Label": "app.tango.desktop",
        "ProgramArguments": ["/Applications/A & B.app/tango-tray"],
        "RunAtLoad": True,
    }


def test_a_terminal_runs_the_command_from_any_path_without_the_builds_variables(home, monkeypatch):
    script(home / "xterm", 'shift; exec "$@"')
    program = script(home / AWKWARD, 'echo "[$GI_TYPELIB_PATH]" > "$HOME/started"')
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.setenv("GI_TYPELIB_PATH", "/opt/tango/_internal/gi_typelibs")
    monkeypatch.setattr(sys, "_MEIPASS", "/opt/tango/_internal", raising=False)
    programs.open_in_terminal([str(program)])
    eventually(lambda: (home / "started").exists() and (home / "started").read_text() == "[]\n")


def test_the_file_that_macos_opens_runs_the_command_and_leaves_a_shell_that_knows_it(home, monkeypatch):
    (home / AWKWARD).mkdir()
    program = script(home / AWKWARD / "tango", 'echo "ran $1"')
    monkeypatch.setenv("SHELL", "/bin/sh")
    file = programs._macos_terminal([str(program)])[-1]
    assert subprocess.check_output([file], input="tango again", text=True) == "ran \nran again\n"


def test_without_a_terminal_it_names_the_command(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(NotAllowed, match="Open one and run: '/my apps/tango'"):
        programs.open_in_terminal(["/my apps/tango"])


def test_quitting_when_no_tray_runs_creates_nothing(home):
    assert "not running" in tango("tray", "--quit").stdout
    assert not list(home.iterdir())


def test_a_request_that_a_busy_tray_missed_does_not_end_the_next_one(monkeypatch):
    monkeypatch.setattr(instance, "QUIT_SECONDS", 0)
    with instance.only_instance(), pytest.raises(NotAllowed, match="still busy"):
        instance.ask_to_quit()
    with instance.only_instance():
        assert not instance.quit_requested()
