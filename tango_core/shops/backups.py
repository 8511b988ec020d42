"""A backup is one SQLite file, in the shop's folder under `backups` unless the merchant names a place."""

import os
from datetime import datetime
from pathlib import Path
from typing import Literal

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.shops import locations, registry
from tango_core.shops.databases import database_of
from tango_core.store import schema
from tango_core.store.database import Database
from tango_core.store.files import save_copy

Occasion = Literal["before-upgrade", "before-sync", "before-restore", "before-removal"]


def back_up(name: str | None = None, to: Path | None = None) -> Path:
    """Safe while other processes use the shop. `to` is a new file, or a folder to put one in."""
    name = registry.resolve(name)
    database = database_of(name, read_only=True)
    with locations.folder_faults():
        to = to or locations.private_dir("backups", name)
    # An empty file copies without complaint, and would then pass for the latest backup.
    with database.reading() as connection:
        version = schema.stored_version(connection)
    if database.on_server and version < schema.VERSION:
        raise NotAllowed("The shop is from an older Tango. Back it up with that one, or with pg_dump.")
    path = (to / _file_name(name) if to.is_dir() else to).absolute()
    if os.path.lexists(path):
        raise BadRequest(f"{path} exists already. Choose a new file name, or a folder.")
    try:
        save_copy(database, path)
    except OSError as error:
        raise NotAllowed(f"Cannot write {path} ({error.strerror}). Choose another place.") from error
    return path


def save_backup(name: str, database: Database, occasion: Occasion) -> Path:
    with locations.folder_faults():
        path = locations.private_dir("backups", name) / _file_name(name, occasion)
        save_copy(database, path)
    return path


def set_aside(name: str, why: Literal["damaged", "removed"]) -> Path:
    """Moves a shop's files, as they are, to a folder among its backups."""
    folder = locations.private_dir("backups", name) / f"{why}-{_now()}"
    return locations.shop_file(name).parent.rename(folder)


def set_workspace_aside(name: str) -> None:
    """So that the next shop of that name does not inherit this one's words and drafts."""
    if (folder := locations.workspace_dir(name)).exists():
        folder.rename(locations.private_dir("backups", name) / f"workspace-{_now()}")


def backups_of(name: str) -> list[Path]:
    """Newest first."""
    return sorted(locations.backups_dir(name).glob("*.db"), key=lambda path: path.stat().st_mtime_ns)[::-1]


def _file_name(name: str, occasion: Occasion | None = None) -> str:
    return "-".join(filter(None, [name, _now(), occasion])) + ".db"


def _now() -> str:
    return datetime.now().strftime("%Y%m%d-%H%M%S-%f")[:-3]
