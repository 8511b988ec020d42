"""Dates and numbers that can be read in two ways."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion
from tango_core.sources.files import dates, numerals
from tango_core.sources.files.batch import OpenCell
from tango_core.sources.files.questions.rows import sample_of
from tango_core.sources.files.table import InputTable


class _Kind(NamedTuple):
    text: str
    cause: str
    labels: dict[str, str]
    readings: Callable[[str], Mapping[Any, Any]]
    # In a way that cannot be misread in its turn.
    spelt: Callable[[Any], str]


_KINDS = {
    "date_order": _Kind(
        "Is the day or the month first?",
        "The dates in {file} do not show it.",
        {"dmy": "Day first", "mdy": "Month first"},
        dates.readings_of,
        lambda moment: f"{moment.day} {moment:%b %Y}",
    ),
    "decimal": _Kind(
        "Which is the decimal mark?",
        "The numbers in {file} do not show whether a mark sets off decimals or thousands.",
        {"point": "The point", "comma": "The comma"},
        numerals.readings_of,
        lambda value: f"{value.normalize():f}",
    ),
}
_YEAR_FIRST = (
    "The dates in {file} may also start with the year. If so, write the years in full, and import it again."
)


def spelling_question(table: InputTable, cell: OpenCell) -> ImportQuestion:
    kind, file = _KINDS[cell.topic], table.places.file

    def tells(spelling: str) -> bool:
        readings = kind.readings(spelling)
        return len({readings[value] for value in cell.values if value in readings}) == len(cell.values)

    # From the start, the middle and the end, which shows the time that a file covers.
    spellings = list(table.distinct(cell.field))
    stretches = spellings, spellings[len(spellings) // 2 :], reversed(spellings)
    telling = dict.fromkeys(filter(None, (next(filter(tells, some), "") for some in stretches)))
    rows = [row for spelling in telling for row in table.rows_with(cell.field, spelling, 1)][:SAMPLE_ROWS]
    readings = [row.read(kind.readings, cell.field) for row in rows]
    choices = (
        Choice(
            kind.labels[value],
            Answer(cell.topic, value, file),
            " · ".join(kind.spelt(each[value]) for each in readings),
        )
        for value in cell.values
    )
    cause = _YEAR_FIRST if cell.topic == "date_order" and dates.may_start_with_the_year(cell.cell) else ""
    return ImportQuestion(
        kind.text, (cause or kind.cause).format(file=file), sample_of(rows, cell.field), tuple(choices)
    )
