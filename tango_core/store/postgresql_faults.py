"""PostgreSQL's failures as errors that a merchant can act on. None shows SQL, a host or a password."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from sqlalchemy import exc

from tango_core.domain.advice import RESTORE
from tango_core.domain.errors import NotAllowed, ShopBusy, ShopDamaged, ShopUnreachable, TangoError
from tango_core.store.faults import BUSY, TOO_SLOW

_BY_STATE: dict[str, tuple[type[TangoError], str]] = {
    "55P03": (ShopBusy, BUSY),
    "57014": (ShopBusy, TOO_SLOW),
    "25006": (NotAllowed, "Nothing was changed: the database takes no writes from this connection."),
    "42501": (NotAllowed, "Nothing was changed: the database's user lacks a privilege that this needs."),
    "53100": (NotAllowed, "The database's disk is full, so nothing was changed. Free some space."),
    "54000": (
        NotAllowed,
        "Nothing was changed: PostgreSQL cannot index an id, SKU or name of over 2,600 bytes.",
    ),
    "22P05": (NotAllowed, "The database cannot hold this text. Create it with the encoding UTF8."),
}
# A failure to connect has no state, only libpq's words.
_BY_WORDS = {
    "password": (
        "The database refused the user or the password. Correct them in its address, "
        "which `tango shop add NAME` takes again."
    ),
    "does not exist": "The server has no such database or user. Create it, or correct the address.",
    "pg_hba.conf": "The database's pg_hba.conf does not let this user in from this computer.",
    "too many": "The database has no connection to spare. Try again, or raise its max_connections.",
    "certificate": "The database's certificate could not be checked. See `sslmode` in its address.",
}
_UNREACHABLE = "The shop's database cannot be reached. Check that PostgreSQL is running, then try again."
_LOST = "The connection to the shop's database was lost. Try again."
_LOST_WRITING = (
    "The connection to the shop's database was lost, so the change was saved whole or not at all. "
    "Look before you repeat it."
)


@contextmanager
def explained(writing: bool) -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError:
        raise ShopBusy("The shop has too many calls waiting. Try again.") from None
    except (exc.DBAPIError, psycopg.Error) as error:
        cause = error.orig if isinstance(error, exc.DBAPIError) else error
        if (state := getattr(cause, "sqlstate", None) or "") in ("42P01", "42703", "3F000"):
            raise ShopDamaged(
                "Some of the shop's tables are missing from its database. To bring back a backup, rename "
                f"what is left of its schema and run {RESTORE}."
            ) from error
        if fault := _BY_STATE.get(state):
            raise fault[0](fault[1]) from error
        if isinstance(cause, psycopg.ProgrammingError) and not cause.sqlstate:
            # Its text quotes the address.
            raise ShopUnreachable("PostgreSQL does not understand the shop's address. Correct it.") from None
        if not isinstance(cause, psycopg.OperationalError):
            raise
        if not _failed_to_connect(cause):
            raise ShopUnreachable(_LOST_WRITING if writing else _LOST) from error
        said = next((said for words, said in _BY_WORDS.items() if words in str(cause)), _UNREACHABLE)
        raise ShopUnreachable(said) from error


def _failed_to_connect(error: psycopg.OperationalError) -> bool:
    return str(error).startswith(
        ("connection failed", "connection is bad", "connection timeout", "failed to resolve")
    )
