"""Lays a table out for printing. Names wrap, and no figure is cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from typing import Generic

from tango_desktop.display.columns import Column, Row
from tango_desktop.display.wrapping import cells, wrapped_in_column

_GAP = 2
# Names are wrapped to these widths before an optional column is left out, and before the table is parted.
_ROOMY, _CRAMPED = 28, 16
_HANGING = "  "


@dataclass(eq=False)
class Strip(Generic[Row]):
    """A column, with the text of each row."""

    column: Column[Row]
    title: str
    texts: list[str]

    def __post_init__(self) -> None:
        lines = [line for text in self.texts for line in text.split("\n")]
        words = self.title.split()
        halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(len(words)))
        heading = min(map(_widest, halves), default=0)
        # With its heading on two lines, and on one.
        self.wanted = max(_widest(lines), heading)
        self.at_ease = max(self.wanted, cells(self.title))
        self._longest_word = max(heading, _widest([word for line in lines for word in line.split()]))

    def least(self, for_names: int, room: int) -> int:
        """A long word may be an id, which has to stay whole to be copied."""
        if self.column.kind not in ("text", "words"):
            return self.wanted
        return min(self.wanted, max(for_names, min(self._longest_word + len(_HANGING), room // 2)))


class Layout(Generic[Row]):
    """Columns side by side, each with its width."""

    def __init__(self, strips: Sequence[Strip[Row]], room: int) -> None:
        self._widths = widths = {strip: strip.least(_CRAMPED, room) for strip in strips}
        names = [strip for strip in strips if not strip.column.is_figure]
        while self.width > room and (wide := [strip for strip in names if widths[strip] > 2 * _GAP]):
            widths[max(wide, key=widths.__getitem__)] -= 1
        for goal in ("wanted", "at_ease"):
            while self.width < room and (short := [x for x in strips if widths[x] < getattr(x, goal)]):
                widths[min(short, key=widths.__getitem__)] += 1

    @property
    def width(self) -> int:
        return _side_by_side(list(self._widths.values()))

    def heading(self) -> list[str]:
        """None where all titles are blank."""
        if not any(strip.title for strip in self._widths):
            return []
        stacks = [wrapped_in_column(strip.title, width) for strip, width in self._widths.items()]
        height = max(map(len, stacks))
        return [*self._lines([[""] * (height - len(each)) + each for each in stacks]), "─" * self.width]

    def row(self, at: int) -> list[str]:
        stacks = [wrapped_in_column(x.texts[at], width, _HANGING) for x, width in self._widths.items()]
        return list(self._lines(stacks))

    def _lines(self, stacks: list[list[str]]) -> Iterator[str]:
        for texts in zip_longest(*stacks, fillvalue=""):
            padded = (
                padding + text if strip.column.is_right_aligned else text + padding
                for text, (strip, width) in zip(texts, self._widths.items(), strict=True)
                for padding in [" " * (width - cells(text))]
            )
            yield (" " * _GAP).join(padded).rstrip()


def with_room(strips: Sequence[Strip[Row]], room: int) -> list[Strip[Row]]:
    """Without the optional columns that would squeeze the names."""
    shown = list(strips)
    while not _fit(shown, _ROOMY, room) and any(strip.column.optional for strip in shown):
        shown.remove(max(reversed(shown), key=lambda strip: strip.column.optional))
    return shown


def layouts(strips: Sequence[Strip[Row]], room: int) -> list[Layout[Row]]:
    """Columns that do not fit go on in another table, which repeats the names."""
    if _fit(strips, _CRAMPED, room):
        return [Layout(strips, room)]
    names = list(takewhile(lambda strip: not strip.column.is_figure, strips[:2])) or [strips[0]]
    parts: list[list[Strip[Row]]] = [[]]
    for strip in strips[len(names) :]:
        if parts[-1] and not _fit([*names, *parts[-1], strip], _ROOMY, room):
            parts.append([])
        parts[-1].append(strip)
    return [Layout([*names, *part], room) for part in parts]


def _fit(strips: Sequence[Strip[Row]], for_names: int, room: int) -> bool:
    return _side_by_side([strip.least(for_names, room) for strip in strips]) <= room


def _side_by_side(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _widest(texts: Sequence[str]) -> int:
    return max(map(cells, texts), default=0)
