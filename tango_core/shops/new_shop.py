"""A new shop is filled out of sight, so it appears whole or not at all."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress
from tango_core.shops import locations, servers
from tango_core.shops.databases import database_at, provide_tables
from tango_core.store import schema
from tango_core.store.database import Database
from tango_core.store.files import new_database, use_write_ahead_log
from tango_core.store.scratch import scratch_folder
from tango_core.store.sqlite import SqliteDatabase


def holding(name: str) -> AbstractContextManager[None]:
    """Keeps other processes from making, renaming or removing a shop of that name."""
    return locations.locked(f"shop-{name}")


def new_shop(name: str, address: DatabaseAddress | None = None) -> AbstractContextManager[Database]:
    """An empty real shop, or what `address` holds, to become `name`. The caller is `holding` the name."""
    return _on_server(name, address) if address else _in_file(name)


@contextmanager
def scratch_database() -> Iterator[SqliteDatabase]:
    with _unfinished_folder() as folder:
        yield new_database(folder / locations.SHOP_FILE)


@contextmanager
def _in_file(name: str) -> Iterator[Database]:
    with scratch_database() as database:
        with database.writing() as connection:
            schema.create(connection, "real")
        yield database
        assert database.path
        use_write_ahead_log(database)
        database.path.parent.rename(locations.shop_file(name).parent)


@contextmanager
def _on_server(name: str, address: DatabaseAddress) -> Iterator[Database]:
    provide_tables(database := database_at(address))
    with _unfinished_folder() as folder:
        # First, since a locked keyring should not be met after a long copy.
        saved = servers.save_address(folder, address)
        try:
            yield database
        except BaseException:
            servers.forget_password(saved)
            raise
        folder.rename(locations.shop_file(name).parent)


@contextmanager
def _unfinished_folder() -> Iterator[Path]:
    with scratch_folder(locations.private_dir("shops")) as scratch:
        (folder := scratch / "shop").mkdir(locations.OWNER_ONLY)
        yield folder
