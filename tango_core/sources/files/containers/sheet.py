"""One table of text cells, whatever it was stored in."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from csv import Error as CsvError
from csv import reader
from datetime import date, datetime, time
from itertools import islice
from typing import NamedTuple

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.header import Header

SEPARATORS = ",;\t|"
# A float holds this many digits exactly.
_DIGITS = 15


class Candidate(NamedTuple):
    """A row that may be the header."""

    row: int
    separator: str
    header: Header


class Stretch(NamedTuple):
    """Some rows. Whoever does not use their text must read all of `rows` before the next stretch."""

    text: str
    rows: Iterable[list[str]]


class Sheet:
    # Whether its text may start with the apostrophe that keeps a spreadsheet from running it.
    is_csv = False
    # Its name is then a table's, and says what it holds.
    is_in_database = False
    # Its file's.
    folder = ""

    def __init__(self, name: str, title: str, modified_at: datetime) -> None:
        """`name` is for messages, and `title` is the file's, sheet's or table's own."""
        self.name, self.title, self.modified_at = name, title, modified_at
        # Among others, one that Tango does not know is passed over, where alone it would be refused.
        self.is_one_of_many = False

    def candidates(self) -> list[Candidate]:
        """The likeliest first."""
        raise NotImplementedError

    def rows_below(self, header: Candidate) -> Iterator[list[str]]:
        raise NotImplementedError

    def stretches_below(self, header: Candidate) -> Iterator[Stretch]:
        yield Stretch("", self.rows_below(header))


# A sheet, and the rows that may be its header.
Headed = tuple[Sheet, list[Candidate]]


class RowSheet(Sheet):
    def __init__(
        self,
        name: str,
        title: str,
        modified_at: datetime,
        rows: Callable[[], Iterable[Iterable[object]]],
        header: list[str] | None = None,
    ) -> None:
        """Without a `header`, it is among the first rows."""
        super().__init__(name, title, modified_at)
        self._rows, self._header = rows, header

    def candidates(self) -> list[Candidate]:
        if self._header is not None:
            return candidates_among(self.name, [self._header], ",", first_row=0)
        rows = list(islice(self._texts(), limits.HEADER_WITHIN_ROWS))
        # A CSV file opened with the wrong separator ends up in the first column.
        return widest_first([each for mark in SEPARATORS for each in candidates_among(self.name, rows, mark)])

    def rows_below(self, header: Candidate) -> Iterator[list[str]]:
        return islice(self._texts(), header.row, None)

    def _texts(self) -> Iterator[list[str]]:
        return (list(map(cell_text, row)) for row in self._rows())


def candidates_among(
    name: str, rows: Iterable[list[str]], separator: str, first_row: int = 1
) -> list[Candidate]:
    found = []
    with suppress(CsvError):
        for number, row in enumerate(islice(rows, limits.HEADER_WITHIN_ROWS), first_row):
            if len(row) > limits.MAX_COLUMNS and number == first_row:
                raise UnreadableFile(
                    f"{name} has over {limits.MAX_COLUMNS:,} columns. Delete those you do not need."
                )
            cells = unwrapped(row, separator) or row
            if any(map(str.strip, cells)) and len(cells) <= limits.MAX_COLUMNS:
                found.append(Candidate(number, separator, Header(cells)))
    return found


def widest_first(candidates: list[Candidate]) -> list[Candidate]:
    """From the top, and the widest reading of a row first."""
    return sorted(candidates, key=lambda each: (each.row, -sum(map(bool, each.header.names))))


def unwrapped(row: list[str], separator: str) -> list[str] | None:
    """The cells of a row that a spreadsheet put, whole, into its first cell."""
    if not row or separator not in row[0] or any(row[1:]):
        return None
    try:
        return next(reader([row[0]], delimiter=separator, skipinitialspace=True, strict=True))
    except CsvError:
        return None


def cell_text(value: object) -> str:
    """A typed value, spelt so that it can be read in one way only."""
    match value:
        case str():
            return value
        case None | bytes():
            return ""
        case bool():
            return str(value).lower()
        case float() if abs(value) >= 10**_DIGITS:
            # Its last digits are lost, and this spelling is refused for that.
            return f"{value:.5E}"
        case float():
            text = f"{value:.{_DIGITS}g}"
            # 1.234 could be taken for a thousand and more.
            return text + "0" * (text[-4:-3] == ".")
        case date() | time():
            return value.isoformat()
    return str(value)
