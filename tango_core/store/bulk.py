"""Many rows at once, as plain tuples. Going past SQLAlchemy's per-row work halves an import's time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Boolean, Connection, Integer, Select, Table, Text, cast, func, select

from tango_core.store.database import driver, is_postgresql
from tango_core.store.tables import metadata

Row = tuple[Any, ...]
Value = TypeVar("Value")
# Values in one `IN (...)`: well under SQLite's limit of 32,766.
CHUNK = 2_000
# Twice as fast as one row at a time.
_ROWS_PER_STATEMENT = 100


def chunks(values: Iterable[Value], size: int = CHUNK) -> Iterator[list[Value]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Rows hold the table's first columns, in order. JSON columns are not encoded."""
    insert_columns(connection, table, list(zip(*rows, strict=True)))


def insert_columns(connection: Connection, table: Table, columns: Sequence[Sequence[Any]]) -> None:
    if not (columns and columns[0]):
        return
    named, rows = dict(zip(table.c.keys(), columns, strict=False)), len(columns[0])
    if is_postgresql(connection):
        names = ", ".join(f'"{name}"' for name in named)
        with (
            driver(connection).cursor() as cursor,
            cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy,
        ):
            for row in zip(*columns, strict=True):
                copy.write_row(row)
        return
    # Most of the time goes on binding values, so one that every row has is bound once a statement.
    same = {
        name: each[0]
        for name, each in list(named.items())[1:]
        if each[0] == each[-1] and each.count(each[0]) == rows
    }
    varying = [name for name in named if name not in same]
    width, values = len(varying), [None] * (rows * len(varying))
    for position, name in enumerate(varying):
        values[position::width] = named[name]
    whole = len(values) - len(values) % (step := width * _ROWS_PER_STATEMENT)
    for start, stop, size in ((0, whole, step), (whole, len(values), width)):
        if start < stop:
            driver(connection).executemany(
                _insertion(table, (*same, *varying), width, size // width),
                ([*same.values(), *values[at : at + size]] for at in range(start, stop, size)),
            )


def _insertion(table: Table, names: Sequence[str], varying: int, rows: int) -> str:
    same, marks = "?, " * (len(names) - varying), ", ".join([f"({', '.join('?' * varying)})"] * rows)
    # The default, ABORT, would journal each statement so that it could be undone alone.
    return f"INSERT OR FAIL INTO {table.name} ({', '.join(names)}) SELECT {same}* FROM (VALUES {marks})"


def update_rows(connection: Connection, table: Table, names: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row holds the values of those columns, and then its id."""
    mark = "%s" if is_postgresql(connection) else "?"
    changes = ", ".join(f"{name} = {mark}" for name in names)
    if rows:
        connection.exec_driver_sql(f"UPDATE {table.name} SET {changes} WHERE id = {mark}", list(rows))


def refresh_statistics(connection: Connection) -> None:
    """After many rows. PostgreSQL would otherwise plan for the tables as they were."""
    if is_postgresql(connection):
        connection.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")


def fetch_rows(connection: Connection, query: Select[*Row]) -> Sequence[Row]:
    with connection.execute(query) as result:
        rows: Sequence[Row] = result.cursor.fetchall()
    return rows


def fetch_numbers(connection: Connection, query: Select[*Row]) -> NDArray[np.int64]:
    """An array for each of the query's columns, which hold no null. As text they come twice as fast."""
    rows = query.with_only_columns(*(each.label(None) for each in query.selected_columns)).subquery()
    whole = (cast(each, Integer) if isinstance(each.type, Boolean) else each for each in rows.c)
    [texts] = fetch_rows(
        connection, select(*(func.aggregate_strings(cast(each, Text), ",") for each in whole))
    )
    return np.stack([np.fromstring(each or "", np.int64, sep=",") for each in texts])


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1
