"""CSV and its kin. The separator is the one that gives a header Tango knows."""

import csv
from collections.abc import Iterator
from itertools import islice

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.containers.files import File
from tango_core.sources.files.containers.sheet import (
    SEPARATORS,
    Candidate,
    Sheet,
    candidates_among,
    widest_first,
)

_FIRST_LINES = 200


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
                f"{option('encoding', 'utf-16-le')}."
            )
        readings = ((csv.reader(lines, delimiter=mark, skipinitialspace=True), mark) for mark in SEPARATORS)
        return widest_first(
            [each for rows, mark in readings for each in candidates_among(self.name, rows, mark)]
        )

    def rows_below(self, header: Candidate) -> Iterator[list[str]]:
        """Raises `csv.Error` for a row whose quotes do not pair up."""
        with self._file.open_text(self._encoding) as text:
            # A title need not be good CSV.
            for _ in islice(csv.reader(text, delimiter=header.separator, skipinitialspace=True), header.row):
                pass
            yield from csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
