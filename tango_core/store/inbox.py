"""Where a sync collects what it reads, so that the shop changes once, at the end.

It is a file of its own: reading can take hours, must hold no lock on the shop, and must survive a kill.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from tango_core.domain.links import Cursor, Fact, Fees, Removed
from tango_core.domain.records import Order, Product
from tango_core.store.faults import explained

_TABLES = """
CREATE TABLE state (start TEXT NOT NULL, cursor TEXT NOT NULL);
CREATE TABLE news (kind TEXT, id TEXT, at TEXT NOT NULL, record BLOB, PRIMARY KEY (kind, id));
"""
_ADAPTERS: dict[str, TypeAdapter[Any]] = {
    kind.__name__.lower(): TypeAdapter(kind) for kind in (Order, Product, Fees)
}


class Inbox:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @property
    def cursor(self) -> Cursor:
        cursor: Cursor = json.loads(self._connection.execute("SELECT cursor FROM state").fetchone()[0])
        return cursor

    def add(self, news: Fact) -> None:
        """It replaces earlier news of the same thing, and is lost unless a checkpoint follows."""
        if isinstance(news, Removed):
            row: tuple[Any, ...] = news.kind, news.id, "", None
            if news.kind == "order":
                self.add(Fees(news.id, ()))
        elif isinstance(news, Order):
            row = "order", news.source_id, news.placed_at.isoformat(), _ADAPTERS["order"].dump_json(news)
        else:
            kind = type(news).__name__.lower()
            row = kind, news.id, "", _ADAPTERS[kind].dump_json(news)
        self._connection.execute("INSERT OR REPLACE INTO news VALUES (?, ?, ?, ?)", row)

    def checkpoint(self, cursor: Cursor) -> None:
        self._connection.execute("UPDATE state SET cursor = ?", [json.dumps(cursor)])
        self._connection.commit()

    def news(self) -> Iterator[Fact]:
        """Removals first, since they free order numbers. Orders by date keep the ledger's blocks narrow."""
        in_turn = self._connection.execute("SELECT rowid FROM news ORDER BY record IS NOT NULL, kind, at, id")
        for row_id in in_turn:
            [(kind, key, record)] = self._connection.execute(
                "SELECT kind, id, record FROM news WHERE rowid = ?", row_id
            )
            yield Removed(kind, key) if record is None else _ADAPTERS[kind].validate_json(record)


@contextmanager
def open_inbox(path: Path, start: Any, cursor: Cursor) -> Iterator[Inbox]:
    """The one that an interrupted sync left, if that had the same `start`. It is gone after a success."""
    with explained():
        if not can_resume(path, start):
            discard_inbox(path)
            path.touch(0o600)
            with _connected(path) as new, new:
                new.executescript(f"PRAGMA journal_mode = WAL; {_TABLES}")
                new.execute("INSERT INTO state VALUES (?, ?)", [json.dumps(start), json.dumps(cursor)])
        with _connected(path) as connection:
            # A power cut may then lose the last checkpoints, which only means reading them again.
            connection.execute("PRAGMA synchronous = NORMAL")
            yield Inbox(connection)
    discard_inbox(path)


def can_resume(path: Path, start: Any) -> bool:
    if path.exists():
        with suppress(sqlite3.DatabaseError), _connected(path) as connection:
            return connection.execute("SELECT start FROM state").fetchall() == [(json.dumps(start),)]
    return False


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Alone, so that no checkpoint can overlap another's write: see `store.sqlite`."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        yield connection


def discard_inbox(path: Path) -> None:
    for ending in ("", "-wal", "-shm", "-journal"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
