"""Hidden folders for unfinished work, which may hold every order and so must not outlive a kill.

Each has a record in the data folder, which says where it is, and a lock, which its process holds until it
ends in any way.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tango_core.store.data_folder import OWNER_ONLY, data_dir, in_memory, private_dir

PREFIX = ".tango-scratch-"
_RECORDS = "scratch"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """In `parent`, so that what is finished can be renamed into place."""
    folder = parent.absolute() / f"{PREFIX}{secrets.token_hex(8)}"
    with ExitStack() as stack:
        # A data folder that cannot be written must not prevent a backup to somewhere else.
        with suppress(OSError):
            if not in_memory():
                clear_abandoned()
                stack.enter_context(_recorded(folder))
        folder.mkdir(OWNER_ONLY)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def clear_abandoned() -> list[Path]:
    """Deletes those whose process has ended. Returns the ones that would not go."""
    kept = []
    for record in (data_dir() / _RECORDS).glob(f"{PREFIX}*.place"):
        with suppress(OSError):
            folder = data_dir() / os.fsdecode(record.read_bytes()) / record.stem
            # Its disk may be unplugged, and come back.
            if folder.parent.exists():
                with _held(record):
                    if not _clear(folder, record):
                        kept.append(folder)
    return kept


@contextmanager
def _recorded(folder: Path) -> Iterator[None]:
    record, place = private_dir(_RECORDS) / f"{folder.name}.place", folder.parent
    with _held(record):
        try:
            # The data folder may be moved, with what is in it.
            is_inside = place.is_relative_to(data_dir())
            record.write_bytes(os.fsencode(place.relative_to(data_dir()) if is_inside else place))
            yield
        finally:
            _clear(folder, record)


@contextmanager
def _held(record: Path) -> Iterator[None]:
    """Raises `TimeoutError` while another holds it."""
    from filelock import FileLock

    lock = FileLock(path := record.with_suffix(".lock"))
    lock.acquire(timeout=0)
    try:
        yield
    finally:
        lock.release()
        if not record.exists():
            with suppress(OSError):
                path.unlink()


def _clear(folder: Path, record: Path) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    if is_gone := not os.path.lexists(folder):
        record.unlink(missing_ok=True)
    return is_gone
