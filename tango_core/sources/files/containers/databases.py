"""A SQLite database: a sheet for each table, read from a private copy so that the file is never changed."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from tango_core.domain.advice import RESTORE
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.text import one_line
from tango_core.sources.files import limits
from tango_core.sources.files.containers.files import File
from tango_core.sources.files.containers.sheet import RowSheet, Sheet

_BUSY_SECONDS = 10
# Not views or virtual tables, which can run without end.
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*'"


class _Copy:
    """One consistent state, whatever the shop's own program commits meanwhile."""

    def __init__(self, path: Path) -> None:
        # A database with no name lives in a temporary file that is gone when it closes.
        self.connection = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self.connection.close)
        with closing(sqlite3.connect(_read_only_uri(path), _BUSY_SECONDS, uri=True)) as original:
            # Takes the lock here, where waiting for it ends. The backup would wait for ever.
            original.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master")
            original.backup(self.connection)
        self.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_WHOLE_BYTES)
        self.connection.execute("PRAGMA trusted_schema = OFF")


def sheets_in(file: File, _encoding: str) -> list[Sheet]:
    if file.path is None:
        raise UnreadableFile(f"{file.name} is a packed database. Unpack it first.")
    sheets: list[Sheet] = []
    with _readable(file.name):
        copy = _Copy(file.path)
        titles = [title for (title,) in copy.connection.execute(f"{_TABLES} LIMIT {limits.MAX_FILES}")]
        if "alembic_version" in titles and "ledger_blocks" in titles:
            raise UnreadableFile(f"{file.name} is one of Tango's own shops. {RESTORE} brings it back.")
        for title in titles:
            query = 'SELECT * FROM "{}"'.format(title.replace('"', '""'))
            header = [column[0] for column in copy.connection.execute(f"{query} LIMIT 0").description]
            name = f"{file.name}, table {one_line(title)}"
            sheets.append(RowSheet(name, title, file.modified_at, partial(_rows, name, copy, query), header))
            sheets[-1].is_one_of_many = sheets[-1].is_in_database = True
    if not sheets:
        raise UnreadableFile(f"{file.name} holds no table. Check that it is the shop's database.")
    return sheets


def _read_only_uri(path: Path) -> str:
    with path.open("rb") as file:
        uses_a_log = file.read(20)[18:] == b"\2\2"
    # Even a reader would leave a log and its index beside such a database. Without a log, nobody has it open.
    is_at_rest = uses_a_log and not Path(f"{path.resolve()}-wal").exists()
    return f"{path.resolve().as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"


def _rows(name: str, copy: _Copy, query: str) -> Iterator[Iterable[object]]:
    with _readable(name):
        yield from copy.connection.execute(query)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        raise UnreadableFile(
            f"{name} cannot be read as a SQLite database ({one_line(str(error))[:80]}). Check the file, and "
            "close any program that is writing to it."
        ) from None
