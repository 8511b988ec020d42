"""Keeps SQLite's connections between a busy server's calls. Opening one takes longer than a look-up."""

import threading
from collections import defaultdict
from collections.abc import Hashable

from sqlalchemy import Connection

# Windows cannot rename or remove a shop while its file is open.
_SECONDS = 1.0


class WarmConnections:
    def __init__(self) -> None:
        self.in_use = False
        self._idle: defaultdict[Hashable, list[Connection]] = defaultdict(list)
        self._lock = threading.Lock()

    def take(self, file: Hashable) -> Connection | None:
        with self._lock:
            return self._idle[file].pop() if self._idle.get(file) else None

    def keep(self, file: Hashable, connection: Connection) -> None:
        with self._lock:
            if not self._idle:
                timer = threading.Timer(_SECONDS, self._close_all)
                timer.daemon = True
                timer.start()
            self._idle[file].append(connection)

    def _close_all(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, defaultdict(list)
        for connections in idle.values():
            for connection in connections:
                connection.close()


WARM = WarmConnections()
