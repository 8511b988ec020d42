"""What an import asks when a file cannot decide, as data, so that each front end can ask in its own way."""

from collections.abc import Mapping, Sequence
from itertools import islice

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.text import clip, counted

# What a status can be said to mean. Any other word that Tango knows will do too.
MEANINGS = {
    "sale": "A sale",
    "pending": "A sale that is still to be sent",
    "shipped": "A sale that was sent",
    "delivered": "A sale that has arrived",
    "refunded": "A sale that was refunded",
    "cancelled": "No sale: cancelled",
    "quote": "No sale yet: a quote or a draft",
}
_MOST_NAMED = 50


class UnknownStatuses(UnreadableFile):
    def __init__(self, file: str, columns: Sequence[str], rows: Mapping[str, int]) -> None:
        # How many rows have each word.
        self.rows = dict(islice(rows.items(), _MOST_NAMED))
        words = ", ".join(
            f"'{clip(word, 60)}' ({counted(count, 'row')})" for word, count in self.rows.items()
        )
        more = f" and {len(rows) - _MOST_NAMED:,} more" if len(rows) > _MOST_NAMED else ""
        names = " and ".join(f"'{name}'" for name in columns)
        self.cause = f"{file} has words in {names} that may or may not mean a sale: {words}{more}."
        example = clip(next(iter(rows)), 60)
        super().__init__(
            f'{self.cause} Say what each means, like `--status "{example}=cancelled"`, and Tango will '
            f"remember. The meanings are {', '.join(MEANINGS)}."
        )
