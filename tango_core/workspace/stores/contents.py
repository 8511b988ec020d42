"""A whole workspace as one value, and as the table that carries it in a shop's backup."""

import json
from typing import NamedTuple

from sqlalchemy import Column, Connection, MetaData, Table, insert, select

from tango_core.domain.errors import ShopTooNew
from tango_core.store.schema import table_names
from tango_core.store.tables import INTEGER, TEXT
from tango_core.workspace.stores.protocol import Name, Revision

# Of a workspace, wherever it is stored.
FORMAT = 1
_packed = Table(
    "backup_workspace",
    MetaData(),
    Column("version", INTEGER),
    *(Column(name, TEXT) for name in ("local_user", "revisions", "names")),
)


class Contents(NamedTuple):
    # What the user without a token is called in it.
    local_user: str
    revisions: list[Revision]
    names: list[Name]

    @property
    def users(self) -> set[str]:
        return {each.user for each in self.revisions} | {each.user for each in self.names}


def pack(backup: Connection, contents: Contents) -> None:
    _packed.create(backup)
    revisions, names = json.dumps(contents.revisions), json.dumps(contents.names)
    backup.execute(insert(_packed).values((FORMAT, contents.local_user, revisions, names)))


def unpack(backup: Connection) -> Contents | None:
    """None where the backup says nothing of a workspace."""
    if _packed.name not in table_names(backup):
        return None
    version, local_user, revisions, names = backup.execute(select(_packed)).one()
    if version > FORMAT:
        raise ShopTooNew("This backup's workspace was written by a later Tango. Upgrade this one.")
    return Contents(
        local_user,
        [each._replace(parents=tuple(each.parents)) for each in map(Revision._make, json.loads(revisions))],
        list(map(Name._make, json.loads(names))),
    )


def drop_packed(shop: Connection) -> None:
    _packed.drop(shop, checkfirst=True)
