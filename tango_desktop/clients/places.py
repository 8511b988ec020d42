"""Where each client keeps its config on macOS, Windows and Linux.

Each function gives the files of the installations it finds, or the usual file if it finds none.
"""

import os
from glob import glob
from pathlib import Path
from sys import platform


def claude_desktop() -> list[Path]:
    # The Store package has a private AppData. Some builds read the ordinary one, so both get the entry.
    ordinary = _app_settings() / "Claude"
    folders = _store_folders() + ([ordinary] if os.path.lexists(ordinary) else [])
    return [folder / "claude_desktop_config.json" for folder in folders or [ordinary]]


def claude_desktop_logs() -> str:
    if platform == "darwin":
        folders = [Path.home() / "Library" / "Logs" / "Claude"]
    else:
        folders = [file.parent / "logs" for file in claude_desktop()]
    return " or ".join(str(folder / "mcp-server-tango.log") for folder in folders)


def cursor() -> list[Path]:
    return [Path.home() / ".cursor" / "mcp.json"]


def vscode() -> list[Path]:
    users = _installed([_app_settings() / edition / "User" for edition in ("Code", "Code - Insiders")])
    profiles = [file for user in users for file in _matching(user, "profiles/*/mcp.json")]
    return [user / "mcp.json" for user in users] + profiles


def claude_code() -> list[Path]:
    return [_folder("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"]


def codex() -> list[Path]:
    return [_folder("CODEX_HOME", Path.home() / ".codex") / "config.toml"]


def windsurf() -> list[Path]:
    # Windsurf became Devin Desktop in June 2026, with a new folder.
    devin = (_roaming() if platform == "win32" else Path.home() / ".config") / "devin"
    return [folder / "mcp_config.json" for folder in _installed([Path.home() / ".codeium/windsurf", devin])]


def zed() -> list[Path]:
    if platform == "win32":
        return [_roaming() / "Zed" / "settings.json"]
    return [(Path.home() / ".config" if platform == "darwin" else _app_settings()) / "zed" / "settings.json"]


def gemini() -> list[Path]:
    return [_folder("GEMINI_CLI_HOME", Path.home()) / ".gemini" / "settings.json"]


def shows_an_installation(config: Path) -> bool:
    """Whether the client has been here, even if it has not written this file yet."""
    if config.parent == Path.home():
        return os.path.lexists(config) or os.path.lexists(config.with_suffix(""))
    return os.path.lexists(config.parent) or config.parent in _store_folders()


def _installed(folders: list[Path]) -> list[Path]:
    return [folder for folder in folders if os.path.lexists(folder)] or folders[:1]


def _store_folders() -> list[Path]:
    if platform != "win32":
        return []
    packages = _folder("LOCALAPPDATA", Path.home() / "AppData" / "Local") / "Packages"
    return [package / "LocalCache" / "Roaming" / "Claude" for package in _matching(packages, "Claude_*")]


def _matching(folder: Path, pattern: str) -> list[Path]:
    """Path.glob raises in a folder that may not be read, which would stop every other client."""
    return [folder / name for name in sorted(glob(pattern, root_dir=folder))]  # noqa: PTH207


def _app_settings() -> Path:
    if platform == "win32":
        return _roaming()
    if platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return _folder("XDG_CONFIG_HOME", Path.home() / ".config")


def _roaming() -> Path:
    return _folder("APPDATA", Path.home() / "AppData" / "Roaming")


def _folder(variable: str, usual: Path) -> Path:
    return Path(os.environ.get(variable) or usual).expanduser().absolute()
