"""A store in SQLite or PostgreSQL. Changing a table needs a higher `FORMAT` and an upgrade from the last."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from sqlalchemy import Column, Connection, Index, MetaData, Table, bindparam, delete, func, insert, select

from tango_core.domain.errors import NotAllowed, ShopDamaged, ShopTooNew
from tango_core.store.bulk import chunks
from tango_core.store.database import Database
from tango_core.store.schema import table_names
from tango_core.store.tables import INTEGER, TEXT
from tango_core.workspace.stores.contents import FORMAT, Contents
from tango_core.workspace.stores.memory import MemoryStore
from tango_core.workspace.stores.protocol import Lineage, Name, Revision, Store, Transaction

_NUMBERS = ("depth", "created_at", "expires_at", "is_saved")
_metadata = MetaData()


def _table(name: str, fields: tuple[str, ...], key_fields: int) -> Table:
    columns: list[Column[Any]] = [
        Column(
            field,
            INTEGER if field in _NUMBERS else TEXT,
            primary_key=position < key_fields,
            nullable=field == "squashed",
        )
        for position, field in enumerate(fields)
    ]
    return Table(name, _metadata, *columns)


_format = Table("workspace_format", _metadata, Column("version", INTEGER, nullable=False))
# The long fields come last, so that reading the others need not pass over them.
_LONG = ("step", "squashed")
_revisions = _table("revisions", (*(name for name in Revision._fields if name not in _LONG), *_LONG), 1)
_names = _table("names", Name._fields, 3)
Index("ix_revisions_user", _revisions.c.user)

_GET = select(*_revisions.c[Revision._fields]).where(_revisions.c.id == bindparam("id"))
_COUNT = select(func.count()).where(_revisions.c.user == bindparam("user"))
_HAS_KEY = [column == bindparam(column.name) for column in _names.primary_key]


def _revision(row: Any) -> Revision:
    return Revision._make(row)._replace(parents=tuple(row.parents.split()))


def _revision_row(revision: Revision) -> dict[str, Any]:
    return revision._asdict() | {"parents": " ".join(revision.parents)}


def _name_row(name: Name) -> dict[str, Any]:
    return name._asdict() | {"is_saved": int(name.is_saved)}


class _Tables:
    def __init__(self, connection: Connection) -> None:
        self._run = connection.execute

    def add(self, revision: Revision) -> None:
        self._run(insert(_revisions), _revision_row(revision))

    def get(self, revision_id: str) -> Revision | None:
        row = self._run(_GET, {"id": revision_id}).first()
        return None if row is None else _revision(row)

    def unsquash(self, revision_id: str) -> None:
        self._run(_revisions.update().where(_revisions.c.id == revision_id).values(squashed=None))

    def remove(self, revision_ids: Collection[str]) -> None:
        for chunk in chunks(revision_ids):
            self._run(delete(_revisions).where(_revisions.c.id.in_(chunk)))
            self._run(delete(_names).where(_names.c.revision_id.in_(chunk)))

    def count(self, user: str) -> int:
        return self._run(_COUNT, {"user": user}).scalar_one()

    def lineages(self) -> dict[str, Lineage]:
        return {
            row[0]: Lineage(row[1], row[2], row[3], tuple(row[4].split()), row[5])
            for row in self._run(select(_revisions.c.id, *_revisions.c[Lineage._fields]))
        }

    def set_name(self, name: Name) -> None:
        self.remove_name(name)
        self._run(insert(_names), _name_row(name))

    def name(self, scope: str, kind: str, name: str) -> Name | None:
        row = self._run(select(_names).where(*_HAS_KEY), {"scope": scope, "kind": kind, "name": name}).first()
        return None if row is None else Name._make(row)

    def names(self, scope: str) -> Iterable[Name]:
        return list(map(Name._make, self._run(select(_names).where(_names.c.scope == scope))))

    def remove_name(self, name: Name) -> None:
        self._run(
            delete(_names).where(*_HAS_KEY), {"scope": name.scope, "kind": name.kind, "name": name.name}
        )

    def saved_ids(self) -> Iterable[str]:
        return self._run(select(_names.c.revision_id).where(_names.c.is_saved == 1)).scalars().all()


class SqlStore(Store):
    """The first write makes its tables."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with ExitStack() as stack:
            connection = None if self.is_unused else self._entered(stack, self._database.reading(), False)
            yield _Tables(connection) if connection else stack.enter_context(MemoryStore().reading())

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self._writer() as connection:
            yield _Tables(connection)

    def contents(self, local_user: str) -> Contents:
        with ExitStack() as stack:
            connection = None if self.is_unused else self._entered(stack, self._database.reading(), False)
            if connection:
                revisions = connection.execute(select(*_revisions.c[Revision._fields])).all()
                names = connection.execute(select(_names)).all()
                return Contents(local_user, list(map(_revision, revisions)), list(map(Name._make, names)))
        if self._database.on_server:
            with self._database.reading() as connection:
                self._database.refuse_if_hidden(connection)
        return Contents(local_user, [], [])

    @contextmanager
    def replacing(self, contents: Contents) -> Iterator[None]:
        """Commits when the block ends."""
        with self._writer() as connection:
            for table, rows in (
                (_revisions, map(_revision_row, contents.revisions)),
                (_names, map(_name_row, contents.names)),
            ):
                connection.execute(delete(table))
                for chunk in chunks(rows):
                    connection.execute(insert(table), chunk)
            yield

    @contextmanager
    def _writer(self) -> Iterator[Connection]:
        with ExitStack() as stack:
            connection = self._entered(stack, self._database.writing(), True)
            assert connection
            yield connection

    def _entered(
        self, stack: ExitStack, transaction: AbstractContextManager[Connection], create: bool
    ) -> Connection | None:
        """None where there are no tables yet. The database's own errors would blame the shop."""
        try:
            with ExitStack() as entering:
                connection = entering.enter_context(transaction)
                if not table_names(connection):
                    if not create:
                        return None
                    self._database.make_room(connection)
                    _metadata.create_all(connection, checkfirst=False)
                    connection.execute(insert(_format).values(version=FORMAT))
                if connection.execute(select(_format)).scalar_one() > FORMAT:
                    raise ShopTooNew("This shop's workspace was written by a later Tango. Upgrade this one.")
                stack.enter_context(entering.pop_all())
                return connection
        except ShopDamaged as error:
            raise ShopDamaged(
                "The workspace is damaged. The shop itself is not affected. To start an empty one, move away "
                "its folder under `workspaces` in the data folder or, on PostgreSQL, drop its schema."
            ) from error
        except NotAllowed as error:
            raise NotAllowed(
                "Tango may not write to the workspace, so nothing was kept. With TANGO_WORKSPACE_STORE "
                "set to `memory`, it lasts until the server stops."
            ) from error
