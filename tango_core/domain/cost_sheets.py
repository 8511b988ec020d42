"""How a table of costs stands to those imported before, where their rows are not quite alike."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tango_core.domain.text import fold


class Typed(NamedTuple):
    id: int
    key: str
    file: str
    day: int
    amount: int
    category: str
    name: str
    lookup: str
    channel: str
    description: str

    @property
    def about(self) -> tuple[str, ...]:
        return self.category, fold(self.name), self.lookup

    @property
    def details(self) -> tuple[str, str]:
        return fold(self.channel), fold(self.description)


def described_once(earlier: Sequence[Typed], new: Sequence[Typed]) -> dict[Typed, int]:
    """The id of the new row that repeats each, where only one of the two has a description or channel."""
    waiting, pairs = defaultdict(list), {}
    for row in earlier:
        waiting[row.day, row.amount, row.about].append(row)
    for row in new:
        alike = waiting.get((row.day, row.amount, row.about), [])
        for other in alike:
            if all(a == b or not (a and b) for a, b in zip(row.details, other.details, strict=True)):
                pairs[other] = row.id
                alike.remove(other)
                break
    return pairs


def corrected(
    sheet: Sequence[Typed], dropped: Sequence[Typed], new: Sequence[Typed], days: range
) -> list[int]:
    """Of the rows that a file of this name had and has `dropped`, those that are not just another time's."""
    is_the_same_sheet = len(dropped) < len(sheet)
    starts_alike = is_the_same_sheet and min(row.day for row in sheet) == days.start
    repriced = {(row.day, row.about, row.details) for row in new}
    redated = {(row.amount, row.about, row.details) for row in new}
    return [
        row.id
        for row in dropped
        if (is_the_same_sheet and row.day in days)
        or (row.day, row.about, row.details) in repriced
        or (starts_alike and (row.amount, row.about, row.details) in redated)
    ]
