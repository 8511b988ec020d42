"""Where Tango keeps things."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.store.data_folder import DATA_DIR_VARIABLES as DATA_DIR_VARIABLES
from tango_core.store.data_folder import OWNER_ONLY as OWNER_ONLY
from tango_core.store.data_folder import data_dir as data_dir
from tango_core.store.data_folder import default_data_dir as default_data_dir
from tango_core.store.data_folder import in_memory as in_memory
from tango_core.store.data_folder import private_dir as private_dir

CONFIG_DIR_VARIABLE = "STATEFUL_MCP_CONFIG_DIR"
SHOP_FILE = "shop.db"
SETTINGS_FILE = "settings.json"


def shops_dir() -> Path:
    return data_dir() / "shops"


def shop_file(name: str) -> Path:
    return shops_dir() / name / SHOP_FILE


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
def locked(name: str, wait: bool = True) -> Iterator[None]:
    """For a change to the data folder. Other processes that want `name` wait, and a kill frees it."""
    from filelock import FileLock

    if in_memory():
        raise NotAllowed("Nothing can be saved while PROJECT_TANGO_PERSIST is 0. Unset it and try again.")
    with folder_faults(), FileLock(private_dir("locks") / f"{name.casefold()}.lock", -1 if wait else 0):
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
