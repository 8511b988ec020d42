"""Each read-only guard alone, and the deadline."""

import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from tango_core import NotAllowed, ShopBusy
from tango_core.sales.models import SalesReportQuery
from tango_core.store import database, read_only
from tango_core.store.sqlite import SqliteDatabase
from tests.records import order, shop_with

pytestmark = pytest.mark.one_engine
WRITES = [
    "DELETE FROM orders",
    "UPDATE shop SET kind = 'sandbox'",
    "INSERT INTO customers (id, key) VALUES (9, 'x')",
    "CREATE TABLE other (x)",
    "DROP TABLE payments",
    "PRAGMA user_version = 7",
]


@pytest.fixture
def path():
    return shop_with(order(1, "2025-01-01")).path


def guarded_by(guard, path):
    if guard == "connection":
        return sqlite3.connect(read_only.read_only_uri(path), uri=True)
    connection = sqlite3.connect(path)
    {"query_only": read_only.allow_queries_only, "authorizer": read_only.deny_all_but_reading}[guard](
        connection
    )
    return connection


@pytest.mark.parametrize("guard", ["connection", "query_only", "authorizer"])
def test_each_guard_alone_stops_writes(guard, path):
    with closing(guarded_by(guard, path)) as connection:
        for statement in WRITES:
            with pytest.raises(sqlite3.DatabaseError, match=r"readonly|not authorized"):
                connection.execute(statement)
        assert connection.execute("SELECT count(*) FROM orders").fetchone() == (1,)


def test_the_authorizer_also_stops_what_would_get_round_the_others(path, tmp_path):
    other = tmp_path / "other.db"
    with closing(guarded_by("authorizer", path)) as connection:
        for statement in [
            f"ATTACH '{other}' AS other",
            f"VACUUM INTO '{other}'",
            "PRAGMA query_only = OFF",
            "CREATE TEMP TABLE t (x)",
        ]:
            with pytest.raises(sqlite3.DatabaseError, match="authoriz"):
                connection.execute(statement)
    assert not other.exists()


def test_a_read_only_database_uses_all_three(path):
    with SqliteDatabase(path, read_only=True).reading() as connection:
        raw = database.driver(connection)
        with pytest.raises(sqlite3.DatabaseError, match="not authorized"):
            raw.execute(WRITES[0])
        raw.set_authorizer(None)
        assert raw.execute("PRAGMA query_only").fetchone() == (1,)
        raw.execute("PRAGMA query_only = OFF")
        with pytest.raises(sqlite3.DatabaseError, match="readonly"):
            raw.execute(WRITES[0])
    with pytest.raises(NotAllowed), SqliteDatabase(path, read_only=True).writing():
        pass


def test_a_query_that_never_ends_is_stopped(path):
    endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT count(*) FROM n"
    with pytest.raises(ShopBusy, match="took too long"), SqliteDatabase(path).reading(0.05) as connection:
        connection.exec_driver_sql(endless)


def test_adding_up_outside_sqlite_has_the_same_deadline(monkeypatch):
    shop = shop_with(order(1, "2025-01-01"))
    monkeypatch.setattr(database, "DEADLINE_SECONDS", -1)
    with pytest.raises(ShopBusy, match="took too long"):
        shop.sales_report(SalesReportQuery(group_by="product"))


def test_a_windows_share_is_not_taken_for_a_host():
    assert read_only.file_uri(PureWindowsPath(r"\\nas\backups\shop.db")) == "file:////nas/backups/shop.db"
    assert read_only.file_uri(PureWindowsPath(r"C:\my shop.db")) == "file:///C:/my%20shop.db"


def test_ctrl_c_during_a_query_is_not_reported_as_a_slow_question():
    presses = [KeyboardInterrupt]

    def press_ctrl_c():
        if presses:
            raise presses.pop()

    with pytest.raises(KeyboardInterrupt), SqliteDatabase(None).reading() as connection:
        database.driver(connection).set_progress_handler(press_ctrl_c, 1)
        connection.exec_driver_sql("SELECT 1")
