"""A file's rows, read once and kept in a temporary file, so that a format can look ahead cheaply."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tango_core.accounts.order_columns import OrderColumns, Recognise
from tango_core.domain.import_questions import ImportQuestion
from tango_core.domain.records import Record, SourceLog
from tango_core.domain.text import some_of
from tango_core.sources.files.batch import Batch, Places, Row
from tango_core.sources.files.block import ROW, Block
from tango_core.sources.files.cells import keyword
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.options import Answers, DateOrder, DecimalMark, ReadOptions
from tango_core.sources.files.recalled import Recalled
from tango_core.sources.files.spool import Spool

Reader = Callable[["InputTable"], Iterator[Record | OrderColumns]]
_MOST_EXAMPLES = 10_005


@dataclass(frozen=True)
class Format:
    name: str
    # Where the fields are, or None for another format's header. Raises `Unsuitable` to refuse the file.
    recognise: Callable[[Header], Columns | None]
    read: Reader
    # Fields that a row of data fills and a totals row does not; the first two that the file has are used.
    anchors: tuple[str, ...]
    # For rows that the platform adds to its table. It is tried on their cells, joined by spaces.
    remarks: re.Pattern[str] | None = None


class Unsuitable(Exception):
    """Completes a sentence that starts with the file's name."""

    def __init__(self, reason: str, *questions: ImportQuestion) -> None:
        super().__init__(reason)
        self.questions = questions


class Unknown(Unsuitable):
    """Nothing suggests that the table is a shop's."""


class UnnamedColumns(Unsuitable):
    """Naming its columns may help."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause} {fix}")
        self.cause = cause.removesuffix(".") + "."


class UnknownHeader(Unknown, UnnamedColumns):
    """It may still be a shop's, in other words."""


class InputTable:
    def __init__(
        self,
        log: SourceLog,
        header: Header,
        columns: Columns,
        places: Places,
        options: ReadOptions,
        as_of: datetime,
        spool: IO[bytes],
    ) -> None:
        self.log = log
        self.header = header
        self.columns = columns
        self.options = options = options.of(places.file)
        # With what was said about this import's earlier files, so that a year of them asks once.
        just_now = replace(options.answers.get(header.mark, Answers()), channels={})
        self.earlier = options.earlier_answers.get(header.mark, Answers()).updated(just_now)
        self.recalled = Recalled(self.earlier)
        statuses = {keyword(word): meaning for word, meaning in options.statuses.items()}
        given = Answers(options.date_order, options.decimal, options.discount, statuses)
        options.keep(header.mark, given)
        # All that the merchant has said of how to read its cells.
        self.answers = replace(self.earlier.updated(given), channels={})
        self.as_of = as_of
        self.places = places
        self.rows = 0
        # The names of columns that no field takes.
        self.unused: Sequence[str] = ()
        # The text above its header.
        self.preamble: Callable[[], str] = str
        # Fields with text in at least one row.
        self.filled: set[str] = set()
        self.spool = Spool(spool)
        # Set where the shop can tell which orders it has, and then how many those were.
        self.are_stored: Recognise | None = None
        self.unread_orders = 0
        self._remarks: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def append(self, numbers: Sequence[int], columns: Mapping[str, Any]) -> None:
        """Each field's cells are a list or Arrow's array."""
        self.rows += len(numbers)
        cells = {field: _texts(columns[field]) for field in self.columns}
        self.spool.append(pa.record_batch({ROW: np.asarray(numbers, np.int64), **cells}))
        for field in cells.keys() - self.filled:
            if pc.max(pc.binary_length(cells[field])).as_py() and any(
                map(str.strip, pc.unique(cells[field]).to_pylist())
            ):
                self.filled.add(field)

    def blocks(self, *fields: str) -> Iterator[Block]:
        """From the top, with all fields unless some are named."""
        return (Block(self.places, cells).only(*fields) for cells in self.spool)

    def batches(self, *fields: str) -> Iterator[Batch]:
        return (batch for block in self.blocks(*fields) for batch in block.batches())

    def numbers(self, *fields: str, usual: DecimalMark | None = None) -> Numbers:
        """A parser for fields that share one decimal mark. `usual` is the one that the platform writes."""
        mark, used = self.earlier.decimal or usual, partial(self.recalled.use, "decimal")
        return Numbers(self.options.decimal, lambda: self.distinct(*fields), mark, used)

    def dates(self, *fields: str, usual: DateOrder | None = None) -> Dates:
        """A parser for fields that share one order of day and month."""
        earlier, used = self.earlier.date_order, partial(self.recalled.use, "date_order")
        return Dates(self.options.date_order, lambda: self.distinct(*fields), usual, earlier, used)

    def remark(self, note: str, example: str) -> None:
        """Gathers examples for one note, which shows them in place of `{}`."""
        if len(examples := self._remarks[note]) < _MOST_EXAMPLES:
            examples[example] = None

    def write_notes(self) -> None:
        """What was recalled comes first, since the tray shows only a few."""
        self.log.notes[:0] = self.recalled.notes()
        self.log.notes += [
            note.replace("{}", some_of(examples) + (" at least" if len(examples) == _MOST_EXAMPLES else ""))
            for note, examples in self._remarks.items()
        ]

    def distinct(self, *fields: str) -> Iterable[str]:
        """Every spelling in these fields, with few repeats."""
        for block in self.blocks(*fields):
            for field in filter(self.columns.__contains__, fields):
                yield from pc.unique(block.cells[field]).to_pylist()

    def rows_with(self, field: str, cell: str, most: int) -> list[Row]:
        """The first that have that cell."""
        rows: list[Row] = []
        for block in self.blocks():
            has_it = pc.equal(pc.utf8_trim_whitespace(block.cells[field]), cell.strip())
            found = block.take(np.flatnonzero(has_it)[: most - len(rows)]).batch()
            rows += found.rows(0, len(found))
            if len(rows) == most:
                break
        return rows


def _texts(column: Any) -> Any:
    if isinstance(column, pa.Array):
        return column
    # JSON can spell half a character, which UTF-8 cannot.
    return pa.array([cell.encode(errors="replace") for cell in column], pa.string())
