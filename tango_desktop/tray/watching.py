"""Keeps the tray idle: nothing is read again until a file behind it changes."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Watched(Generic[Value]):
    def __init__(self, read: Callable[[], Value], stamp: Callable[[], Hashable]) -> None:
        self._read, self._stamp = read, stamp
        self._latest: tuple[Hashable, Value] | None = None

    def current(self) -> Value:
        # Stamped before reading, so a change made during the read is caught next time.
        stamp = self._stamp()
        if self._latest is None or self._latest[0] != stamp:
            self._latest = stamp, self._read()
        return self._latest[1]


def file_stamp(path: Path) -> Hashable:
    """An empty file counts as none: merely reading a database leaves an empty log beside it."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if status.st_size else None
