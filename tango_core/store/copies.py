"""Copies a shop table by table, which works between engines, and checks a shop for stray rows."""

from collections.abc import Callable

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    Connection,
    MetaData,
    Table,
    Text,
    cast,
    delete,
    func,
    select,
    text,
)

from tango_core.domain.errors import ShopDamaged
from tango_core.store import schema, tables
from tango_core.store.bulk import insert_rows, refresh_statistics
from tango_core.store.database import LONG_WAIT_SECONDS, Database, is_postgresql
from tango_core.store.ledger.tables import ledger_columns
from tango_core.store.older_layout import older_layout

_LONGEST_SECONDS = 6 * 3_600
_ROWS_AT_A_TIME = 5_000
# Their rows hold megabytes each.
_WIDE = {ledger_columns.name: 50, tables.archive.name: 10}
_TOTALS = {
    "orders.total",
    "order_lines.units",
    "order_lines.gross",
    "order_lines.discounts",
    "refunds.amount",
    "products.stock",
}


def copy_tables(source: Database, target: Database, once_locked: Callable[[Connection], object]) -> None:
    """In one transaction of the target, which commits only if every count and total agrees.

    `once_locked` runs first. A target without tables gets the source's. An older format needs such a one.
    """
    with target.writing(LONG_WAIT_SECONDS) as new:
        once_locked(new)
        with source.reading(_LONGEST_SECONDS) as old:
            layout = _same_tables(source, old, target, new)
            for table in layout.sorted_tables:
                _copy(table, old, new)
            if _counts_and_totals(new, layout) != _counts_and_totals(old, layout):
                raise ShopDamaged(
                    "The copy's counts and totals differ from the original's, so it was discarded."
                )
        refresh_statistics(new)


def stray_rows(connection: Connection) -> list[str]:
    """The tables with a row that points to nothing."""
    return [
        table.name
        for table in tables.metadata.sorted_tables
        for key in table.foreign_keys
        if connection.scalar(
            select(key.parent).where(~select(key.column).where(key.column == key.parent).exists()).limit(1)
        )
    ]


def _same_tables(source: Database, old: Connection, target: Database, new: Connection) -> MetaData:
    if schema.stored_version(old) < schema.VERSION:
        (layout := older_layout(source.stored_tables(old))).create_all(new, checkfirst=False)
        return layout
    if not schema.has_tables(new):
        target.make_room(new)
        schema.create(new, "real")
    assert schema.stored_version(new) == schema.VERSION
    return tables.metadata


def _copy(table: Table, old: Connection, new: Connection) -> None:
    # Not TRUNCATE, which would show an empty table to a question that is under way.
    new.execute(delete(table))
    as_stored: list[ColumnElement[object]] = [
        cast(each, Text) if isinstance(each.type, JSON) else each for each in table.c
    ]
    chosen = select(*as_stored).order_by(*table.primary_key)
    for rows in old.execute(
        chosen.execution_options(yield_per=_WIDE.get(table.name, _ROWS_AT_A_TIME))
    ).partitions():
        insert_rows(new, table, [tuple(row) for row in rows])
    if is_postgresql(new) and table.autoincrement_column is not None:
        new.execute(
            text(f"SELECT setval(pg_get_serial_sequence('{table.name}', 'id'), max(id)) FROM {table.name}")
        )


def _counts_and_totals(connection: Connection, layout: MetaData) -> list[int | None]:
    counts = [select(func.count()).select_from(table) for table in layout.sorted_tables]
    totals = [
        select(func.sum(cast(each, BigInteger)))
        for table in layout.sorted_tables
        for each in table.c
        if str(each) in _TOTALS
    ]
    return [connection.scalar(each) for each in (*counts, *totals)]
