"""Values by key in a temporary file, for joining tables that do not fit in memory."""

import pickle
import sqlite3
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Stash(Generic[Value]):
    def __init__(self) -> None:
        # A database with no name lives in a temporary file that is gone when it closes.
        self._connection = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self._connection.executescript(
            "CREATE TABLE kept (key, value, used); CREATE INDEX by_key ON kept (key)"
        )

    def add(self, pairs: Iterable[tuple[str, Value]]) -> None:
        rows = ((_bytes(key), pickle.dumps(value)) for key, value in pairs)
        self._connection.executemany("INSERT INTO kept VALUES (?, ?, 0)", rows)

    def take(self, keys: Iterable[str]) -> defaultdict[str, list[Value]]:
        """Each key's values, in the order that they were added."""
        found: defaultdict[str, list[Value]] = defaultdict(list)
        for key in set(keys):
            chosen = self._connection.execute(
                "SELECT value FROM kept WHERE key = ? ORDER BY rowid", [_bytes(key)]
            )
            found[key] = [pickle.loads(value) for (value,) in chosen]
        self._connection.executemany(
            "UPDATE kept SET used = 1 WHERE key = ?", ([_bytes(key)] for key in found)
        )
        return found

    def never_taken(self) -> Iterator[Value]:
        chosen = self._connection.execute("SELECT value FROM kept WHERE NOT used ORDER BY rowid")
        return (pickle.loads(value) for (value,) in chosen)


def _bytes(key: str) -> bytes:
    return key.encode(errors="replace")
