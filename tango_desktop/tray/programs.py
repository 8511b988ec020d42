"""Starting other programs from the tray."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tango_core import NotAllowed
from tango_core.shops import locations
from tango_desktop.clients import launch_command

# Each with the words that come before the command it is to run.
LINUX_TERMINALS = (
    ("xdg-terminal-exec",),
    ("gnome-terminal", "--"),
    ("ptyxis", "--"),
    ("kgx", "--"),
    ("konsole", "-e"),
    ("xfce4-terminal", "-x"),
    ("kitty",),
    ("alacritty", "-e"),
    ("x-terminal-emulator", "-e"),
    ("xterm", "-e"),
)
THEN_A_SHELL = ("/bin/sh", "-c", '"$@"; exec "${SHELL:-/bin/sh}"', "tango")


def tray_command() -> list[str]:
    """The lasting command that starts the tray without a console window."""
    command = launch_command()
    if getattr(sys, "frozen", False):
        return [str(Path(command[0]).with_stem("tango-tray"))]
    windowless = Path(sys.executable).with_name("pythonw.exe")
    if sys.platform == "win32" and windowless.exists():
        return [str(windowless), "-P", "-m", "tango_desktop.tray.windowed"]
    return [*command, "tray"]


def open_in_terminal(command: list[str]) -> None:
    """The terminal outlives the tray, and stays open after the command so that its output can be read."""
    if sys.platform == "win32":
        # cmd expands a variable once, so a % or & in the quoted path stays text.
        quoted = " ".join(f'"{word}"' for word in command)
        subprocess.Popen(
            'cmd.exe /d /s /k "%TANGO_COMMAND%"',
            executable=os.environ["COMSPEC"],
            cwd=Path.home(),
            env={**os.environ, "TANGO_COMMAND": quoted},
            creationflags=subprocess.CREATE_NEW_CONSOLE,
        )
        return
    words = _macos_terminal(command) if sys.platform == "darwin" else _linux_terminal(command)
    subprocess.Popen(
        words, cwd=Path.home(), env=_users_environment(), stdin=subprocess.DEVNULL, start_new_session=True
    )


def _linux_terminal(command: list[str]) -> list[str]:
    for name, *words in LINUX_TERMINALS:
        if terminal := shutil.which(name):
            return [terminal, *words, *THEN_A_SHELL, *command]
    raise NotAllowed(f"No terminal was found. Open one and run: {shlex.join(command)}")


def _macos_terminal(command: list[str]) -> list[str]:
    """Through a file, because scripting Terminal would make macOS ask for permission."""
    script = locations.private_dir() / "Tango.command"
    words = ["env", f"TANGO_DATA_DIR={locations.data_dir()}", *command]
    script.write_text(f"#!/bin/sh\nexec {shlex.join(words)}\n", "utf-8")
    script.chmod(locations.OWNER_ONLY)
    return ["/usr/bin/open", "-a", "Terminal", str(script)]


def _users_environment() -> dict[str, str]:
    """Without what the standalone build points at its own folder."""
    bundle = getattr(sys, "_MEIPASS", None)
    return {name: value for name, value in os.environ.items() if not (bundle and value.startswith(bundle))}
