"""What the rest of Tango needs of a database, whichever engine holds it."""

import gc
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, MetaData

from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import NotAllowed, ShopBusy
from tango_core.store.faults import READ_ONLY, TOO_SLOW

# Both stay under the minute after which MCP clients give up on a call.
WAIT_SECONDS = 45.0
DEADLINE_SECONDS = 30.0
# For commands, which can outwait another import.
LONG_WAIT_SECONDS = 600.0
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Database(ABC):
    # None in memory and on a server.
    path: Path | None = None
    address: DatabaseAddress | None = None
    read_only: bool

    @property
    def on_server(self) -> bool:
        return self.address is not None

    @property
    def writable(self) -> bool:
        return not self.read_only

    @contextmanager
    def reading(self, seconds: float | None = None) -> Iterator[Connection]:
        """One consistent view, whatever is committed meanwhile."""
        deadline = time.monotonic() + (seconds or DEADLINE_SECONDS)
        with self._reading(deadline) as connection:
            yield connection.execution_options(deadline=deadline)

    @contextmanager
    def writing(self, wait_seconds: float = WAIT_SECONDS) -> Iterator[Connection]:
        """Takes the shop's one write lock first, so what is read inside still holds at the commit."""
        if not self.writable:
            raise NotAllowed(READ_ONLY)
        with _few_collections(), self._writing(wait_seconds) as connection:
            yield connection

    def make_room(self, connection: Connection) -> None:  # noqa: B027
        """For a new shop's tables."""

    def refuse_if_hidden(self, connection: Connection) -> None:  # noqa: B027
        """For one that shows no tables, which may be because its user may not see them."""

    def stored_tables(self, connection: Connection) -> MetaData:
        (found := MetaData()).reflect(connection)
        return found

    @abstractmethod
    def _reading(self, deadline: float) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _writing(self, wait_seconds: float) -> AbstractContextManager[Connection]: ...


@contextmanager
def _few_collections() -> Iterator[None]:
    """Rows form no cycles, yet looking for cycles among them takes over a quarter of an import's time."""
    usual = gc.get_threshold()[0]
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        # Of two threads that write at once, the second found it raised already.
        if usual != _OBJECTS_BETWEEN_COLLECTIONS:
            gc.set_threshold(usual)


def check_deadline(connection: Connection) -> None:
    """For long work outside the database, which its own clock does not see."""
    if time.monotonic() > connection.get_execution_options().get("deadline", math.inf):
        raise ShopBusy(TOO_SLOW)


def driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def is_postgresql(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"
