"""A shop in SQLite.

Every call opens its own connection, so it sees other processes' commits and holds no file between calls.
Only an HTTP server keeps them `WARM`.

Before 3.51.3, a checkpoint that overlaps another connection's write can lose commits ("the WAL-reset bug").
SQLite's automatic checkpoints take no write lock, so they are off, and `checkpoint` takes their place. The
one that the last connection makes as it closes has the whole file to itself.
"""

import os
import sqlite3
import time
import uuid
from collections.abc import Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from tango_core.domain.errors import NotAllowed
from tango_core.store import read_only as guards
from tango_core.store.database import WAIT_SECONDS, Database, driver
from tango_core.store.faults import explained, fault_code
from tango_core.store.warm import WARM

_STEPS_BETWEEN_CLOCK_CHECKS = 2_000
# A question reads each page once, so a larger cache only costs the time to allocate it.
_READ_CACHE_KIB = 256
# Holds the rows of a million orders, which an import goes through by customer.
_WRITE_CACHE_KIB = 256_000
# Where SQLite would checkpoint by itself: 1,000 pages.
_LONG_LOG_BYTES = 16_384_000


class SqliteDatabase(Database):
    """A shop's SQLite file or, without a path, a database that lasts as long as this object."""

    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        self.path = path
        self.read_only = read_only
        self.memory_uri = f"file:/{uuid.uuid4().hex}?vfs=memdb"
        self._keep_alive = None if path else self.connect_unguarded()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def __del__(self) -> None:
        if self._keep_alive:
            self._keep_alive.close()

    @property
    def writable(self) -> bool:
        places = (self.path, self.path.parent) if self.path else ()
        return not self.read_only and all(os.access(place, os.W_OK) for place in places)

    @contextmanager
    def _reading(self, deadline: float) -> Iterator[Connection]:
        with explained(), self._reader() as connection:
            driver(connection).set_progress_handler(
                lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CLOCK_CHECKS
            )
            driver(connection).execute("BEGIN")
            try:
                yield connection
            except (DBAPIError, sqlite3.Error) as error:
                # SQLite swallows a Ctrl-C that lands in the progress handler, and reports an interruption.
                if fault_code(error) == sqlite3.SQLITE_INTERRUPT and time.monotonic() <= deadline:
                    raise KeyboardInterrupt from error
                raise

    @contextmanager
    def _writing(self, wait_seconds: float) -> Iterator[Connection]:
        with explained(), self._engine.connect() as connection:
            driver(connection).executescript(
                f"PRAGMA busy_timeout = {int(wait_seconds * 1000)}; PRAGMA cache_size = -{_WRITE_CACHE_KIB};"
                f"PRAGMA journal_size_limit = {_LONG_LOG_BYTES};"
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; BEGIN IMMEDIATE"
            )
            with connection.begin():
                if self.path and not self.path.exists():
                    raise NotAllowed("Nothing was changed: the shop has just been renamed or removed.")
                yield connection
            self.checkpoint(driver(connection))

    def checkpoint(self, writer: sqlite3.Connection) -> None:
        """After a commit, moves a long log into the file. Readers go on, and other writers wait."""
        # The commit stands whatever happens here, and the next writer tries again.
        with suppress(OSError, sqlite3.Error):
            if self.path and Path(f"{self.path}-wal").stat().st_size > _LONG_LOG_BYTES:
                # A FULL checkpoint would take the lock itself, but goes on without it when it is busy.
                with closing(self.connect_unguarded()) as guard:
                    guard.executescript("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE")
                    writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    @contextmanager
    def _reader(self) -> Iterator[Connection]:
        if not (WARM.in_use and (file := self._file())):
            with self._engine.connect() as connection:
                yield connection
            return
        connection = WARM.take(file) or self._engine.connect()
        try:
            yield connection
            driver(connection).rollback()
        except BaseException:
            connection.close()
            raise
        WARM.keep(file, connection)

    def _file(self) -> Hashable:
        """Another file may have taken the shop's place."""
        with suppress(OSError):
            return self.path and (self, self.path.stat().st_ino)
        return None

    def connect_unguarded(self) -> sqlite3.Connection:
        """For whole-file work. It never creates a missing file."""
        if self.path is None:
            uri = self.memory_uri
        else:
            uri = (
                f"{guards.file_uri(self.path)}?mode=rw" if self.writable else guards.read_only_uri(self.path)
            )
        connection = sqlite3.connect(
            uri, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        return connection

    def _connect(self) -> sqlite3.Connection:
        connection = self.connect_unguarded()
        connection.execute(f"PRAGMA cache_size = -{_READ_CACHE_KIB}")
        if self.read_only:
            guards.allow_queries_only(connection)
            guards.deny_all_but_reading(connection)
        return connection
