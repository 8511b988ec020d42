"""Where Tango keeps things."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from platformdirs import user_data_path

from tango_core.domain.errors import BadRequest, NotAllowed

DATA_DIR_VARIABLES = ("TANGO_DATA_DIR", "PROJECT_TANGO_DATA_DIR")
CONFIG_DIR_VARIABLE = "STATEFUL_MCP_CONFIG_DIR"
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


def shops_dir() -> Path:
    return data_dir() / "shops"


def shop_file(name: str) -> Path:
    return shops_dir() / name / "shop.db"


def backups_dir(name: str) -> Path:
    return data_dir() / "backups" / name


def workspace_dir(name: str) -> Path:
    return data_dir() / "workspaces" / name


def config_dir(given: str | None = None) -> Path:
    """Of the user's own tables, schemas and forms. Only the usual one may be missing."""
    if not (given := given or os.environ.get(CONFIG_DIR_VARIABLE, "").strip()):
        return data_dir() / "config"
    if not os.path.isdir(folder := Path(given).expanduser().absolute()):  # noqa: PTH112 (never raises)
        raise BadRequest(f"The config folder does not exist. Check `--config-dir` or {CONFIG_DIR_VARIABLE}.")
    return folder


def in_memory() -> bool:
    """Whether to serve a throwaway demo and write nothing to disk."""
    return os.environ.get("PROJECT_TANGO_PERSIST") == "0"


@contextmanager
def folder_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NotAllowed(
            f"Nothing was changed: Tango cannot use its data folder ({error.strerror}). "
            "`tango doctor` checks the folder."
        ) from error


@contextmanager
def locked(name: str) -> Iterator[None]:
    """For a change to the data folder. Other processes that want `name` wait, and a kill frees it."""
    from filelock import FileLock

    if in_memory():
        raise NotAllowed("Nothing can be saved while PROJECT_TANGO_PERSIST is 0. Unset it and try again.")
    with folder_faults(), FileLock(private_dir("locks") / f"{name.casefold()}.lock"):
        yield


def write_whole(path: Path, content: bytes, prepare: Callable[[Path], None] | None = None) -> None:
    """Readers see the old file or the new one, also after a power cut.

    Only its owner can read it, unless `prepare` changes that before it takes the old one's place.
    """
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if prepare:
            prepare(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
