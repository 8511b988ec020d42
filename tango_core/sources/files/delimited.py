"""Reads CSV and its kin. The separator is the one that gives a header Tango knows."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.header import Header
from tango_core.sources.files.opening import File

SEPARATORS = ",;\t|"
_FIRST_LINES = 200


class Candidate(NamedTuple):
    """A row that may be the header."""

    row: int
    separator: str
    header: Header


def candidates(file: File, encoding: str) -> list[Candidate]:
    """The first rows under each separator, from the top, the widest reading of a row first."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))
    with file.open_text(encoding) as text:
        lines = list(islice(text, _FIRST_LINES))
    if lines and "\0" in lines[0]:
        raise UnreadableFile(
            f"{file.name} is not plain text. Save it as CSV UTF-8, or name its encoding, such as "
            "`--encoding utf-16-le`."
        )
    found = []
    for separator in SEPARATORS:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for number, row in enumerate(islice(rows, limits.HEADER_WITHIN_ROWS), 1):
                if len(row) > limits.MAX_COLUMNS and number == 1:
                    raise UnreadableFile(
                        f"{file.name} has over {limits.MAX_COLUMNS:,} columns. Delete those you do not need."
                    )
                cells = unwrapped(row, separator) or row
                if any(map(str.strip, cells)) and len(cells) <= limits.MAX_COLUMNS:
                    found.append(Candidate(number, separator, Header(cells)))
    return sorted(found, key=lambda each: (each.row, -len(each.header.names)))


def rows_below(file: File, encoding: str, header: Candidate) -> Iterator[list[str]]:
    """Raises `csv.Error` for a row whose quotes do not pair up."""
    with file.open_text(encoding) as text:
        # A title need not be good CSV.
        for _ in islice(csv.reader(text, delimiter=header.separator, skipinitialspace=True), header.row):
            pass
        yield from csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)


def unwrapped(row: list[str], separator: str) -> list[str] | None:
    """The cells of a row that a spreadsheet put, whole, into its first cell."""
    if not row or separator not in row[0] or any(row[1:]):
        return None
    try:
        return next(csv.reader([row[0]], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
