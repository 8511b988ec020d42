"""Whole-database work: making, copying and checking a shop's file, also while it is in use."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tango_core.store.copies import copy_tables, stray_rows
from tango_core.store.database import Database
from tango_core.store.faults import explained
from tango_core.store.scratch import scratch_folder
from tango_core.store.sqlite import SqliteDatabase

_OWNER_ONLY = 0o600
# The ledger's columns are read as long runs of pages, and fewer, larger pages read faster.
_PAGE_BYTES = 16_384
_CHECK_SECONDS = 600
_MOST_PROBLEMS = 10


def new_database(path: Path) -> SqliteDatabase:
    path.touch(_OWNER_ONLY, exist_ok=False)
    database = SqliteDatabase(path)
    _run(database, f"PRAGMA page_size = {_PAGE_BYTES}; VACUUM")
    return database


def use_write_ahead_log(database: SqliteDatabase) -> None:
    """Lets readers work beside a writer. Set after a new shop is filled, which is then written only once."""
    _run(database, "PRAGMA journal_mode = WAL")


def copy_over(source: Database, target: Database, once_locked: Callable[[], object] | None = None) -> None:
    """In one transaction of the target, so its readers see the old shop or the new one.

    `once_locked` runs when the target can take no more writes and still reads as it was.
    """
    if not (isinstance(source, SqliteDatabase) and isinstance(target, SqliteDatabase)):
        copy_tables(source, target, lambda _: once_locked and once_locked())
        return
    pending = [once_locked] if once_locked else []

    def after_step(status: int, _remaining: int, _total: int) -> None:
        _give_up_when_busy(status)
        while pending:
            pending.pop()()

    with explained(), closing(source.connect_unguarded()) as old, closing(target.connect_unguarded()) as new:
        old.backup(new, pages=1 if once_locked else -1, progress=after_step)
        target.checkpoint(new)


@contextmanager
def saving_copy(source: Database, path: Path) -> Iterator[Database]:
    """A single file, which the caller may add to. It appears whole or not at all."""
    with scratch_folder(path.parent) as folder:
        copy_over(source, copy := new_database(draft := folder / "draft"))
        _run(copy, "PRAGMA journal_mode = DELETE")
        yield copy
        draft.replace(path)


def copy_to_memory(source: SqliteDatabase) -> SqliteDatabase:
    copy = SqliteDatabase(None)
    # A page-by-page copy would carry the WAL flag, which a database in memory cannot open.
    with explained(), closing(source.connect_unguarded()) as connection:
        connection.execute("VACUUM INTO ?", [copy.memory_uri])
    return copy


def problems_in(database: Database) -> list[str]:
    with database.reading(_CHECK_SECONDS) as connection:
        integrity = f"PRAGMA integrity_check({_MOST_PROBLEMS})"
        found = [] if database.on_server else connection.exec_driver_sql(integrity).scalars().all()
        strays = [f"{name} has stray rows" for name in stray_rows(connection)]
    return [line for line in found if line != "ok"] + strays


def _run(database: SqliteDatabase, script: str) -> None:
    with explained(), closing(database.connect_unguarded()) as connection:
        connection.executescript(script)


def _give_up_when_busy(status: int) -> None:
    # SQLite has waited out its timeout by now, and Python would retry for ever.
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        error = sqlite3.OperationalError()
        error.sqlite_errorcode = status
        raise error
