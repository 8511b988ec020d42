"""Three guards, each of which alone stops a read-only server from changing a shop."""

import os
import sqlite3
from pathlib import Path, PurePath

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
    sqlite3.SQLITE_TRANSACTION,
}
_CHECKS = {"integrity_check", "read_uncommitted"}


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share goes into the path."""
    host_and_path = path.as_uri().removeprefix("file://")
    return f"file://{'' if host_and_path.startswith('/') else '//'}{host_and_path}"


def read_only_uri(path: Path) -> str:
    # Reading a WAL database creates helper files. Where nobody can create them, nobody is writing either.
    frozen = not os.access(path.parent, os.W_OK) and not os.access(f"{path}-wal", os.F_OK)
    return f"{file_uri(path)}?mode=ro" + ("&immutable=1" if frozen else "")


def allow_queries_only(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA query_only = ON")


def deny_all_but_reading(connection: sqlite3.Connection) -> None:
    connection.set_authorizer(_authorize)


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    reads = action in _READING or (action == sqlite3.SQLITE_PRAGMA and subject in _CHECKS)
    return sqlite3.SQLITE_OK if reads else sqlite3.SQLITE_DENY
