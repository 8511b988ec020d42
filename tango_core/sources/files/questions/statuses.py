"""Status words that Tango does not know, and marks that are neither yes nor no."""

from collections.abc import Mapping
from itertools import islice

from tango_core.domain.advice import option
from tango_core.domain.emails import without_addresses
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion
from tango_core.domain.text import clip, counted
from tango_core.sources.files.batch import OpenCell
from tango_core.sources.files.questions.rows import sample_of
from tango_core.sources.files.table import InputTable

# What a status can be said to mean. Any other word that Tango knows will do too.
MEANINGS = {
    "sale": ("A sale", "counted in sales"),
    "pending": ("A sale that is still to be sent", "counted, and flagged if it waits"),
    "shipped": ("A sale that was sent", "counted in sales"),
    "delivered": ("A sale that has arrived", "counted in sales"),
    "refunded": ("A sale that was refunded", "counted, then taken back"),
    "cancelled": ("No sale: cancelled", "left out of sales"),
    "quote": ("No sale yet: a quote or a draft", "left out of sales"),
}
_MOST_NAMED = 50


class UnknownStatuses(UnreadableFile):
    def __init__(self, table: InputTable, rows: Mapping[str, int], fields: Mapping[str, str]) -> None:
        """For each word, how many rows have it and in which field."""
        named = dict(islice(rows.items(), _MOST_NAMED))
        words = ", ".join(f"'{clip(word, 60)}' ({counted(count, 'row')})" for word, count in named.items())
        more = f" and {len(rows) - _MOST_NAMED:,} more" if len(rows) > _MOST_NAMED else ""
        file, columns, _ = table.places
        names = " and ".join(f"'{columns[field]}'" for field in dict.fromkeys(fields.values()))
        self.cause = f"{file} has words in {names} that may or may not mean a sale: {words}{more}."
        example = option("status", f'"{clip(next(iter(rows)), 60)}=cancelled"')
        super().__init__(
            f"{self.cause} Say what each means, like {example}, and Tango will remember. "
            f"The meanings are {', '.join(MEANINGS)}.",
            [_word_question(table, word, fields[word], count) for word, count in named.items()],
        )


def _word_question(table: InputTable, word: str, field: str, count: int) -> ImportQuestion:
    file = table.places.file
    return ImportQuestion(
        f"What does the status '{clip(without_addresses(word), 30)}' mean?",
        f"{file} has it in {counted(count, 'row')}. Tango remembers your answer.",
        sample_of(table.rows_with(field, word, SAMPLE_ROWS), "date", field),
        tuple(
            Choice(label, Answer("status", meaning, file, word), outcome)
            for meaning, (label, outcome) in MEANINGS.items()
        ),
    )


def mark_question(table: InputTable, cell: OpenCell) -> ImportQuestion:
    name = table.places.columns[cell.field]
    unread = Answer("column", "", cell.file, cell.field)
    refund = Answer("column", name, cell.file, "refund")
    return ImportQuestion(
        f"What does the column '{clip(name, 30)}' hold?",
        f"In {cell.file} it holds more than yes and no.",
        sample_of(table.rows_with(cell.field, cell.cell, SAMPLE_ROWS), "quantity", "price", cell.field),
        (
            Choice("Money that went back", refund, "taken off sales"),
            Choice("Something else: leave it unread", unread, "nothing is taken off"),
        ),
    )
