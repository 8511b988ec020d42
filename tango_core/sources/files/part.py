"""A sheet whose header has been found, and reading its rows into a `Table`."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.records import SourceLog
from tango_core.sources.files.batch import Places
from tango_core.sources.files.containers.sheet import Candidate, Sheet
from tango_core.sources.files.data_rows import Tidier
from tango_core.sources.files.header import Columns
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.table import InputTable, Unsuitable


@dataclass
class Part:
    sheet: Sheet
    top: Candidate
    columns: Columns
    # Fields that a row of data fills and a totals row does not; the first two that it has are used.
    anchors: tuple[str, ...]
    remarks: re.Pattern[str] | None = None

    @property
    def places(self) -> Places:
        return Places(
            self.sheet.name, {field: self.top.header.names[at] for field, at in self.columns.items()}
        )

    @property
    def unused(self) -> list[str]:
        used = self.columns.values()
        return [name for at, name in enumerate(self.top.header.names) if name and at not in used]

    def batches(self, log: SourceLog) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Row numbers and their rows. What is not data is counted in `log`."""
        return self._tidier(log).batches(self.sheet.rows_below(self.top))

    def _preamble(self) -> str:
        above = (each for each in self.sheet.candidates() if each.row < self.top.row)
        return "\n".join(" ".join(each.header.names) for each in above)

    def _tidier(self, log: SourceLog) -> Tidier:
        named = [self.columns[field] for field in self.anchors if field in self.columns]
        named = named or list(self.columns.values())
        return Tidier(self.sheet.name, self.top, (named * 2)[:2], log.skipped, self.remarks)

    @contextmanager
    def table(self, log: SourceLog, options: ReadOptions) -> Iterator[InputTable]:
        with refusing(self.sheet.name), tempfile.TemporaryFile() as spool:
            as_of = options.as_of or self.sheet.modified_at
            table = InputTable(log, self.top.header, self.columns, self.places, options, as_of, spool)
            table.unused, table.preamble = self.unused, self._preamble
            stretches, positions = self.sheet.stretches_below(self.top), set(self.columns.values())
            for numbers, cells in self._tidier(log).columns(stretches, positions):
                table.append(numbers, {field: cells[at] for field, at in self.columns.items()})
            yield table
            table.write_notes()


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except Unsuitable as reason:
        raise UnreadableFile(f"{name} {reason}", reason.questions) from None
    except (OSError, sqlite3.OperationalError) as error:
        raise UnreadableFile(
            f"Reading {name} needs room in the temporary folder ({error}). Free some, or point "
            "TMPDIR (TEMP on Windows) at another disk."
        ) from None
