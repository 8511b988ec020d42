"""A new shop is filled out of sight, so it appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress
from tango_core.shops import locations, servers
from tango_core.shops.databases import database_at, provide_tables
from tango_core.store import schema
from tango_core.store.database import Database
from tango_core.store.files import new_database, use_write_ahead_log
from tango_core.store.sqlite import SqliteDatabase


def holding(name: str) -> AbstractContextManager[None]:
    """Keeps other processes from making, renaming or removing a shop of that name."""
    return locations.locked(f"shop-{name}")


def new_shop(name: str, address: DatabaseAddress | None = None) -> AbstractContextManager[Database]:
    """An empty real shop, or what `address` holds, to become `name`. The caller is `holding` the name."""
    return _on_server(name, address) if address else _in_file(name)


@contextmanager
def scratch_database(name: str) -> Iterator[SqliteDatabase]:
    with _scratch_folder(name) as folder:
        yield new_database(locations.shop_file(folder.name))


@contextmanager
def _in_file(name: str) -> Iterator[Database]:
    with scratch_database(name) as database:
        with database.writing() as connection:
            schema.create(connection, "real")
        yield database
        assert database.path
        use_write_ahead_log(database)
        database.path.parent.rename(locations.shop_file(name).parent)


@contextmanager
def _on_server(name: str, address: DatabaseAddress) -> Iterator[Database]:
    provide_tables(database := database_at(address))
    with _scratch_folder(name) as folder:
        yield database
        servers.save_address(folder, address)
        folder.rename(locations.shop_file(name).parent)


@contextmanager
def _scratch_folder(name: str) -> Iterator[Path]:
    folder = locations.shops_dir() / f".{name}.new"
    # What a killed process left.
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield locations.private_dir("shops", folder.name)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
