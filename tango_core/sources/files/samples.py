"""A table's columns and first cells, for someone who is about to map them."""

from collections.abc import Iterable
from contextlib import suppress
from csv import Error as CsvError
from itertools import islice
from os import PathLike
from typing import NamedTuple

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import column_map
from tango_core.sources.files.containers import sheets_at
from tango_core.sources.files.containers.sheet import Candidate, unwrapped
from tango_core.sources.files.formats import recognise
from tango_core.sources.files.formats.plain_columns import ORDER_LINES, PRODUCTS
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.table import Unsuitable

_ROWS = 3


class Sample(NamedTuple):
    name: str
    # By column.
    cells: dict[str, list[str]]
    # The column that each field has so far.
    found: dict[str, str]


def sample_of(paths: Iterable[str | PathLike[str]], options: ReadOptions) -> Sample:
    """Of the first table that Tango does not know, or else of the first."""
    sheets = [sheet for path in paths for sheet in sheets_at(path, options.encoding, [])]
    headed = [
        each
        for each in column_map.applied([(sheet, sheet.candidates()) for sheet in sheets], options)
        if each[1]
    ]
    if not headed:
        raise UnreadableFile("The files are empty. Export them again.")
    sheet, tops = min(headed, key=lambda each: _known(each[1]) is not None)
    top = _known(tops) or max(tops, key=lambda each: sum(map(bool, each.header.names)))
    header, rows = top.header, []
    with suppress(CsvError):
        rows = [unwrapped(row, top.separator) or row for row in islice(sheet.rows_below(top), _ROWS)]
    cells = {
        name: [row[at] for row in rows if row[at:] and row[at]]
        for at, name in enumerate(header.names)
        if name
    }
    columns = header.find(ORDER_LINES | {field: PRODUCTS[field] for field in ("stock", "cost", "supplier")})
    return Sample(sheet.name, cells, {field: header.names[at] for field, at in columns.items()})


def _known(tops: list[Candidate]) -> Candidate | None:
    with suppress(Unsuitable):
        return recognise(tops)[0]
    return None
