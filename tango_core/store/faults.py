"""SQLite's failures as errors that a merchant can act on. None of them shows SQL or a path."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from tango_core.domain.advice import RESTORE, USE_SHOP
from tango_core.domain.errors import NotAllowed, ShopBusy, ShopDamaged, TangoError

READ_ONLY = (
    "Nothing was changed: this shop is open read-only, or Tango may not write to its data folder. "
    "`tango doctor` checks the folder."
)
TOO_SLOW = "The question took too long and was stopped. Ask about a shorter period."
BUSY = "Another program has been changing this shop for a long time. Try again when it has finished."
_FAULTS: dict[int, tuple[type[TangoError], str]] = {
    sqlite3.SQLITE_BUSY: (ShopBusy, BUSY),
    sqlite3.SQLITE_LOCKED: (ShopBusy, BUSY),
    sqlite3.SQLITE_INTERRUPT: (ShopBusy, TOO_SLOW),
    sqlite3.SQLITE_READONLY: (NotAllowed, READ_ONLY),
    sqlite3.SQLITE_AUTH: (NotAllowed, READ_ONLY),
    sqlite3.SQLITE_PERM: (NotAllowed, READ_ONLY),
    sqlite3.SQLITE_FULL: (NotAllowed, "The disk is full, so nothing was changed. Free some space."),
    sqlite3.SQLITE_IOERR: (
        TangoError,
        "The disk reported an error, so nothing was changed. Check its space.",
    ),
    sqlite3.SQLITE_CANTOPEN: (
        ShopDamaged,
        "The shop's database is missing or may not be read. `tango doctor` checks the data folder.",
    ),
}


def damaged() -> ShopDamaged:
    return ShopDamaged(
        "The shop's database is damaged, and Tango has left it as it is. "
        f"{RESTORE} brings back a backup, and {USE_SHOP.of('NAME')} switches to another shop."
    )


def fault_code(error: DBAPIError | sqlite3.Error) -> int:
    # The low byte is the general code; the rest says which step met it.
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        is_garbled = str(getattr(error, "orig", error)).startswith(("no such table", "Could not decode"))
        if is_garbled or fault_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged() from error
        if fault := _FAULTS.get(fault_code(error)):
            raise fault[0](fault[1]) from error
        raise
