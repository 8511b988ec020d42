"""Keeps the tray and the dashboard idle: nothing is read again until a file behind it changes."""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

from tango_core.shops import locations
from tango_desktop.clients import known_clients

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


def clients_stamp() -> Hashable:
    configs = [path for client in known_clients() for path in client.config_files()]
    connections = file_stamp(locations.data_dir() / "connections.json")
    return connections, *((file_stamp(path), os.path.lexists(path.parent)) for path in configs)


def activity_stamp() -> Hashable:
    return frozenset(map(file_stamp, locations.data_dir().glob("activity/*")))
