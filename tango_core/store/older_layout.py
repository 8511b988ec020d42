"""The tables of a PostgreSQL shop in an older format, as SQLite would have had them.

Tango describes only today's tables, and a backup from before an upgrade must hold the shop as it was.
"""

from typing import Any

from sqlalchemy import (
    Column,
    Float,
    ForeignKeyConstraint,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import TypeEngine

from tango_core.store import tables


def older_layout(found: MetaData) -> MetaData:
    layout = MetaData(naming_convention=tables.metadata.naming_convention)
    for table in found.tables.values():
        _describe(table, layout)
    return layout


def _describe(found: Table, layout: MetaData) -> None:
    """What only SQLite is told of a table comes from today's, where that still has it."""
    today = tables.metadata.tables.get(found.name, found)
    table = Table(
        found.name,
        layout,
        *(Column(each.name, _portable(each.type), nullable=each.nullable) for each in found.c),
        PrimaryKeyConstraint(*found.primary_key.columns.keys()),
        sqlite_with_rowid=today.dialect_options["sqlite"]["with_rowid"],
    )
    for key in today.foreign_keys:
        if key.parent.name in table.c and key.column.table.name in found.metadata.tables:
            table.append_constraint(
                ForeignKeyConstraint(
                    [key.parent.name], [key.target_fullname], deferrable=True, initially="DEFERRED"
                )
            )
    for constraint in found.constraints:
        if isinstance(constraint, UniqueConstraint):
            table.append_constraint(UniqueConstraint(*constraint.columns.keys(), name=constraint.name))
    for index in found.indexes:
        where = index.dialect_options["postgresql"]["where"]
        columns = (table.c[each.name] for each in index.columns)
        Index(index.name, *columns, unique=index.unique, sqlite_where=text(where) if where else None)


def _portable(kind: TypeEngine[Any]) -> TypeEngine[Any]:
    if isinstance(kind, Integer | Float):
        # As `tables.QUANTITY` has it.
        return Integer()
    return Text() if isinstance(kind, Text) else kind.as_generic()
