"""Which of a table's columns is which, with its first cells to go by."""

from collections.abc import Iterable
from contextlib import suppress
from csv import Error as CsvError
from itertools import islice
from os import PathLike

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import SAMPLE_ROWS, ColumnsQuestion, Sample
from tango_core.sources.files import column_map
from tango_core.sources.files.containers import sheets_at
from tango_core.sources.files.containers.sheet import Candidate, Sheet, unwrapped
from tango_core.sources.files.formats import recognise
from tango_core.sources.files.formats.plain_columns import ORDER_LINES, PRODUCTS
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.table import Unsuitable

_FIELDS = ORDER_LINES | {field: PRODUCTS[field] for field in ("stock", "cost", "supplier")}


def columns_question(sheet: Sheet, tops: list[Candidate], cause: str = "") -> ColumnsQuestion:
    top = _known(tops) or max(tops, key=lambda each: sum(map(bool, each.header.names)))
    names, rows = top.header.names, []
    with suppress(CsvError):
        rows = [unwrapped(row, top.separator) or row for row in islice(sheet.rows_below(top), SAMPLE_ROWS)]
    named = {name: at for at, name in enumerate(names) if name}
    return ColumnsQuestion(
        "Which column is which?",
        cause or f"These are the columns of {sheet.name}.",
        Sample.of(named, ([row[at] if row[at:] else "" for at in named.values()] for row in rows)),
        file=sheet.name,
        columns=tuple(named),
        found={field: names[at] for field, at in top.header.find(_FIELDS).items()},
    )


def columns_of(paths: Iterable[str | PathLike[str]], options: ReadOptions) -> ColumnsQuestion:
    """For someone who wants to name them unasked: of the first table that Tango does not know, if any."""
    sheets = sheets_at(paths, options.encoding_of, [])
    mapped = column_map.applied([(sheet, sheet.candidates()) for sheet in sheets], options)
    if not (headed := [each for each in mapped if each[1]]):
        raise UnreadableFile("The files are empty. Export them again.")
    return columns_question(*min(headed, key=lambda each: _known(each[1]) is not None))


def _known(tops: list[Candidate]) -> Candidate | None:
    with suppress(Unsuitable):
        return recognise(tops)[0]
    return None
