"""Files read into a shop that is not kept: to preview an import, or to serve another program's database."""

import os
import tempfile
import threading
from collections.abc import Hashable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from tango_core.changes.models import ImportPreview, ImportSummary
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.identity import digest
from tango_core.domain.money import currency_code
from tango_core.domain.text import one_line
from tango_core.sales.models import SalesReportQuery
from tango_core.shop import Shop
from tango_core.shops.imports import chosen_currency, chosen_shop, likely_target, with_remembered
from tango_core.shops.settings import read_settings
from tango_core.shops.workspaces import access_to
from tango_core.sources.files import ReadOptions, file_sources
from tango_core.sources.files.options import status_meanings
from tango_core.sources.files.questions.statuses import UnknownStatuses
from tango_core.store import schema
from tango_core.store.database import Database
from tango_core.store.files import new_database
from tango_core.store.loader import Progress
from tango_core.store.scratch import scratch_folder
from tango_core.store.sqlite import SqliteDatabase

_ACTOR = "tango"
# Of use to someone who imports, and only noise in every reply.
_ONLY_FOR_AN_IMPORT = ("Columns not read", "Left unread")


def preview_import(
    paths: Iterable[str | PathLike[str]],
    *,
    shop: str | None = None,
    currency: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> ImportPreview:
    """What the files hold, by themselves. They are read as for `shop`. Nothing is changed or remembered."""
    options = with_remembered(options, chosen_shop(options, shop) or likely_target())
    sources, currency = file_sources(paths, options), chosen_currency(options, currency)
    with scratch_folder(Path(tempfile.gettempdir())) as folder:
        preview = _empty("preview", new_database(folder / "shop.db"))
        summary = preview.load(sources, currency and currency_code(currency), progress)
        status = preview.status()
        return ImportPreview(
            **dict(summary),
            totals=preview.sales_report(SalesReportQuery()).totals,
            first_order_date=status.first_order_date,
            last_order_date=status.last_order_date,
            stock_units=status.stock_units,
        )


class OutsideDatabase:
    """Another program's SQLite shop, read again whenever its files have changed."""

    def __init__(self, path: Path, currency: str | None = None) -> None:
        if not path.is_file():
            raise UnreadableFile(f"There is no file {path}. Check SHOP_DB_PATH.")
        self._path, self._currency = path.absolute(), currency and currency_code(currency)
        self._statuses = status_meanings(os.environ.get("SHOP_DB_STATUSES", ""))
        self._lock = threading.Lock()
        self._read: tuple[Hashable, Database, list[str]] | None = None

    def open(
        self, actor: str, paged: bool = False, user: str | None = None, config_dir: Path | None = None
    ) -> Shop:
        name = one_line(self._path.stem)
        with self._lock:
            # Stamped before reading, so a change made during the read is caught next time.
            stamp = self._stamp()
            if self._read is None or self._read[0] != stamp:
                self._read, database = None, SqliteDatabase(None)
                summary = self._load(_empty(name, database))
                database.read_only = True
                notes = [
                    note
                    for file in summary.files
                    for note in file.notes
                    if not note.startswith(_ONLY_FOR_AN_IMPORT)
                ]
                self._read = stamp, database, notes
            # No shop's name starts with a dot.
            access = partial(access_to, f".{digest(repr(self._path))}", user, True, config_dir)
            return Shop(name, self._read[1], actor, read_settings().show_emails, paged, self._read[2], access)

    def _load(self, shop: Shop) -> ImportSummary:
        options = with_remembered(ReadOptions(statuses=self._statuses, is_database=True))
        try:
            return shop.load(file_sources([self._path], options), self._currency)
        except UnknownStatuses as question:
            raise UnreadableFile(
                f"{question.cause} Say what each means in SHOP_DB_STATUSES, like `3=cancelled,4=delivered`."
            ) from None

    def _stamp(self) -> Hashable:
        """With SQLite's own counter of commits, since a file's time can be too coarse to show one."""
        try:
            real = self._path.resolve()
            states = [file.stat() for file in (real, Path(f"{real}-wal")) if file == real or file.exists()]
            with real.open("rb") as file:
                return file.read(100), *((each.st_ino, each.st_size, each.st_mtime_ns) for each in states)
        except OSError as error:
            raise UnreadableFile(
                f"The shop's database cannot be read ({error.strerror}). Check SHOP_DB_PATH."
            ) from None


def _empty(name: str, database: Database) -> Shop:
    with database.writing() as connection:
        schema.create(connection, "real")
    return Shop(name, database, _ACTOR)
