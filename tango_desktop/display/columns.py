"""What a table shows of each row, in a printed table, in the dashboard and in CSV."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, Literal, TextIO, TypeVar

from tango_core.domain.direction import unmarked
from tango_core.domain.money import amount_text
from tango_core.domain.quantities import quantity_text
from tango_core.domain.spreadsheets import start_csv
from tango_core.domain.text import one_line
from tango_desktop.display import formats

Row = TypeVar("Row")
# A "figure" is shown as it is, and aligned like a number.
Kind = Literal[
    "text", "words", "figure", "count", "number", "money", "percent", "change", "day", "moment", "bar"
]
Tone = Literal["", "good", "bad", "warning", "muted"]
_BAR_CELLS = 16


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
    # A "number"'s decimals.
    places: int = 1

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

    def printed(self, row: Row, currency: str) -> str:
        """For the command line, whose heading names the currency. Blank where it is unknown."""
        if self.instead and (text := self.instead(row)):
            return text
        value = self.value(row)
        if value is None or value == "":
            return ""
        match self.kind:
            case "words":
                return formats.words(value)
            case "count":
                return quantity_text(value)
            case "number":
                return f"{value:,.{self.places}f}"
            case "money":
                return amount_text(value, currency)
            case "percent":
                return f"{value:,.1f}%"
            case "change":
                return f"{value:+,.1f}%"
            case "moment":
                return formats.minute(value)
            case "bar":
                whole, half = _bar_cells(value)
                return "█" * whole + "▌" * half
        return str(value)

    def text(self, row: Row, currency: str) -> str:
        """For the dashboard: on one line, with symbols and the months' names."""
        if self.instead and (text := self.instead(row)):
            return formats.plain(text)
        value = self.value(row)
        if value is None or value == "":
            return formats.UNKNOWN if self.is_figure and value is None else ""
        match self.kind:
            case "money":
                return formats.money(value, currency)
            case "change":
                return formats.change(value)
            case "day" | "moment":
                text = formats.day(value) if self.kind == "day" else formats.moment(value)
                return f" {text}" if text[1] == " " else text
            case "bar":
                whole, half = _bar_cells(value)
                return ("━" * whole + "╸" * half).ljust(_BAR_CELLS)
        return formats.plain(self.printed(row, currency))


def bars(rows: Sequence[Row], figure: Callable[[Row], float | None]) -> Column[Row]:
    """The largest of `rows` fills its bar."""
    longest = max(figure(row) or 0 for row in rows)
    return Column("", lambda row: max(figure(row) or 0, 0) / longest if longest > 0 else None, "bar")


def _bar_cells(share: float) -> tuple[int, int]:
    """The whole ones, and whether half of one follows."""
    return divmod(round(2 * _BAR_CELLS * min(abs(share), 1)), 2)


def write_csv(
    file: TextIO, columns: Sequence[Column[Row]], rows: Iterable[Row], line_end: str = "\r\n"
) -> int:
    """With figures unformatted. Returns how many rows there were."""
    write = start_csv(file, (column.title for column in columns), line_end)
    count = 0
    for row in rows:
        count += 1
        cells = (column.value(row) for column in columns)
        write(one_line(unmarked(cell)) if isinstance(cell, str) else cell for cell in cells)
    return count
