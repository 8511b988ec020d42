"""Starting the tray at login, in the way each system expects."""

import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from tango_core import NotAllowed
from tango_desktop.tray.programs import tray_command

APP_ID = "app.tango.desktop"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
RUN_VALUE = "Tango"


def starts_at_login() -> bool:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, RUN_VALUE)[0])
        return False
    with suppress(OSError):
        # Desktops' own settings switch an entry off without deleting it.
        return not re.search(rb"(?m)^(Hidden=true|X-GNOME-Autostart-enabled=false)", _file().read_bytes())
    return False


def set_start_at_login(wanted: bool) -> None:
    try:
        _register(tray_command() if wanted else None)
    except OSError as error:
        place = error.filename or "the registry"
        raise NotAllowed(f"Tango may not change {place} ({error.strerror}). Check its permissions.") from None


def _register(command: list[str] | None) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key, suppress(FileNotFoundError):
            if command:
                winreg.SetValueEx(key, RUN_VALUE, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
            else:
                winreg.DeleteValue(key, RUN_VALUE)
    elif command:
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(_launch_agent(command) if sys.platform == "darwin" else _desktop_entry(command))
    else:
        _file().unlink(missing_ok=True)


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{APP_ID}.plist"
    return user_config_path() / "autostart" / "tango.desktop"


def _launch_agent(command: list[str]) -> bytes:
    # No KeepAlive: it would bring the tray back after Quit.
    return plistlib.dumps({"Label": APP_ID, "ProgramArguments": command, "RunAtLoad": True})


def _desktop_entry(command: list[str]) -> bytes:
    # Escaped twice: once for the command line and once for the file.
    words = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    line = words.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=Tango\nExec={line}\n".encode()
