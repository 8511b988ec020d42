"""A shop's database, on either engine."""

from functools import cache
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import NotAllowed
from tango_core.shops import locations, servers
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, Database
from tango_core.store.faults import damaged
from tango_core.store.sqlite import SqliteDatabase
from tango_core.store.warm import WARM


def database_of(name: str, read_only: bool = False) -> Database:
    return database_at(servers.address_of(name) or locations.shop_file(name), read_only)


@cache
def database_at(place: Path | DatabaseAddress, read_only: bool = False) -> Database:
    """Kept, because it remembers the statements it has compiled. It holds no file open."""
    if isinstance(place, Path):
        return SqliteDatabase(place, read_only)
    try:
        from tango_core.store.postgresql import PostgresDatabase
    except ImportError:
        raise NotAllowed(
            "PostgreSQL needs the `postgres` extra, which docs/installing.md shows how to add."
        ) from None
    return PostgresDatabase(place, read_only, servers.with_saved_password if place.in_keyring else str)


def keep_connections_warm() -> None:
    """For a process that answers many calls a second."""
    WARM.in_use = True


def wait_for_writers(path: Path) -> None:
    if not path.exists():
        raise damaged()
    with SqliteDatabase(path).writing(LONG_WAIT_SECONDS):
        pass


def holds_a_shop(database: Database) -> bool:
    with database.reading() as connection:
        if schema.has_tables(connection):
            return True
        database.refuse_if_hidden(connection)
    return False


def provide_tables(database: Database) -> None:
    """On a server, an empty database becomes an empty shop. Of two that start at once, one makes it."""
    if holds_a_shop(database):
        return
    if not database.writable:
        raise NotAllowed(
            "The database holds no shop yet, and a read-only Tango makes none. Run `tango status`."
        )
    with database.writing(LONG_WAIT_SECONDS) as connection:
        if not schema.has_tables(connection):
            database.make_room(connection)
            schema.create(connection, "real")
