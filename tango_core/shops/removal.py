"""Removes a shop, and says what is left of it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import ShopDamaged, TangoError
from tango_core.shops import key_owners, link_secrets, locations, registry, servers
from tango_core.shops.backups import backup_path, set_aside, set_workspace_aside, write_backup
from tango_core.shops.databases import wait_for_writers
from tango_core.shops.leftovers import clear_leftovers
from tango_core.shops.models import RemovedShop
from tango_core.shops.new_shop import holding
from tango_core.shops.settings import DEMO, change_settings, read_settings
from tango_core.shops.workspace_copies import workspace_in
from tango_core.shops.workspaces import beside
from tango_core.store.sqlite import SqliteDatabase
from tango_core.workspace.names import LOCAL_USER
from tango_core.workspace.stores.contents import Contents


def remove_shop(name: str) -> RemovedShop:
    """The demo comes back as new when it is next opened. A shop on PostgreSQL is only forgotten."""
    name = registry.resolve(name)
    servers.refuse_the_environments(name)
    address, entries = servers.address_of(name), link_secrets.entries_of(name)
    for link in link_secrets.links_in(name) or ():
        # Its credentials may stay in the environment, and must not pass for another link's.
        key_owners.remember(link.platform, link.url)
    with holding(name):
        backup = _forget(name) if address else _remove_files(name)
        shutil.rmtree(locations.data_dir() / "syncs" / name, ignore_errors=True)
    if read_settings().active_shop == name:
        change_settings(active_shop=DEMO)
    files = [*clear_leftovers(), *sorted(locations.backups_dir(name).glob("*"))]
    kept = [*(_on_the_server(address) if address else ()), *link_secrets.forget_unused(entries)]
    kept += (f"what {path} says of it" for path in _records_of(name))
    return RemovedShop(shop=name, backup=backup, kept_files=files, kept_elsewhere=kept)


def _records_of(name: str) -> Iterator[Path]:
    """The files for all shops that mention this one, such as the activity log and the tray's memory."""
    folder, quoted = locations.data_dir(), json.dumps(name, ensure_ascii=False).encode()
    for path in sorted([*folder.glob("*.json"), *folder.glob("activity/*")]):
        with suppress(OSError):
            if name != DEMO and quoted in path.read_bytes():
                yield path


def _forget(name: str) -> Path | None:
    set_workspace_aside(name)
    shutil.rmtree(locations.shop_file(name).parent)
    return None


def _on_the_server(address: DatabaseAddress) -> list[str]:
    kept = [f"its data, still in PostgreSQL in the schemas {address.schema} and {beside(address).schema}"]
    if not servers.forget_password(address):
        kept.append("the database's password in the keyring, which is locked or has it for another shop")
    return kept


def _remove_files(name: str) -> Path | None:
    path, workspace_folder = locations.shop_file(name), set_workspace_aside(name)
    if not path.parent.exists():
        return None
    try:
        with suppress(ShopDamaged):
            wait_for_writers(path)
        # Out of sight first, so that no write can follow the backup.
        folder = set_aside(name, "removed")
    except BaseException:
        if workspace_folder:
            workspace_folder.rename(locations.workspace_dir(name))
        raise
    for inbox in folder.glob("sync-*"):
        inbox.unlink()
    workspace = workspace_in(workspace_folder) if workspace_folder else Contents(LOCAL_USER, [], [])
    try:
        wait_for_writers(folder / path.name)
        backup = backup_path(name, "before-removal")
        write_backup(SqliteDatabase(folder / path.name), workspace, backup)
    except (TangoError, OSError):
        # Files that cannot be copied, being damaged or too large for the disk, are kept as they are.
        return folder
    shutil.rmtree(folder)
    if workspace_folder and workspace:
        shutil.rmtree(workspace_folder)
    return backup
