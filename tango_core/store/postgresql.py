"""A shop in one schema of a PostgreSQL database.

Writers take turns under one advisory lock, as they do in SQLite. So they cannot deadlock, and every rule that
is checked inside a write holds on both engines.
"""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import psycopg
from psycopg.adapt import Buffer, Dumper
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import NumericBinaryLoader
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Connection, Engine, MetaData, create_engine

from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import NotAllowed
from tango_core.store.database import WAIT_SECONDS, Database, driver
from tango_core.store.postgresql_faults import explained

POOL_SIZE, POOL_OVERFLOW = 4, 8
# An address may say otherwise. With these, a cut cable is noticed within half a minute.
_USUAL = {
    "application_name": "tango",
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
# For the transaction alone, which also suits a pooler. Compiling a query takes longer than any of Tango's.
_SETTINGS = 'SET LOCAL search_path = "{}"; SET LOCAL jit = off; SET LOCAL statement_timeout = {:.0f}'
# The server must notice a writer that has vanished, or its lock would stay for hours.
_KEEP_ALIVE = "SET LOCAL tcp_keepalives_idle = 15; SET LOCAL tcp_keepalives_interval = 5"


class PostgresDatabase(Database):
    def __init__(
        self, address: DatabaseAddress, read_only: bool = False, with_password: Callable[[str], str] = str
    ) -> None:
        """`with_password` completes the address's URL for each new connection."""
        self.address, self.read_only = address, read_only
        self._schema = address.schema
        self._engine = _pool(address.url, read_only, with_password)

    def refuse_if_hidden(self, connection: Connection) -> None:
        hidden = "SELECT 1 FROM pg_namespace WHERE nspname = %s AND NOT has_schema_privilege(oid, 'USAGE')"
        if driver(connection).execute(hidden, [self._schema]).fetchone():
            raise NotAllowed(f"The database's user may not use the schema {self._schema}. Grant it USAGE.")

    def stored_tables(self, connection: Connection) -> MetaData:
        """SQLAlchemy reads some of the catalog's types only as text."""
        driver(connection).cursor_factory = psycopg.Cursor
        try:
            return super().stored_tables(connection)
        finally:
            driver(connection).cursor_factory = _BinaryCursor

    def make_room(self, connection: Connection) -> None:
        """Asking first lets a user who may not create schemas work in one that was made for them."""
        if driver(connection).execute("SELECT current_schema() IS NULL").fetchone()[0]:
            driver(connection).execute(f'CREATE SCHEMA "{self._schema}"')

    @contextmanager
    def _reading(self, deadline: float) -> Iterator[Connection]:
        settings = _SETTINGS.format(self._schema, max((deadline - time.monotonic()) * 1000, 1))
        with explained(writing=False), self._engine.connect() as connection, connection.begin():
            _run(connection, f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; {settings}")
            yield connection

    @contextmanager
    def _writing(self, wait_seconds: float) -> Iterator[Connection]:
        # At a stricter level, the view would date from before the wait for the lock.
        steps = [
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
            _SETTINGS.format(self._schema, 0),
            _KEEP_ALIVE,
            f"SET LOCAL lock_timeout = {wait_seconds * 1000:.0f}",
            f"SELECT pg_advisory_xact_lock({zlib.crc32(f'tango {self._schema}'.encode())})",
        ]
        with explained(writing=True), self._engine.begin() as connection:
            _run(connection, "; ".join(steps))
            yield connection


def _run(connection: Connection, statements: str) -> None:
    """In one round trip, which only a cursor of text can do."""
    psycopg.Cursor(driver(connection)).execute(statements.encode())


@cache
def _pool(url: str, read_only: bool, with_password: Callable[[str], str]) -> Engine:
    def connect() -> psycopg.Connection[Any]:
        # A plan that was prepared on an empty table would be kept while an import fills it.
        options: dict[str, Any] = _USUAL | conninfo_to_dict(with_password(url)) | {"client_encoding": "utf8"}
        connection = psycopg.connect(**options, prepare_threshold=None, cursor_factory=_BinaryCursor)
        connection.read_only = read_only or None
        connection.adapters.register_loader("numeric", _WholeNumbers)
        connection.adapters.register_dumper(bool, _Flags)
        connection.adapters.register_dumper(str, _TextWithoutNul)
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=connect,
        pool_size=POOL_SIZE,
        max_overflow=POOL_OVERFLOW,
        pool_timeout=WAIT_SECONDS,
        pool_pre_ping=True,
        hide_parameters=True,
        use_native_hstore=False,
    )


class _BinaryCursor(psycopg.Cursor[Any]):
    """As text, the ledger's columns would come as hex, at twice the size."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.format = psycopg.pq.Format.BINARY


class _WholeNumbers(NumericBinaryLoader):
    """A sum of integers comes as a decimal."""

    def load(self, data: Buffer) -> Any:
        return int(super().load(data))


class _Flags(Dumper):
    """Without a type, since the tables keep them as integers."""

    def dump(self, obj: Any) -> Buffer | None:
        return b"1" if obj else b"0"


class _TextWithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold it."""

    def dump(self, obj: str) -> Buffer | None:
        return obj.replace("\0", "\ufffd").encode()
