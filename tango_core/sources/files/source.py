"""One table as a source of records."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any, Protocol

from tango_core.accounts.order_columns import OrderColumns, Recognise
from tango_core.domain.import_questions import answered
from tango_core.domain.records import Record, SourceLog
from tango_core.sources.files.batch import OpenCell, Places
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.questions.spellings import spelling_question
from tango_core.sources.files.questions.statuses import mark_question
from tango_core.sources.files.table import InputTable, Reader


class Readable(Protocol):
    """A `Part`, or several joined."""

    @property
    def places(self) -> Places: ...

    def table(self, log: SourceLog, options: ReadOptions) -> AbstractContextManager[InputTable]: ...


class FileSource:
    def __init__(
        self,
        part: Readable,
        format_name: str,
        read: Reader,
        options: ReadOptions,
    ) -> None:
        self._part, self._read, self._options = part, read, options
        places = part.places
        chosen: Any = answered(options.chosen, "lookalikes", places.file)
        self.log = SourceLog(
            places.file,
            format_name,
            columns=dict(places.columns),
            lookalikes=options.lookalikes,
            lookalikes_of=chosen,
        )
        # What is known before any row is read.
        self.notes: list[str] = []

    def records(self) -> Iterator[Record]:
        for each in self.columns(None):
            yield from each.records() if isinstance(each, OrderColumns) else [each]

    def columns(self, are_stored: Recognise | None) -> Iterator[Record | OrderColumns]:
        log = self.log
        log.rows, log.total_rows, log.notes[:] = 0, None, self.notes
        log.skipped.clear()
        with self._part.table(log, self._options) as table:
            log.total_rows, table.are_stored = table.rows, are_stored
            if not table.rows:
                log.notes.append("The file has a header and no rows.")
                return
            try:
                yield from self._read(table)
            except OpenCell as cell:
                # A format may also read a second table, which is not at hand.
                if not cell.questions and cell.field in table.columns:
                    ask = mark_question if cell.topic == "column" else spelling_question
                    cell.questions = [ask(table, cell)]
                raise
