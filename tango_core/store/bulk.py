"""Many rows at once, as plain tuples. Going past SQLAlchemy's per-row work halves an import's time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, Table, func, select

from tango_core.store.database import driver

Row = tuple[Any, ...]
Value = TypeVar("Value")
# Values in one `IN (...)`: well under SQLite's limit of 32,766.
CHUNK = 2_000


def chunks(values: Iterable[Value], size: int = CHUNK) -> Iterator[list[Value]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    """Each row has a value for every column, in the table's order. JSON columns are not encoded."""
    marks = ", ".join("?" * len(table.columns))
    driver(connection).executemany(f"INSERT INTO {table.name} VALUES ({marks})", rows)


def fetch_rows(connection: Connection, query: Select[*Row]) -> Sequence[Row]:
    with connection.execute(query) as result:
        rows: Sequence[Row] = result.cursor.fetchall()
    return rows


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1
