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
    """The terminal outlives the tray. It stays open after the command, and `tango` can be typed in it."""
    environment = _users_environment()
    environment["PATH"] = os.pathsep.join([str(Path(command[0]).parent), *os.get_exec_path()])
    if sys.platform == "win32":
        _open_console(command, environment)
        return
    words = _macos_terminal(command) if sys.platform == "darwin" else _linux_terminal(command)
    subprocess.Popen(
        words, cwd=Path.home(), env=environment, stdin=subprocess.DEVNULL, start_new_session=True
    )


def _open_console(command: list[str], environment: dict[str, str]) -> None:
    if sys.platform == "win32":
        from ctypes import windll

        # Otherwise every program started in that window would look for its libraries among Tango's.
        windll.kernel32.SetDllDirectoryW(None)
        try:
            # cmd expands a variable once, so a % or & in the quoted path stays text.
            subprocess.Popen(
                'cmd.exe /d /s /k "%TANGO_COMMAND%"',
                executable=os.environ["COMSPEC"],
                cwd=Path.home(),
                env=environment | {"TANGO_COMMAND": " ".join(f'"{word}"' for word in command)},
                creationflags=subprocess.CREATE_NEW_CONSOLE,
            )
        finally:
            windll.kernel32.SetDllDirectoryW(getattr(sys, "_MEIPASS", None))


def _linux_terminal(command: list[str]) -> list[str]:
    for name, *words in LINUX_TERMINALS:
        if terminal := shutil.which(name):
            return [terminal, *words, *THEN_A_SHELL, *command]
    raise NotAllowed(f"No terminal was found. Open one and run: {shlex.join(command)}")


def _macos_terminal(command: list[str]) -> list[str]:
    """Through a file, because scripting Terminal would make macOS ask for permission."""
    script = locations.private_dir() / "Tango.command"
    folder = shlex.quote(str(Path(command[0]).parent))
    words = ["env", f"TANGO_DATA_DIR={locations.data_dir()}", *THEN_A_SHELL, *command]
    script.write_text(f'#!/bin/sh\nPATH={folder}:"$PATH"\nexec {shlex.join(words)}\n', "utf-8")
    script.chmod(locations.OWNER_ONLY)
    return ["/usr/bin/open", "-a", "Terminal", str(script)]


def _users_environment() -> dict[str, str]:
    """Without what the standalone build points at its own folder."""
    bundle = getattr(sys, "_MEIPASS", None)
    return {name: value for name, value in os.environ.items() if not (bundle and value.startswith(bundle))}
