"""Printing, within the terminal's width. A shop's text never carries terminal escapes."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TextIO

from pydantic import BaseModel

from tango_core.domain.direction import fenced, unmarked
from tango_core.domain.replies import Reply
from tango_desktop.display.columns import Column, Row
from tango_desktop.display.table_layout import Strip, layouts, with_room
from tango_desktop.display.wrapping import wrapped

Style = Literal["", "bold", "dim"]
# Of a pipe, and of sentences however wide the terminal is.
USUAL_WIDTH = 100
_NARROWEST = 40
_ESCAPES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES = {"bold": "\x1b[1m", "dim": "\x1b[2m"}
# For a terminal that is not UTF-8, where each would become six characters.
_PLAIN_STROKES = str.maketrans("─█▌▓▒░·–", "-#|+:..-")


def printable(text: str) -> str:
    return _ESCAPES.sub(" ", unmarked(text))


def room(stream: TextIO | None = None) -> int:
    """The width for tables. COLUMNS sets it for a pipe too."""
    if (stream or sys.stdout).isatty():
        return max(shutil.get_terminal_size().columns, _NARROWEST)
    asked = os.environ.get("COLUMNS", "")
    return max(int(asked), _NARROWEST) if asked.isdecimal() else USUAL_WIDTH


def sentence_room(stream: TextIO | None = None) -> int:
    return min(room(stream), USUAL_WIDTH)


def paragraph(text: str, indent: str = "", stream: TextIO | None = None) -> str:
    return "\n".join(wrapped(printable(text), sentence_room(stream), indent))


def say(text: str = "", indent: str = "", style: Style = "") -> None:
    """Broken between words. `indent` starts the lines that go on."""
    _write(paragraph(text, indent), style)


def say_verbatim(text: str) -> None:
    """For what a program reads or a person pastes, which a line break would spoil."""
    _write(printable(text))


def say_answer(answer: str, *scope: str) -> None:
    """What a command leads with. Under it goes what it is about, such as the shop and the days."""
    say(answer, style="bold")
    if any(scope):
        say(" · ".join(filter(None, scope)), style="dim")


def warn(text: str, indent: str = "") -> None:
    """On stderr, so that stdout is ready to paste or pipe."""
    sys.stdout.flush()
    print(paragraph(text, indent, sys.stderr), file=sys.stderr)


def print_json(model: BaseModel) -> None:
    print(model.model_dump_json(indent=2, ensure_ascii=True))


def print_notes(notes: Iterable[str]) -> None:
    for position, note in enumerate(notes):
        if not position:
            say()
        say(f"Note: {note}", " " * len("Note: "))


def print_done(reply: Reply, as_json: bool, *lines: str) -> None:
    if as_json:
        print_json(reply)
    else:
        say("\n".join(lines))
        print_notes(reply.notes)


def print_table(
    columns: Sequence[Column[Row]],
    rows: Iterable[Row],
    currency: str = "",
    title: str = "",
    under: Callable[[Row], str] | None = None,
) -> None:
    """After an empty line. Blank titles give no header. `under` gives a row more lines, at full width."""
    rows, width = list(rows), room()
    strips = _strips(columns, rows, currency)
    shown = with_room(strips, width)
    for position, layout in enumerate(layouts(shown, width)):
        say()
        if title:
            say(f"{title}, continued" if position else title, style="bold")
        for line in layout.heading():
            _write(line)
        for at, row in enumerate(rows):
            _write("\n".join(layout.row(at)))
            if under and not position and (more := under(row)):
                say("  " + more.replace("\n", "\n  "), style="dim")
    if left_out := [strip.title for strip in strips if strip not in shown]:
        say(f"No room for: {', '.join(left_out)}. A wider window or --json has every column.", style="dim")


def fitting(columns: Sequence[Column[Row]], rows: Sequence[Row], currency: str) -> list[Column[Row]]:
    """Without the optional columns that `print_table` has no room for."""
    strips = _strips(columns, rows, currency)
    shown = with_room(strips, room())
    left_out = [strip.column for strip in strips if strip not in shown]
    return [column for column in columns if column not in left_out]


def _strips(columns: Sequence[Column[Row]], rows: Sequence[Row], currency: str) -> list[Strip[Row]]:
    """Without the columns that are blank all the way down."""
    strips = [
        Strip(column, printable(column.title), [printable(column.printed(row, currency)) for row in rows])
        for column in columns
    ]
    return [strip for strip in strips if any(strip.texts)] or strips


def _write(text: str, style: Style = "") -> None:
    # A program that reads a pipe would take the fences for part of a name.
    if sys.stdout.isatty():
        text = fenced(text)
        if not (sys.stdout.encoding or "utf-8").lower().startswith("utf"):
            text = text.translate(_PLAIN_STROKES)
        if style and _has_styles():
            text = f"{_STYLES[style]}{text}\x1b[0m"
    print(text)


def _has_styles() -> bool:
    from rich.console import Console

    console = Console()
    return bool(console.color_system) and not (console.no_color or console.legacy_windows)
