"""One tray per data folder, and a way for installers to ask it to quit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tango_core import NotAllowed
from tango_core.shops import locations

QUIT_SECONDS = 20


@contextmanager
def only_instance() -> Iterator[None]:
    """The system drops the lock with the process, so a crash leaves nothing to clean up."""
    try:
        locations.private_dir()
        held = FileLock(_lock_file()).acquire(timeout=0)
    except Timeout:
        raise NotAllowed("Tango is already running. Look for its icon near the clock.") from None
    except OSError as error:
        raise NotAllowed(
            f"Tango cannot write to its data folder {locations.data_dir()} ({error.strerror}). "
            "Make it writable, or set TANGO_DATA_DIR to a folder that is."
        ) from None
    with held:
        _request_file().unlink(missing_ok=True)
        yield


def quit_requested() -> bool:
    return _request_file().exists()


def ask_to_quit() -> bool:
    """Returns once the tray has gone, with whether there was one."""
    if not locations.data_dir().is_dir() or _is_free(within=0):
        return False
    _request_file().touch()
    if not _is_free(within=QUIT_SECONDS):
        raise NotAllowed("The tray is still busy, perhaps with an import. Try again when it has finished.")
    _request_file().unlink(missing_ok=True)
    return True


def _is_free(within: float) -> bool:
    try:
        with FileLock(_lock_file(), timeout=within):
            return True
    except Timeout:
        return False


def _lock_file() -> Path:
    return locations.data_dir() / "tray.lock"


def _request_file() -> Path:
    return locations.data_dir() / "tray.quit"
