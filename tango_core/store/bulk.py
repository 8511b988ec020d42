"""Many rows at once, as plain tuples. Going past SQLAlchemy's per-row work halves an import's time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Table, func, select

from tango_core.store.database import driver, is_postgresql
from tango_core.store.tables import metadata

Row = tuple[Any, ...]
Value = TypeVar("Value")
# Values in one `IN (...)`: well under SQLite's limit of 32,766.
CHUNK = 2_000
# Twice as fast as one row at a time.
_ROWS_PER_STATEMENT = 50


def chunks(values: Iterable[Value], size: int = CHUNK) -> Iterator[list[Value]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Rows hold the table's first columns, in order. JSON columns are not encoded."""
    if not rows:
        return
    if is_postgresql(connection):
        names = ", ".join(f'"{name}"' for name in table.c.keys()[: len(rows[0])])
        with (
            driver(connection).cursor() as cursor,
            cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy,
        ):
            for row in rows:
                copy.write_row(row)
        return
    width, whole = len(rows[0]), len(rows) - len(rows) % _ROWS_PER_STATEMENT
    values = list(chain.from_iterable(rows[:whole]))
    step = width * _ROWS_PER_STATEMENT
    many = (values[at : at + step] for at in range(0, len(values), step))
    if values:
        driver(connection).executemany(_insertion(table, width, _ROWS_PER_STATEMENT), many)
    driver(connection).executemany(_insertion(table, width, 1), rows[whole:])


@cache
def _insertion(table: Table, width: int, rows: int) -> str:
    names, marks = ", ".join(table.c.keys()[:width]), f"({', '.join('?' * width)})"
    # The default, ABORT, would journal each statement so that it could be undone alone.
    return f"INSERT OR FAIL INTO {table.name} ({names}) VALUES {', '.join([marks] * rows)}"


def refresh_statistics(connection: Connection) -> None:
    """After many rows. PostgreSQL would otherwise plan for the tables as they were."""
    if is_postgresql(connection):
        connection.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")


def fetch_rows(connection: Connection, query: Select[*Row]) -> Sequence[Row]:
    with connection.execute(query) as result:
        rows: Sequence[Row] = result.cursor.fetchall()
    return rows


def fetch_numbers(
    connection: Connection, query: Select[*Row], values: Mapping[str, Any] | None = None
) -> NDArray[np.int64]:
    """An array for each of the query's columns."""
    with connection.execute(query, values) as result:
        width, rows = len(result.keys()), result.cursor.fetchall()
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width).T


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1
