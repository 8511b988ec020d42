"""Lists, copies, renames and removes shops, and invents large ones."""

import shutil
from contextlib import suppress
from pathlib import Path

from tango_core.changes.demo import DEMO_SIZE, fill_demo
from tango_core.domain.errors import BadRequest, NotAllowed, ShopDamaged, TangoError
from tango_core.domain.text import caseless
from tango_core.shops import locations, registry
from tango_core.shops.backups import save_backup, set_aside
from tango_core.shops.creating import holding, new_shop
from tango_core.shops.models import ListedShop, ShopList
from tango_core.shops.opening import open_database, open_shop
from tango_core.shops.settings import DEMO, change_settings, read_settings
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, Database
from tango_core.store.faults import DAMAGED
from tango_core.store.files import copy_over
from tango_core.store.journal import changing
from tango_core.store.loader import Progress


def list_shops() -> ShopList:
    active = read_settings().active_shop
    return ShopList(active=active, shops=[_listed(name, name == active) for name in registry.shop_names()])


def _listed(name: str, active: bool) -> ListedShop:
    try:
        status = open_shop(name).status()
    except TangoError as error:
        return ListedShop(name=name, active=active, problem=str(error))
    facts = status.model_dump(include={"kind", "currency", "as_of", "orders", "products"})
    return ListedShop(name=name, active=active, links=status.links, **facts)


def copy_shop(source: str | None, name: str | None, sandbox: bool = False, actor: str = "python") -> str:
    source = registry.resolve(source)
    original = open_database(source)
    name = registry.unused_name(name or f"{source}-{'sandbox' if sandbox else 'copy'}")
    with holding(name), new_shop(registry.unused_name(name)) as database:
        copy_over(original, database)
        with database.writing() as connection, changing(connection, "copy", actor) as change:
            if sandbox:
                schema.make_sandbox(connection)
            change.summary = f"Copied from {source}"
    return name


def rename_shop(old: str, new: str) -> str:
    old = registry.resolve(old)
    if old == DEMO:
        raise NotAllowed("The demo keeps its name. `tango shop copy demo NAME` makes a copy with another.")
    new = registry.usable_name(new) if caseless(old) == caseless(new) else registry.unused_name(new)
    with holding(new):
        _wait_for_writers(locations.shop_file(old))
        locations.shop_file(old).parent.rename(locations.shop_file(new).parent)
        if read_settings().active_shop == old:
            change_settings(active_shop=new)
        for backup in list(locations.backups_dir(old).glob("*")):
            backup.rename(locations.private_dir("backups", new) / backup.name)
    return new


def remove_shop(name: str) -> Path | None:
    """Returns where a last backup was put. The demo comes back as new when it is next opened."""
    name = registry.resolve(name)
    path = locations.shop_file(name)
    with holding(name):
        if not path.parent.exists():
            return None
        with suppress(ShopDamaged):
            _wait_for_writers(path)
        # Out of sight first, so that no write can follow the backup.
        kept = set_aside(name, "removed")
        if read_settings().active_shop == name:
            change_settings(active_shop=DEMO)
        # Files that cannot be copied, being damaged or too large for the disk, are kept as they are.
        with suppress(TangoError):
            _wait_for_writers(kept / path.name)
            folder, kept = kept, save_backup(name, Database(kept / path.name), "before-removal")
            shutil.rmtree(folder)
    return kept


def invent_shop(size: dict[str, int], name: str | None = None, progress: Progress | None = None) -> str:
    """Makes a sandbox of demo data the active shop. `size` holds `DemoSource`'s arguments."""
    size = DEMO_SIZE | size
    name = registry.spelling(name or "-".join([DEMO, *map(str, size.values())]))
    if name == DEMO:
        raise BadRequest("The shop 'demo' keeps its size. Choose another name with `--shop`.")
    with holding(name):
        if existing := registry.find(name):
            with open_database(existing).reading() as connection:
                demo = schema.stored_state(connection).demo
            if demo is None or demo["size"] != size:
                raise BadRequest(
                    f"There is already a shop called '{existing}'. Choose another with `--shop`."
                )
        else:
            with new_shop(name) as database, database.writing() as connection:
                schema.create(connection, "sandbox")
                fill_demo(connection, size, progress)
    return registry.use_shop(name)


def _wait_for_writers(path: Path) -> None:
    if not path.exists():
        raise ShopDamaged(DAMAGED)
    with Database(path).writing(LONG_WAIT_SECONDS):
        pass
