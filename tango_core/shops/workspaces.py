"""Where a shop's workspace is kept: beside the shop and never in it, so a read-only server can use it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from sqlalchemy import Connection

from tango_core.domain.addresses import DatabaseAddress
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.identity import digest
from tango_core.domain.text import clip
from tango_core.shops import locations, servers
from tango_core.shops.databases import database_at
from tango_core.store.files import new_database, use_write_ahead_log
from tango_core.workspace.access import Access
from tango_core.workspace.names import LOCAL_USER, Owner
from tango_core.workspace.stores import Store
from tango_core.workspace.stores.memory import MemoryStore
from tango_core.workspace.stores.sql import SqlStore

STORE_VARIABLE = "TANGO_WORKSPACE_STORE"
WORKSPACE_FILE = "workspace.db"
_KEY_FILE = "workspace.key"
_PROCESS_KEY = secrets.token_bytes()
# Leaves room for the suffix within PostgreSQL's 63 characters.
_SCHEMA_LENGTH = 53


def access_to(name: str, user: str | None, read_only: bool, config_dir: Path | None) -> Access:
    """`user` stands for a token."""
    store: Store
    store, local_user = stored_workspace(name, servers.address_of(name))
    if _choice() not in ("", "sqlite") or locations.in_memory():
        store = _chosen(_choice(), name, locations.data_dir())
    owner = Owner(
        user or local_user, workspace_id=os.environ.get("WORKSPACE_ID", "").strip(), read_only=read_only
    )
    return Access(store, owner, config_dir or locations.config_dir(), _secret)


def stored_workspace(name: str, address: DatabaseAddress | None) -> tuple[SqlStore, str]:
    """The one that Tango itself keeps, and what the user without a token is called in it."""
    if address and not _choice():
        # Colleagues who each run Tango on one database are different users.
        return SqlStore(database_at(beside(address))), f"{LOCAL_USER} {digest(_kept_key().hex())}"
    return _FileStore(name), LOCAL_USER


def _choice() -> str:
    return os.environ.get(STORE_VARIABLE, "").strip()


class _FileStore(SqlStore):
    """The first write makes its file."""

    def __init__(self, name: str) -> None:
        self._name, self._path = name, locations.workspace_dir(name) / WORKSPACE_FILE
        super().__init__(database_at(self._path))

    @property
    def is_unused(self) -> bool:
        return not os.path.exists(self._path)  # noqa: PTH110 (false, too, in a folder that may not be read)

    @contextmanager
    def _writer(self) -> Iterator[Connection]:
        if self.is_unused:
            # Where that fails, so does the write, with its own advice.
            with suppress(NotAllowed), locations.locked(".workspaces"):
                if self.is_unused:
                    draft = locations.private_dir("workspaces", self._name) / "new.db"
                    draft.unlink(missing_ok=True)
                    use_write_ahead_log(new_database(draft))
                    draft.rename(self._path)
        with super()._writer() as connection:
            yield connection


def beside(address: DatabaseAddress) -> DatabaseAddress:
    schema = address.schema if len(address.schema) <= _SCHEMA_LENGTH else f"tango_{digest(address.schema)}"
    return replace(address, schema=f"{schema}_workspace")


@cache
def _chosen(choice: str, name: str, _data_dir: Path) -> Store:
    if choice in ("", "sqlite", "memory"):
        return MemoryStore()
    try:
        make = resolve_name(choice) if ":" in choice else None
    except (ImportError, AttributeError, ValueError):
        make = None
    if not callable(make) or not isinstance(store := make(name), Store):
        raise BadRequest(
            f"{STORE_VARIABLE} must be sqlite, memory, or the `module:function` that gives a shop's store, "
            f"not '{clip(choice, 80)}'."
        )
    return store


def _secret() -> bytes:
    return os.fsencode(os.environ.get("LOG_SERVICE_SECRET", "").strip()) or _kept_key()


def _kept_key() -> bytes:
    """Made once for the data folder or, if nothing can be written there, for this process."""
    path = locations.data_dir() / _KEY_FILE
    with suppress(NotAllowed, OSError):
        if not path.exists():
            with locations.locked(_KEY_FILE):
                if not path.exists():
                    locations.write_whole(path, secrets.token_hex().encode())
        return path.read_bytes() or _PROCESS_KEY
    return _PROCESS_KEY
