"""Takes a shop's workspace along into a backup or another shop."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tango_core.domain.errors import NotAllowed, ShopDamaged, ShopTooNew
from tango_core.shops.workspaces import WORKSPACE_FILE, stored_workspace
from tango_core.store.database import Database
from tango_core.store.sqlite import SqliteDatabase
from tango_core.workspace.names import LOCAL_USER
from tango_core.workspace.stores import Name
from tango_core.workspace.stores.contents import Contents
from tango_core.workspace.stores.sql import SqlStore

UNREADABLE = (ShopDamaged, ShopTooNew, NotAllowed)


def workspace_of(name: str, database: Database) -> Contents:
    store, user = stored_workspace(name, database.address)
    return store.contents(user)


def workspace_if_sound(name: str, database: Database) -> Contents | None:
    with suppress(*UNREADABLE):
        return workspace_of(name, database)
    return None


def workspace_in(folder: Path) -> Contents | None:
    """Of one that was set aside, if it is sound."""
    with suppress(*UNREADABLE):
        return SqlStore(SqliteDatabase(folder / WORKSPACE_FILE)).contents(LOCAL_USER)
    return None


@contextmanager
def replacing_workspace(name: str, database: Database, incoming: Contents | None) -> Iterator[None]:
    """Until the block has ended well, the workspace reads as it was and takes no other write."""
    store, user = stored_workspace(name, database.address)
    # Or a database user who may make no second schema could not restore a shop.
    if incoming is None or not (incoming.users or _users_of(name, database)):
        yield
        return
    # A colleague's things stay theirs.
    if user not in incoming.users and incoming.local_user not in _users_of(name, database):
        incoming = _handed_to(user, incoming)
    with ExitStack() as stack:
        try:
            stack.enter_context(store.replacing(incoming))
        except NotAllowed as error:
            raise NotAllowed(
                "Nothing was changed: Tango may not write the shop's workspace. Check the data folder or, on "
                "PostgreSQL, let the user create and write the schema whose name ends in _workspace."
            ) from error
        yield


def _users_of(name: str, database: Database) -> set[str]:
    contents = workspace_if_sound(name, database)
    return contents.users if contents else set()


def _handed_to(user: str, contents: Contents) -> Contents:
    """The user without a token has another name on PostgreSQL, and there another in each data folder."""

    def now(earlier: str) -> str:
        return user if earlier == contents.local_user else earlier

    def moved(name: Name) -> Name:
        scope, *holder = json.loads(name.scope)
        if scope in ("session", "personal"):
            holder[0] = now(holder[0])
        return name._replace(scope=json.dumps([scope, *holder]), user=now(name.user))

    revisions = [each._replace(user=now(each.user)) for each in contents.revisions]
    return Contents(user, revisions, list(map(moved, contents.names)))
