"""Brings a backup back, keeping what it replaces."""

from pathlib import Path

from tango_core.domain.errors import BadRequest, NotAllowed, ShopDamaged
from tango_core.shops import locations, registry, servers
from tango_core.shops.backups import backups_of, save_backup, set_aside
from tango_core.shops.creating import holding, new_shop, scratch_database
from tango_core.shops.databases import database_of
from tango_core.shops.models import Restored
from tango_core.shops.opening import open_database
from tango_core.shops.settings import DEMO
from tango_core.store import schema
from tango_core.store.database import Database
from tango_core.store.files import copy_over, problems_in
from tango_core.store.journal import changing, skip_revisions_to
from tango_core.store.sqlite import SqliteDatabase


def restore(backup: Path | None = None, name: str | None = None, actor: str = "python") -> Restored:
    """Without `backup`, the shop's latest. A running server answers from it on its next call."""
    name = _target(backup, name)
    backup = (backup or _latest(name)).absolute()
    saved = SqliteDatabase(backup, read_only=True)
    incoming = _checked(saved, backup)
    is_demo = incoming.demo is not None
    with holding(name):
        live = open_database(name) if servers.address_of(name) else database_of(name)
        state = _state_if_sound(live)
        if (name == DEMO and not is_demo) or (state and _is_less_real(incoming, state)):
            raise NotAllowed(
                f"Demos, sandboxes and real shops are kept apart, so '{name}' cannot take this backup. "
                "Restore it with `--shop NAME` as a shop of its own."
            )
        if state is None and live.on_server:
            raise NotAllowed(
                "Nothing was restored. Drop the damaged schema first, or restore with `--shop NAME`."
            )
        if state is None:
            replaced = set_aside(name, "damaged") if locations.shop_file(name).parent.exists() else None
            with scratch_database(f"{name}.restored") as prepared, new_shop(name) as database:
                _prepare(prepared, saved, backup, actor, 0)
                copy_over(prepared, database)
        else:
            with scratch_database(name) as database:
                _prepare(database, saved, backup, actor, state.revision)
                kept: list[Path] = []
                copy_over(database, live, lambda: kept.append(save_backup(name, live, "before-restore")))
                [replaced] = kept
    return Restored(shop=name, backup=backup, replaced=replaced)


def _is_less_real(backup: schema.State, live: schema.State) -> bool:
    """A shop that has never been changed, as in a new database, takes any backup."""
    brings_a_demo = backup.demo is not None and live.demo is None
    return live.revision > 0 and (brings_a_demo or (backup.kind, live.kind) == ("sandbox", "real"))


def _target(backup: Path | None, name: str | None) -> str:
    if name is None and backup and backup.absolute().parent == locations.backups_dir(backup.parent.name):
        name = backup.parent.name
    return registry.spelling(name or registry.chosen_name())


def _latest(name: str) -> Path:
    for path in backups_of(name):
        # From here on they are those of an earlier shop of this name.
        if path.stem.endswith("before-removal") and locations.shop_file(name).parent.exists():
            break
        # Or restoring twice would undo the first restore.
        if not path.stem.endswith("before-restore"):
            return path
    raise BadRequest(f"'{name}' has no backup of its own in the data folder. Name the backup's file.")


def _checked(saved: Database, path: Path) -> schema.State:
    if not path.is_file():
        raise BadRequest(f"There is no file {path}. `tango restore --list` shows the backups.")
    if state := _state_if_sound(saved):
        return state
    raise BadRequest(f"Nothing was restored: {path.name} is damaged or is not a backup that Tango made.")


def _state_if_sound(database: Database) -> schema.State | None:
    try:
        with database.reading() as connection:
            state = schema.stored_state(connection)
        return None if problems_in(database) else state
    except ShopDamaged:
        return None


def _prepare(database: Database, saved: Database, path: Path, actor: str, revision: int) -> None:
    copy_over(saved, database)
    with database.writing() as connection:
        upgraded = schema.stored_version(connection) < schema.VERSION
        if upgraded:
            schema.upgrade(connection)
        skip_revisions_to(connection, revision)
        with changing(connection, "migration" if upgraded else "restore", actor) as change:
            change.summary = f"Restored {path.name}"
