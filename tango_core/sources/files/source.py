"""One file as a source of records."""

import sqlite3
import tempfile
from collections.abc import Iterator

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.records import Record, SourceLog
from tango_core.sources.files import delimited
from tango_core.sources.files.formats import recognise
from tango_core.sources.files.opening import File
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.table import Table, Unsuitable
from tango_core.sources.files.tidying import Tidier


class FileSource:
    def __init__(self, file: File, options: ReadOptions) -> None:
        self._file = file
        self._options = options
        try:
            self._top, self._format, self._columns = recognise(delimited.candidates(file, options.encoding))
        except Unsuitable as reason:
            raise UnreadableFile(f"{file.name} {reason}") from None
        self.log = SourceLog(file.name, self._format.name)

    def records(self) -> Iterator[Record]:
        file, log = self._file, self.log
        log.rows, log.total_rows, log.notes[:] = 0, None, file.notes
        log.skipped.clear()
        as_of = self._options.as_of or file.modified_at
        try:
            with tempfile.TemporaryFile() as spool:
                table = Table(log, self._top.header, self._columns, self._options, as_of, spool)
                log.total_rows = self._fill(table)
                if log.total_rows:
                    yield from self._format.read(table)
                else:
                    log.notes.append("The file has a header and no rows.")
                log.notes += table.remarks()
        except Unsuitable as reason:
            raise UnreadableFile(f"{file.name} {reason}") from None
        except (OSError, sqlite3.OperationalError) as error:
            raise UnreadableFile(
                f"Reading {file.name} needs room in the temporary folder ({error}). Free some, or point "
                "TMPDIR (TEMP on Windows) at another disk."
            ) from None

    def _fill(self, table: Table) -> int:
        anchors = [self._columns[field] for field in self._format.anchors if field in self._columns]
        tidier = Tidier(self._file.name, self._top, (anchors * 2)[:2], self.log.skipped)
        total = 0
        for numbers, rows in tidier.batches(
            delimited.rows_below(self._file, self._options.encoding, self._top)
        ):
            table.append(numbers, rows)
            total += len(rows)
        return total
