"""Opens a shop by name, first bringing its tables and, for demo data, its dates up to date."""

import threading
from datetime import date
from functools import cache, lru_cache, partial
from pathlib import Path

from sqlalchemy import Connection

from tango_core.changes.demo import DEMO_SIZE, fill_demo, is_behind
from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import NotAllowed, ShopDamaged
from tango_core.shop import Shop
from tango_core.shops import locations, registry, servers
from tango_core.shops.backups import save_backup
from tango_core.shops.databases import database_of, holds_a_shop, provide_tables
from tango_core.shops.leftovers import clear_leftovers
from tango_core.shops.mappings import take_back_mappings
from tango_core.shops.new_shop import holding, new_shop
from tango_core.shops.settings import DEMO, read_settings
from tango_core.shops.workspace_copies import workspace_if_sound
from tango_core.shops.workspaces import access_to
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, Database
from tango_core.store.files import copy_to_memory
from tango_core.store.journal import changing
from tango_core.store.old_orders import finish_upgrade
from tango_core.store.sqlite import SqliteDatabase

# Parallel first calls must all get the same database in memory.
_IN_MEMORY = threading.Lock()
# Looking once a day spares every other call a connection, which costs as much as a small question.
_found_current: dict[Database, date] = {}


def open_shop(
    name: str | None = None,
    *,
    read_only: bool = False,
    actor: str = "python",
    paged: bool = False,
    user: str | None = None,
    config_dir: Path | None = None,
) -> Shop:
    """The shop called `name`, or the active one. `actor` is who the journal says made a change.

    With `paged`, long lists are cut to fit an MCP reply and give a cursor for the rest. `user` and
    `config_dir` are the workspace's: whose state it shows, and where that user's own definitions are.
    """
    settings = read_settings()
    name = registry.active_shop_name(settings) if name is None else registry.resolve(name)
    access = partial(access_to, name, user, read_only, config_dir)
    database = open_database(name, read_only)
    return Shop(name, database, actor, settings.show_emails, paged, access=access, unmap=take_back_mappings)


def open_database(name: str, read_only: bool = False) -> Database:
    database = _demo(read_only) if name == DEMO else database_of(name, read_only)
    if _found_current.get(database) == date.today():
        return database
    if database.address:
        _find_on_server(name, database, database.address)
    if not read_only:
        clear_leftovers()
    with database.reading() as connection:
        state = schema.stored_state(connection)
    if state.is_current and not is_behind(state.demo):
        _found_current[database] = date.today()
        return database
    if not database.writable:
        if isinstance(database, SqliteDatabase):
            with _IN_MEMORY:
                return _current_copy(database, state.revision, date.today())
        if state.version < schema.VERSION:
            raise NotAllowed(
                "The shop is from an older Tango, and a read-only one cannot upgrade it. Run `tango status`."
            )
        return database
    with database.writing(LONG_WAIT_SECONDS) as connection:
        if schema.stored_version(connection) < schema.VERSION:
            save_backup(name, database, "before-upgrade")
        _bring_up_to_date(connection)
    return database


def _find_on_server(name: str, database: Database, address: DatabaseAddress) -> None:
    """Only a database that has never held a shop becomes an empty one."""
    if not holds_a_shop(database):
        workspace = workspace_if_sound(name, database)
        if not (servers.has_had_shop(name, address) or (workspace and workspace.users)):
            provide_tables(database)
        # Another process may just have made it.
        elif not holds_a_shop(database):
            raise ShopDamaged(
                f"The tables of '{name}' have vanished from its database. Check the address, or bring back a "
                f"backup with `tango restore --shop '{name}'`. `tango shop add '{name}'` starts it empty."
            )
    if database.writable:
        servers.remember_shop_at(address)
        servers.move_password_to_keyring(name)


def _demo(read_only: bool) -> Database:
    path = locations.shop_file(DEMO)
    if not locations.in_memory():
        try:
            if not read_only and not path.parent.exists():
                _save_demo()
        except NotAllowed:
            # The folder is read-only: questions can still be answered, and writes must be refused.
            read_only = True
        if path.parent.exists():
            return database_of(DEMO, read_only)
    with _IN_MEMORY:
        return _demo_in_memory(read_only)


def _save_demo() -> None:
    with holding(DEMO):
        if not locations.shop_file(DEMO).parent.exists():
            with new_shop(DEMO) as database:
                _invent(database)


@cache
def _demo_in_memory(read_only: bool) -> Database:
    database = SqliteDatabase(None)
    with database.writing() as connection:
        schema.create(connection, "real")
    _invent(database)
    database.read_only = read_only
    return database


def _invent(database: Database) -> None:
    with database.writing() as connection:
        schema.make_sandbox(connection)
        fill_demo(connection, DEMO_SIZE)


@lru_cache(maxsize=1)
def _current_copy(database: SqliteDatabase, _revision: int, _today: date) -> Database:
    """For a shop that may not be written. The last two arguments say when to copy it again."""
    copy = copy_to_memory(database)
    with copy.writing() as connection:
        _bring_up_to_date(connection)
    copy.read_only = True
    return copy


def _bring_up_to_date(connection: Connection) -> None:
    """Looks again, because another process may have done it while this one waited."""
    state = schema.stored_state(connection)
    if state.version < schema.VERSION:
        schema.upgrade(connection)
        with changing(connection, "migration", "tango") as change:
            change.summary = f"Upgraded from format {state.version} to {schema.VERSION}"
            finish_upgrade(change)
    elif not state.is_current:
        with changing(connection, "migration", "tango") as change:
            change.summary = "Worked out the figures again for another version of Tango"
    if state.demo and is_behind(state.demo):
        fill_demo(connection, state.demo["size"])
