"""Lists, copies, renames and removes shops, and invents large ones."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from tango_core.changes.demo import DEMO_SIZE, fill_demo
from tango_core.domain.addresses import DatabaseAddress, database_address, is_address
from tango_core.domain.errors import BadRequest, NotAllowed, ShopDamaged, TangoError
from tango_core.domain.text import caseless
from tango_core.shops import locations, registry, servers
from tango_core.shops.backups import save_backup, set_aside, set_workspace_aside
from tango_core.shops.creating import holding, new_shop
from tango_core.shops.databases import database_at
from tango_core.shops.models import ListedShop, ShopList
from tango_core.shops.opening import open_database, open_shop
from tango_core.shops.settings import DEMO, change_settings, read_settings
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, Database
from tango_core.store.faults import DAMAGED
from tango_core.store.files import copy_over
from tango_core.store.journal import changing
from tango_core.store.loader import Progress
from tango_core.store.sqlite import SqliteDatabase


def list_shops() -> ShopList:
    active = registry.chosen_name()
    return ShopList(active=active, shops=[_listed(name, name == active) for name in registry.shop_names()])


def _listed(name: str, active: bool) -> ListedShop:
    try:
        status = (shop := open_shop(name)).status()
    except TangoError as error:
        return ListedShop(name=name, active=active, problem=str(error))
    facts = status.model_dump(include={"kind", "currency", "as_of", "orders", "products"})
    return ListedShop(name=name, active=active, on_server=shop.on_server, links=status.links, **facts)


def add_shop(name: str | None, url: str) -> str:
    """One on PostgreSQL. An empty database becomes an empty shop."""
    address = database_address(url)
    name = registry.unused_name(name or address.name)
    with holding(name), new_shop(registry.unused_name(name), address):
        return name


def copy_shop(source: str | None, name: str | None, sandbox: bool = False, actor: str = "python") -> str:
    """Either may be a database's address. The target is a new shop, or one on PostgreSQL that is empty."""
    if source and is_address(source):
        source, original = (address := database_address(source)).name, database_at(address, read_only=True)
        with original.reading() as connection:
            if not schema.has_tables(connection) or schema.stored_version(connection) < schema.VERSION:
                raise BadRequest(
                    "That database holds no shop of this Tango's. `tango shop add` upgrades an older one."
                )
    else:
        original = open_database(source := registry.resolve(source))
    place = database_address(name) if name and is_address(name) else None
    name = _name_at(place) if place else name or f"{source}-{'sandbox' if sandbox else 'copy'}"
    with _to_fill(name, place) as (name, database):
        copy_over(original, database, lambda: _refuse_unless_empty(database))
        with database.writing() as connection, changing(connection, "copy", actor) as change:
            if sandbox:
                schema.make_sandbox(connection)
            change.summary = f"Copied from {source}"
    return name


def _name_at(address: DatabaseAddress) -> str:
    known = (name for name in registry.shop_names() if servers.address_of(name) == address)
    return next(known, f"{address.name}-postgresql" if registry.find(address.name) else address.name)


@contextmanager
def _to_fill(name: str, address: DatabaseAddress | None = None) -> Iterator[tuple[str, Database]]:
    if (known := registry.find(name)) and (place := servers.address_of(known)) and address in (None, place):
        yield known, open_database(known)
        return
    name = registry.unused_name(name)
    with holding(name), new_shop(registry.unused_name(name), address) as database:
        yield name, database


def _refuse_unless_empty(database: Database) -> None:
    if database.on_server:
        with database.reading() as connection:
            if not schema.is_empty(connection):
                raise BadRequest(
                    "There is already a shop in that database. Use another, or add `?schema=NAME` to the URL."
                )


def rename_shop(old: str, new: str) -> str:
    old = registry.resolve(old)
    if old == DEMO:
        raise NotAllowed("The demo keeps its name. `tango shop copy demo NAME` makes a copy with another.")
    _refuse_the_environments(old)
    new = registry.usable_name(new) if caseless(old) == caseless(new) else registry.unused_name(new)
    with holding(new):
        if not servers.address_of(old):
            _wait_for_writers(locations.shop_file(old))
        locations.shop_file(old).parent.rename(locations.shop_file(new).parent)
        if read_settings().active_shop == old:
            change_settings(active_shop=new)
        if locations.workspace_dir(old).exists():
            if caseless(old) != caseless(new):
                set_workspace_aside(new)
            locations.workspace_dir(old).rename(locations.workspace_dir(new))
        for backup in list(locations.backups_dir(old).glob("*")):
            backup.rename(locations.private_dir("backups", new) / backup.name)
    return new


def remove_shop(name: str) -> Path | None:
    """Returns where a last backup was put. The demo comes back as new when it is next opened.

    Of a shop on PostgreSQL, only the address is forgotten.
    """
    name = registry.resolve(name)
    _refuse_the_environments(name)
    path = locations.shop_file(name)
    with holding(name):
        set_workspace_aside(name)
        if not path.parent.exists():
            return None
        if servers.address_of(name):
            shutil.rmtree(path.parent)
            _leave(name)
            return None
        with suppress(ShopDamaged):
            _wait_for_writers(path)
        # Out of sight first, so that no write can follow the backup.
        kept = set_aside(name, "removed")
        _leave(name)
        # Files that cannot be copied, being damaged or too large for the disk, are kept as they are.
        with suppress(TangoError):
            _wait_for_writers(kept / path.name)
            folder, kept = kept, save_backup(name, SqliteDatabase(kept / path.name), "before-removal")
            shutil.rmtree(folder)
    return kept


def _leave(name: str) -> None:
    if read_settings().active_shop == name:
        change_settings(active_shop=DEMO)


def _refuse_the_environments(name: str) -> None:
    if name == servers.shop_of_the_environment():
        raise NotAllowed(f"'{name}' is the shop that {servers.VARIABLE} names. Change or unset that instead.")


def invent_shop(size: dict[str, int], name: str | None = None, progress: Progress | None = None) -> str:
    """Makes a sandbox of demo data the active shop. `size` holds `DemoSource`'s arguments."""
    size = DEMO_SIZE | size
    fixed = servers.shop_of_the_environment()
    name = registry.spelling(name or fixed or "-".join([DEMO, *map(str, size.values())]))
    if name == DEMO:
        raise BadRequest("The shop 'demo' keeps its size. Choose another name with `--shop`.")
    with (
        holding(name),
        nullcontext(open_database(name)) if registry.find(name) else new_shop(name) as database,
        database.writing(LONG_WAIT_SECONDS) as connection,
    ):
        demo = schema.stored_state(connection).demo
        if schema.is_empty(connection):
            schema.make_sandbox(connection)
            fill_demo(connection, size, progress)
        elif demo is None or demo["size"] != size:
            raise BadRequest(f"There is already a shop called '{name}'. Choose another with `--shop`.")
    return name if fixed else registry.use_shop(name)


def _wait_for_writers(path: Path) -> None:
    if not path.exists():
        raise ShopDamaged(DAMAGED)
    with SqliteDatabase(path).writing(LONG_WAIT_SECONDS):
        pass
