"""CSV and its kin. The separator is the one that gives a header Tango knows."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO, TextIOWrapper
from itertools import chain, islice

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.containers.files import File
from tango_core.sources.files.containers.sheet import (
    SEPARATORS,
    Candidate,
    Sheet,
    Stretch,
    candidates_among,
    widest_first,
)

_FIRST_LINES = 200
_STRETCH_CHARACTERS = 900_000
# Files with tabs often quote nothing, and then a name such as `"Best Dad" mug` is just text.
_BARE_QUOTES = re.compile(r'(?<=\t)"(?:[^"\t\r\n]|"")*+"[^\t\r\n]+(?=\t)')


class TextSheet(Sheet):
    is_csv = True

    def __init__(self, file: File, encoding: str) -> None:
        super().__init__(file.name, file.stem, file.modified_at)
        self._file, self._encoding = file, encoding

    def candidates(self) -> list[Candidate]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))
        with self._file.open_text(self._encoding) as text:
            lines = list(islice(text, _FIRST_LINES))
        if lines and "\0" in lines[0]:
            raise UnreadableFile(
                f"{self.name} is not plain text. Save it as CSV UTF-8, or name its encoding, such as "
                f"{option('encoding', 'utf-16-le')}.",
                [self._file.encoding_question()],
            )
        readings = ((csv.reader(lines, delimiter=mark, skipinitialspace=True), mark) for mark in SEPARATORS)
        return widest_first(
            [each for rows, mark in readings for each in candidates_among(self.name, rows, mark)]
        )

    def rows_below(self, header: Candidate) -> Iterator[list[str]]:
        """Raises `csv.Error` for a row whose quotes do not pair up."""
        return (row for stretch in self.stretches_below(header) for row in stretch.rows)

    def stretches_below(self, header: Candidate) -> Iterator[Stretch]:
        with self._file.open_text(self._encoding) as file:
            # A title need not be good CSV.
            for _ in islice(csv.reader(file, delimiter=header.separator, skipinitialspace=True), header.row):
                pass
            while text := _stretch(file):
                is_short = len(text) <= limits.MAX_CELL_CHARACTERS
                yield Stretch(text if is_short else "", self._rows(text, file, header.separator))

    def _rows(self, text: str, rest: Iterable[str], separator: str) -> Iterator[list[str]]:
        """Its last row may go on in the `rest` of the file."""
        lines = StringIO(text, newline="").readlines()
        if separator == "\t":
            lines = [_BARE_QUOTES.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', x) for x in lines]
        reader = csv.reader(chain(lines, rest), delimiter=separator, skipinitialspace=True, strict=True)
        with self._file.reading(self._encoding):
            while reader.line_num < len(lines):
                yield next(reader)


def _stretch(file: TextIOWrapper) -> str:
    """Whole lines and, as far as counting quotes can tell, whole rows."""
    parts = [file.read(_STRETCH_CHARACTERS), file.readline()]
    quotes = sum(part.count('"') for part in parts)
    while quotes % 2 and parts[-1] and len(parts) < _FIRST_LINES:
        parts.append(file.readline())
        quotes += parts[-1].count('"')
    return "".join(parts)
