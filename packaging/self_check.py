"""`tango --self-check`, for the smoke test: what no command of the standalone program can be made to load."""

import sys


def main() -> None:
    """Reads `module` and `module:name` words, and prints a line for each that does not load."""
    for word in sys.stdin.read().split():
        module, _, name = word.partition(":")
        try:
            loaded = __import__(module, fromlist=[name])
            if name:
                getattr(loaded, name)
        except Exception as error:
            print(word, repr(error))
    _load_migrations()


def print_sqlite_version() -> None:
    import sqlite3

    print(sqlite3.sqlite_version)


def _load_migrations() -> None:
    """Even with nothing to do, Alembic runs its environment and reads every revision."""
    from sqlalchemy import create_engine

    from tango_core.store import schema

    with create_engine("sqlite://").begin() as connection:
        schema.create(connection, "sandbox")
        schema.upgrade(connection)
