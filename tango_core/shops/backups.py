"""A backup is one SQLite file, in the shop's folder under `backups` unless the merchant names a place.

It is the shop's own tables, and one more that holds its workspace.
"""

import os
import re
from datetime import datetime
from pathlib import Path
from typing import Literal

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.shops import locations, registry
from tango_core.shops.databases import database_of
from tango_core.shops.workspace_copies import UNREADABLE, workspace_if_sound, workspace_in, workspace_of
from tango_core.shops.workspaces import WORKSPACE_FILE
from tango_core.store import schema
from tango_core.store.attachments import attach, attachments_of
from tango_core.store.database import Database
from tango_core.store.files import new_database, saving_copy
from tango_core.workspace.stores.contents import Contents
from tango_core.workspace.stores.sql import SqlStore

Occasion = Literal["before-upgrade", "before-sync", "before-restore", "before-removal"]


def back_up(name: str | None = None, to: Path | None = None) -> Path:
    """Safe while other processes use the shop. `to` is a new file, or a folder to put one in."""
    name = registry.resolve(name)
    database = database_of(name, read_only=True)
    with locations.folder_faults():
        to = to or locations.private_dir("backups", name)
    # An empty file copies without complaint, and would then pass for the latest backup.
    with database.reading() as connection:
        schema.stored_version(connection)
    path = (to / _file_name(name) if to.is_dir() else to).absolute()
    if os.path.lexists(path):
        raise BadRequest(f"{path} exists already. Choose a new file name, or a folder.")
    try:
        workspace, fault = workspace_of(name, database), None
    except UNREADABLE as error:
        workspace, fault = None, error
    try:
        write_backup(database, workspace, path)
    except OSError as error:
        raise NotAllowed(f"Cannot write {path} ({error.strerror}). Choose another place.") from error
    if fault:
        raise type(fault)(f"The shop is saved as {path}, but without its workspace. {fault}")
    return path


def save_backup(name: str, database: Database, occasion: Occasion) -> Path:
    """A workspace that cannot be read is left out, and is then the caller's to keep."""
    with locations.folder_faults():
        write_backup(database, workspace_if_sound(name, database), path := backup_path(name, occasion))
    return path


def backup_path(name: str, occasion: Occasion) -> Path:
    return locations.private_dir("backups", name) / _file_name(name, occasion)


def write_backup(database: Database, workspace: Contents | None, path: Path) -> None:
    texts = {"workspace": workspace.to_json()} if workspace else {}
    with saving_copy(database, path) as copy, copy.writing() as connection:
        attach(connection, texts)


def saved_workspace(backup: Database, path: Path) -> Contents | None:
    """None where it is not known."""
    with backup.reading() as connection:
        texts = attachments_of(connection)
    try:
        return Contents.from_json(texts["workspace"]) if "workspace" in texts else _set_aside_with(path)
    except (ValueError, KeyError, TypeError):
        raise BadRequest(f"Nothing was restored: {path.name} is damaged.") from None


def _set_aside_with(path: Path) -> Contents | None:
    """Earlier versions saved no workspace, but set a removed shop's aside just before its last backup."""
    if not path.stem.endswith("before-removal"):
        return None
    earlier = [each for each in path.parent.iterdir() if each != path and "" < _stamp(each) <= _stamp(path)]
    last = max(earlier, key=_stamp, default=path)
    return workspace_in(last) if last.name.startswith("workspace-") else None


def set_aside(name: str, why: Literal["damaged", "removed"]) -> Path:
    """Moves a shop's files, as they are, to a folder among its backups."""
    folder = locations.private_dir("backups", name) / f"{why}-{_now()}"
    return locations.shop_file(name).parent.rename(folder)


def set_workspace_aside(name: str) -> Path | None:
    """So that the next shop of that name does not inherit this one's words and drafts."""
    if (folder := locations.workspace_dir(name)).exists():
        return folder.rename(locations.private_dir("backups", name) / f"workspace-{_now()}")
    return None


def save_workspace_aside(name: str, workspace: Contents) -> Path:
    """One from PostgreSQL, in the same form."""
    folder = locations.private_dir("backups", name, f"workspace-{_now()}")
    with SqlStore(new_database(folder / WORKSPACE_FILE)).replacing(workspace):
        return folder


def backups_of(name: str) -> list[Path]:
    """Newest first."""
    return sorted(locations.backups_dir(name).glob("*.db"), key=lambda path: path.stat().st_mtime_ns)[::-1]


def _file_name(name: str, occasion: Occasion | None = None) -> str:
    return "-".join(filter(None, [name, _now(), occasion])) + ".db"


def _now() -> str:
    return datetime.now().strftime("%Y%m%d-%H%M%S-%f")[:-3]


def _stamp(path: Path) -> str:
    """The `_now` in its name."""
    return "".join(re.findall(r"\d{8}-\d{6}-\d{3}", path.name)[-1:])
