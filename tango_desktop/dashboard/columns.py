"""What a table shows of each row, and how the columns share its width."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, Literal, TypeVar

from rich.cells import cell_len, set_cell_size

from tango_core.domain.direction import fenced
from tango_core.domain.quantities import quantity_text
from tango_desktop.dashboard import wording

Row = TypeVar("Row")
Kind = Literal["text", "words", "count", "number", "money", "percent", "change", "day", "moment", "bar"]
Tone = Literal["", "good", "bad", "warning", "muted"]
GAP = 2
_BAR_CELLS = 16
_LAST_OPTION = re.compile(r" [-/] [^-/]+$")
# Names are cut to these widths before an optional column is dropped, and before a needed one is.
_ROOMY, _CRAMPED = 24, 8


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    # An attribute's name, or a function of the row. The value is what gets sorted and exported.
    source: str | Callable[[Row], Any]
    kind: Kind = "text"
    # In a narrow table the highest go first. Those at 0 stay.
    optional: int = 0
    # What a paged source calls this order.
    sort: str | None = None
    tone: Callable[[Row], Tone] | None = None
    # Text to show in place of the value, unless it is blank.
    instead: Callable[[Row], str] | None = None

    @property
    def is_figure(self) -> bool:
        return self.kind not in ("text", "words", "bar")

    @property
    def is_right_aligned(self) -> bool:
        return self.is_figure and self.kind not in ("day", "moment")

    def value(self, row: Row) -> Any:
        return (attrgetter(self.source) if isinstance(self.source, str) else self.source)(row)

    def tone_of(self, row: Row) -> Tone:
        if self.tone:
            return self.tone(row)
        value = self.value(row)
        if self.kind in ("change", "bar") and value:
            return "good" if value > 0 else "bad"
        return "muted" if value is None else ""

    def text(self, row: Row, currency: str) -> str:
        if self.instead and (text := self.instead(row)):
            return wording.plain(text)
        value = self.value(row)
        if value is None or value == "":
            return wording.UNKNOWN * (self.is_figure and value is None)
        match self.kind:
            case "words":
                return wording.plain(wording.words(value))
            case "count":
                return quantity_text(value)
            case "number":
                return f"{value:,.1f}"
            case "money":
                return wording.money(value, currency)
            case "percent":
                return f"{value:,.1f}%"
            case "change":
                return wording.change(value)
            case "day" | "moment":
                text = wording.day(value) if self.kind == "day" else wording.moment(value)
                return f" {text}" if text[1] == " " else text
            case "bar":
                whole, half = divmod(round(2 * _BAR_CELLS * min(abs(value), 1)), 2)
                return ("━" * whole + "╸" * half).ljust(_BAR_CELLS)
        return wording.plain(str(value))


def fitted(text: str, width: int, right: bool) -> str:
    """Exactly `width` cells. A cut name keeps its last option: only "/ M" tells it from "/ L"."""
    if (spare := width - cell_len(text)) >= 0:
        return " " * spare + text if right else text + " " * spare
    option = _LAST_OPTION.search(text)
    tail = option[0] if option and 2 * cell_len(option[0]) < width else ""
    return fenced(f"{set_cell_size(text, width - cell_len(tail) - 1)}…{tail}")


def widths_within(room: int, columns: Sequence[Column[Any]], wanted: Sequence[int]) -> dict[int, int]:
    """By position, for the columns that are shown. Only text is ever cut: a cut figure is a wrong one."""

    def least(at: int, text_width: int) -> int:
        return min(wanted[at], text_width) if columns[at].kind == "text" else wanted[at]

    def spare(widths: dict[int, int]) -> int:
        return room - sum(widths.values()) - GAP * (len(widths) - 1)

    shown = list(range(len(columns)))
    while len(shown) > 1:
        last = max(shown, key=lambda at: (columns[at].optional, at))
        if spare({at: least(at, _ROOMY if columns[last].optional else _CRAMPED) for at in shown}) >= 0:
            break
        shown.remove(last)
    widths = {at: least(at, _CRAMPED) for at in shown}
    while spare(widths) > 0 and (short := [at for at in shown if widths[at] < wanted[at]]):
        widths[min(short, key=widths.__getitem__)] += 1
    for turn in range(spare(widths)):
        widths[shown[turn % len(shown)]] += 1
    return widths
