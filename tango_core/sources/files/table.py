"""A file's rows, read once and kept in a temporary file, so that a format can look ahead cheaply."""

import marshal
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import IO, Any

from tango_core.domain.records import Record, SourceLog
from tango_core.domain.text import some_of
from tango_core.sources.files.batch import ORIGIN, Batch, Places
from tango_core.sources.files.cells import keyword
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.options import Answers, DateOrder, DecimalMark, ReadOptions

_BETWEEN_CELLS = "\0"
_MOST_EXAMPLES = 10_005


@dataclass(frozen=True)
class Format:
    name: str
    # Where the fields are, or None for another format's header. Raises `Unsuitable` to refuse the file.
    recognise: Callable[[Header], Columns | None]
    read: Callable[["InputTable"], Iterator[Record]]
    # Fields that a row of data fills and a totals row does not; the first two that the file has are used.
    anchors: tuple[str, ...]


class Unsuitable(Exception):
    """Completes a sentence that starts with the file's name."""


class Unknown(Unsuitable):
    """Nothing suggests that the table is a shop's."""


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
        self.options = options
        self.earlier = options.earlier_answers.get(header.mark, Answers())
        statuses = {keyword(word): meaning for word, meaning in options.statuses.items()}
        options.keep(header.mark, Answers(options.date_order, options.decimal, options.discount, statuses))
        self.as_of = as_of
        self.places = places
        self.rows = 0
        # The names of columns that no field takes.
        self.unused: Sequence[str] = ()
        # Fields with text in at least one row.
        self.filled: set[str] = set()
        self._spool = spool
        self._extents: list[dict[str, tuple[int, int]]] = []
        self._remarks: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def append(self, numbers: list[int], rows: Sequence[Sequence[str]]) -> None:
        self.rows += len(rows)
        extents = {"": self._write(numbers)}
        for field, position in self.columns.items():
            column = list(map(itemgetter(position), rows))
            extents[field] = self._write(_packed(column))
            if field not in self.filled and any(map(str.strip, column)):
                self.filled.add(field)
        self._extents.append(extents)

    def batches(self, *fields: str) -> Iterator[Batch]:
        """From the top, with all fields unless some are named."""
        wanted = [field for field in fields or self.columns if field in self.columns]
        wanted += [field for field in self.columns if field.startswith(ORIGIN) and field not in wanted]
        for extents in self._extents:
            numbers, *columns = (self._read(*extents[field]) for field in ("", *wanted))
            yield Batch(self.places, numbers, dict(zip(wanted, columns, strict=True)))

    def numbers(self, *fields: str, usual: DecimalMark | None = None) -> Numbers:
        """A parser for fields that share one decimal mark. `usual` is the one that the platform writes."""
        return Numbers(self.options.decimal, lambda: self.distinct(*fields), self.earlier.decimal or usual)

    def dates(self, *fields: str, usual: DateOrder | None = None) -> Dates:
        """A parser for fields that share one order of day and month."""
        return Dates(self.options.date_order, lambda: self.distinct(*fields), usual, self.earlier.date_order)

    def remark(self, note: str, example: str) -> None:
        """Gathers examples for one note, which shows them in place of `{}`."""
        if len(examples := self._remarks[note]) < _MOST_EXAMPLES:
            examples[example] = None

    def remarks(self) -> list[str]:
        return [
            note.replace("{}", some_of(examples) + (" at least" if len(examples) == _MOST_EXAMPLES else ""))
            for note, examples in self._remarks.items()
        ]

    def distinct(self, *fields: str) -> Iterable[str]:
        """Every spelling in these fields, with few repeats."""
        recent: set[str] = set()
        for batch in self.batches(*fields):
            new = (
                set[str]().union(*(batch.columns[field] for field in fields if field in batch.columns))
                - recent
            )
            recent = recent | new if len(recent) < 2_000 else new
            yield from new

    def _write(self, value: str | list[int] | list[str]) -> tuple[int, int]:
        return self._spool.tell(), self._spool.write(marshal.dumps(value, 2))

    def _read(self, start: int, size: int) -> Any:
        self._spool.seek(start)
        value = marshal.loads(self._spool.read(size))
        return value.split(_BETWEEN_CELLS) if isinstance(value, str) else value


def _packed(column: list[str]) -> str | list[str]:
    """One long text is written and read several times as fast as many short ones."""
    joined = _BETWEEN_CELLS.join(column)
    return joined if joined.count(_BETWEEN_CELLS) == len(column) - 1 else column
