"""Which folder is Tango's own. `shops.locations` says what is where in it."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_path

DATA_DIR_VARIABLES = ("TANGO_DATA_DIR", "PROJECT_TANGO_DATA_DIR")
OWNER_ONLY = 0o700


def data_dir() -> Path:
    for variable in DATA_DIR_VARIABLES:
        if folder := os.environ.get(variable, "").strip():
            return Path(folder).expanduser().absolute()
    return default_data_dir()


def default_data_dir() -> Path:
    # Claude Desktop hides its servers' AppData writes from other programs.
    return Path.home() / ".tango" if sys.platform == "win32" else user_data_path("tango", appauthor=False)


def private_dir(*parts: str) -> Path:
    """The data folder or a folder in it, created for its owner alone."""
    folder = data_dir()
    folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(OWNER_ONLY, exist_ok=True)
    return folder


def in_memory() -> bool:
    """Whether to serve a throwaway demo and write nothing to disk."""
    return os.environ.get("PROJECT_TANGO_PERSIST") == "0"
