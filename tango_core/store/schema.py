"""Creating a shop's tables, and bringing an older shop's up to date."""

from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select, text, update

from tango_core.domain.errors import NotAllowed, ShopTooNew
from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.records import ShopKind
from tango_core.store import tables
from tango_core.store.database import driver, is_postgresql
from tango_core.store.faults import damaged
from tango_core.store.ledger.layout import LAYOUT
from tango_core.store.ledger.tables import ledger_columns

# The newest revision in migrations/versions. Stating it here spares every call the import of Alembic.
VERSION = 6
MIGRATIONS = Path(__file__).parent / "migrations"
_TABLE_NAMES = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table'",
    "postgresql": "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
}


class State(NamedTuple):
    version: int
    revision: int
    demo: dict[str, Any] | None
    kind: ShopKind
    extent: dict[str, Any]

    @property
    def is_current(self) -> bool:
        """Whether its tables are today's, and its ledger has every declared column."""
        return self.version == VERSION and self.extent.get("layout", LAYOUT) == LAYOUT


def create(connection: Connection, kind: ShopKind) -> None:
    tables.metadata.create_all(connection, checkfirst=False)
    if is_postgresql(connection):
        connection.exec_driver_sql(
            "CREATE UNIQUE INDEX ix_escalations_platform ON escalations (platform, number) "
            f"WHERE {tables.IS_OPEN}"
        )
    _keep_the_ledger_unpacked(connection)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{VERSION:04}')")
    connection.execute(
        insert(tables.shop).values(id=1, kind=kind, currency=UNKNOWN_CURRENCY, revision=0, extent={})
    )


def _keep_the_ledger_unpacked(connection: Connection) -> None:
    """Unpacking its columns would take longer than adding them up."""
    if is_postgresql(connection):
        connection.exec_driver_sql(f"ALTER TABLE {ledger_columns.name} ALTER data SET STORAGE EXTERNAL")


def table_names(connection: Connection) -> set[str]:
    return set(connection.scalars(text(_TABLE_NAMES[connection.dialect.name])))


def has_tables(connection: Connection) -> bool:
    """On PostgreSQL the schema may also be missing, or be another program's."""
    names = table_names(connection)
    if names and not names >= {"alembic_version", tables.shop.name}:
        raise NotAllowed("That schema holds tables that are not a shop's. Add `?schema=NAME` to use another.")
    return bool(names)


def is_empty(connection: Connection) -> bool:
    """Whether nothing was ever stored, so that a demo, a copy or a backup may take its place."""
    return connection.scalar(select(tables.changes.c.id).where(tables.changes.c.kind != "migration")) is None


def stored_version(connection: Connection) -> int:
    row = driver(connection).execute("SELECT version_num FROM alembic_version").fetchone()
    if not (row and row[0].isdecimal()):
        raise damaged()
    if int(row[0]) > VERSION:
        raise ShopTooNew("This shop was saved by a newer Tango and has been left as it is. Update Tango.")
    return int(row[0])


def stored_state(connection: Connection) -> State:
    """What every format version has, so it can be read before an upgrade."""
    version = stored_version(connection)
    shop = tables.shop.c
    return State(version, *connection.execute(select(shop.revision, shop.demo, shop.kind, shop.extent)).one())


def make_sandbox(connection: Connection) -> None:
    connection.execute(update(tables.shop).values(kind="sandbox"))
    connection.execute(update(tables.links).values(active=0))


def upgrade(connection: Connection) -> None:
    """Inside the caller's transaction, so a migration that fails leaves nothing."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    derived = [table for table in tables.metadata.sorted_tables if table.info == tables.DERIVED]
    tables.metadata.drop_all(connection, derived)
    tables.metadata.create_all(connection, derived)
    _keep_the_ledger_unpacked(connection)
