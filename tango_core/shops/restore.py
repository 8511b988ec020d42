"""Brings a backup back, keeping what it replaces."""

from contextlib import ExitStack
from pathlib import Path

from tango_core.domain.errors import BadRequest, NotAllowed, ShopDamaged
from tango_core.shops import key_owners, locations, registry
from tango_core.shops.access import open_database
from tango_core.shops.backups import (
    backups_of,
    save_backup,
    save_workspace_aside,
    saved_workspace,
    set_aside,
    set_workspace_aside,
)
from tango_core.shops.databases import database_of, holds_a_shop
from tango_core.shops.link_secrets import links_in
from tango_core.shops.models import Restored
from tango_core.shops.new_shop import holding, new_shop, scratch_database
from tango_core.shops.settings import DEMO
from tango_core.shops.workspace_copies import replacing_workspace, workspace_if_sound
from tango_core.store import schema
from tango_core.store.attachments import drop_attachments
from tango_core.store.database import Database
from tango_core.store.escalations import escalations_given, skip_escalations_to
from tango_core.store.files import copy_over, problems_in
from tango_core.store.journal import changing, skip_revisions_to
from tango_core.store.links import read_links
from tango_core.store.old_orders import finish_upgrade
from tango_core.store.sqlite import SqliteDatabase


def restore(backup: Path | None = None, name: str | None = None, actor: str = "python") -> Restored:
    """Without `backup`, the shop's latest. A running server answers from it on its next call."""
    name = _target(backup, name)
    backup = (backup or _latest(name)).absolute()
    saved = SqliteDatabase(backup, read_only=True)
    incoming = _checked(saved, backup)
    workspace = saved_workspace(saved, backup)
    with holding(name):
        live = database_of(name)
        has_vanished = live.on_server and not holds_a_shop(live)
        if live.on_server and not has_vanished:
            live = open_database(name)
        state = None if has_vanished else _state_if_sound(live)
        if (name == DEMO and incoming.demo is None) or (state and _is_less_real(incoming, state)):
            raise NotAllowed(
                f"Demos, sandboxes and real shops are kept apart, so '{name}' cannot take this backup. "
                "`tango restore FILE --shop NAME` restores it as a shop of its own."
            )
        if state is None and live.on_server and not has_vanished:
            raise NotAllowed(
                "Nothing was restored. Rename the damaged schema first, or use `tango restore --shop NAME`."
            )
        with scratch_database() as prepared:
            _prepare(prepared, saved, backup, actor, live if state else None)
            _distrust_new_links(name, prepared)
            aside = _keep_workspace(name, live, in_backup=state is not None) if workspace else None
            if state or has_vanished:
                with replacing_workspace(name, live, workspace):
                    replaced = _overwrite(name, prepared, live)
            else:
                replaced = set_aside(name, "damaged") if locations.shop_file(name).parent.exists() else None
                with ExitStack() as last, new_shop(name) as database:
                    last.enter_context(replacing_workspace(name, database, workspace))
                    copy_over(prepared, database)
    return Restored(shop=name, backup=backup, replaced=replaced, replaced_workspace=aside)


def _overwrite(name: str, prepared: Database, live: Database) -> Path | None:
    kept: list[Path] = []

    def once_locked() -> None:
        if holds_a_shop(live):
            kept.append(save_backup(name, live, "before-restore"))

    copy_over(prepared, live, once_locked)
    return kept[0] if kept else None


def _keep_workspace(name: str, live: Database, in_backup: bool) -> Path | None:
    """Sets aside one that is to be replaced, unless the backup of what is replaced will hold it."""
    workspace = workspace_if_sound(name, live)
    if workspace and (in_backup or not workspace.users):
        return None
    if workspace and live.on_server:
        return save_workspace_aside(name, workspace)
    return set_workspace_aside(name)


def _distrust_new_links(name: str, prepared: Database) -> None:
    """The backup may be another shop's, so the environment's credentials need not be its."""
    known = {(link.platform, link.url) for link in links_in(name) or ()}
    with prepared.reading() as connection:
        for link in read_links(connection):
            if (link.platform, link.url) not in known:
                key_owners.remember(link.platform, link.url)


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


def _prepare(database: Database, saved: Database, path: Path, actor: str, live: Database | None) -> None:
    """It goes on counting from where the `live` shop has got to."""
    revision = escalations = 0
    if live:
        with live.reading() as connection:
            revision, escalations = schema.stored_state(connection).revision, escalations_given(connection)
    copy_over(saved, database)
    with database.writing() as connection:
        drop_attachments(connection)
        upgraded = schema.stored_version(connection) < schema.VERSION
        if upgraded:
            schema.upgrade(connection)
        skip_revisions_to(connection, revision)
        with changing(connection, "migration" if upgraded else "restore", actor) as change:
            change.summary = f"Restored {path.name}"
            if upgraded:
                finish_upgrade(change)
            skip_escalations_to(change, escalations)
