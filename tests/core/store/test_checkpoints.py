"""No checkpoint overlaps a write, which is what SQLite before 3.51.3 cannot bear."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tango_core.store import sqlite
from tango_core.store.database import driver
from tango_core.store.files import new_database, use_write_ahead_log
from tango_core.store.inbox import open_inbox

pytestmark = pytest.mark.one_engine
LONG = 200_000


@pytest.fixture
def database(tmp_path, monkeypatch):
    """With another connection open, so that closing one makes no checkpoint."""
    monkeypatch.setattr(sqlite, "_LONG_LOG_BYTES", LONG)
    use_write_ahead_log(database := new_database(tmp_path / "shop.db"))
    with closing(sqlite3.connect(database.path)) as other:
        other.execute("CREATE TABLE notes (text)")
        yield database


def add_note(connection, size=LONG):
    connection.exec_driver_sql(f"INSERT INTO notes VALUES (zeroblob({size}))")


def can_write(path):
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True


def test_a_checkpoint_keeps_writers_out_and_lets_readers_in(database):
    seen = []

    def look(statement):
        if "checkpoint" in statement:
            with database.reading() as reader:
                notes = reader.exec_driver_sql("SELECT count(*) FROM notes").scalar()
            seen.append((can_write(database.path), notes))

    with database.writing() as connection:
        add_note(connection)
        driver(connection).set_trace_callback(look)
    assert seen == [(False, 1)] and database.path.stat().st_size > LONG


def test_sqlite_makes_none_by_itself(database, monkeypatch):
    monkeypatch.setattr(sqlite, "_LONG_LOG_BYTES", 10**9)
    with database.writing() as connection:
        add_note(connection, 20_000_000)
    assert database.path.stat().st_size < LONG


def test_none_is_made_while_another_writes(database):
    with closing(database.connect_unguarded()) as writer, closing(database.connect_unguarded()) as other:
        writer.execute(f"INSERT INTO notes VALUES (zeroblob({LONG}))")
        other.execute("BEGIN IMMEDIATE")
        database.checkpoint(writer)
        assert database.path.stat().st_size < LONG


def test_the_log_stays_short(database):
    for _ in range(40):
        with database.writing() as connection:
            add_note(connection, LONG // 4)
        assert Path(f"{database.path}-wal").stat().st_size < 2 * LONG


def test_an_inbox_has_one_connection(tmp_path):
    with open_inbox(tmp_path / "inbox", "start", {}) as inbox:
        inbox.checkpoint({"page": 2})
        assert not can_write(tmp_path / "inbox")
