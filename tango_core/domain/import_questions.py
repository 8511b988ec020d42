"""What an import asks when a file cannot decide, as data, so that each front end can ask in its own way.

A refusal carries its `questions`. The answers of the chosen choices go into the next attempt.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tango_core.domain.emails import without_addresses
from tango_core.domain.text import clip, one_line

Topic = Literal[
    "encoding",
    "column",
    "date_order",
    "decimal",
    "status",
    "discount",
    "channel",
    "lookalikes",
    "currency",
    "shop",
]
SAMPLE_ROWS = 3
_CELL_CHARACTERS = 40


class Answer(NamedTuple):
    """An option's value. Unlike the option, it is about one file, since the others were not shown."""

    topic: Topic
    value: str
    # Blank for the whole import.
    file: str = ""
    # The field of a column, the word of a status, or the kind of lookalike.
    of: str = ""


class Choice(NamedTuple):
    label: str
    answer: Answer
    # What it makes of the sample.
    outcome: str = ""


class Sample(NamedTuple):
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> "Sample":
        """Without email addresses, so that it is safe wherever it is shown or kept."""
        return cls(tuple(map(_shown, headings)), tuple(tuple(map(_shown, row)) for row in rows))


@dataclass(frozen=True)
class ImportQuestion:
    """No choice is the default."""

    text: str
    # Why it is asked. It names the file, and no option.
    cause: str
    sample: Sample = Sample()  # noqa: RUF009
    choices: tuple[Choice, ...] = ()
    # Where a typed value will do too: its answer, with what to type as the outcome.
    other: Choice | None = None


@dataclass(frozen=True, kw_only=True)
class ColumnsQuestion(ImportQuestion):
    """Any of the sample's columns can be given to each field."""

    file: str
    # Whole, where the sample's headings are cut short.
    columns: tuple[str, ...]
    # The column that each field has so far.
    found: Mapping[str, str]

    def answers(self, chosen: Mapping[str, str | None]) -> list[Answer]:
        return [
            Answer("column", name or "", self.file, field)
            for field, name in chosen.items()
            if name != self.found.get(field)
        ]


def which_shop(cause: str, sample: Sample | None = None, shops: Iterable[str] = ()) -> ImportQuestion:
    choices = tuple(Choice(name, Answer("shop", name)) for name in shops)
    new = Choice("A new shop", Answer("shop", ""), "Its name")
    return ImportQuestion("Which shop is this for?", cause, sample or Sample(), choices, new)


def answered(answers: Iterable[Answer], topic: Topic, file: str = "") -> dict[str, str]:
    """The latest values, by what each is of."""
    return {each.of: each.value for each in answers if each.topic == topic and each.file in ("", file)}


def _shown(cell: object) -> str:
    return clip(without_addresses(one_line(str(cell))), _CELL_CHARACTERS)
