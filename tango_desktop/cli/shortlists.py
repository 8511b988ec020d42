"""Long lists, cut to the rows that matter most."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tango_desktop.display.terminal import say

Item = TypeVar("Item")
USUAL_ROWS = 20
# Saying that so few are left out would take as much room as they do.
_NOT_WORTH_CUTTING = 3


class Shortlist(NamedTuple):
    """What --all and --limit ask for."""

    everything: bool = False
    limit: int | None = None

    def first(self, rows: Sequence[Item], usual: int = USUAL_ROWS) -> Sequence[Item]:
        if self.limit:
            return rows[: self.limit]
        return rows if self.everything or len(rows) <= usual + _NOT_WORTH_CUTTING else rows[:usual]

    def last(self, rows: Sequence[Item], usual: int = USUAL_ROWS) -> Sequence[Item]:
        return self.first(rows[::-1], usual)[::-1]


WHOLE = Shortlist(everything=True)


def say_what_is_cut(
    shown: Sequence[object], rows: Sequence[object], which: str = "first", way: str = "--all"
) -> None:
    if len(shown) < len(rows):
        say(f"The {which} {len(shown):,} of {len(rows):,}. {way} lists them all.", style="dim")
