"""Printing. A shop's text is never read as markup and never carries terminal escapes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

from tango_core.domain.direction import fenced, unmarked
from tango_core.domain.replies import Reply
from tango_desktop.display.columns import Column, Row

_FIGURE_WIDTH, _PIPE_WIDTH = 8, 200
_ESCAPES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _ESCAPES.sub(" ", unmarked(text))


def _for_stdout(text: str) -> str:
    """A program that reads a pipe would take the fences for part of a name."""
    return fenced(text) if sys.stdout.isatty() else text


def say(text: str = "") -> None:
    print(_for_stdout(printable(text)))


def say_wrapped(text: str, indent: str = "") -> None:
    """Broken between words on a terminal. A pipe gets one line."""
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = textwrap.fill(
            text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
    say(text)


def warn(text: str) -> None:
    """On stderr, so that stdout is ready to paste or pipe."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def print_json(model: BaseModel) -> None:
    print(model.model_dump_json(indent=2, ensure_ascii=True))


def print_notes(notes: Iterable[str]) -> None:
    for position, note in enumerate(notes):
        if not position:
            say()
        say_wrapped(f"Note: {note}", " " * len("Note: "))


def print_done(reply: Reply, as_json: bool, *lines: str) -> None:
    if as_json:
        print_json(reply)
    else:
        say("\n".join(lines))
        print_notes(reply.notes)


def print_table(
    columns: Sequence[Column[Row]], rows: Iterable[Row], currency: str = "", title: str = ""
) -> None:
    """Blank titles give no header. A cell's lines after the first are dimmed."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(text: str) -> Text:
        first, newline, rest = printable(text).partition("\n")
        return Text.assemble(first, (newline + rest, "dim"))

    has_header = any(column.title for column in columns)
    table = Table(box=box.SIMPLE_HEAD, show_header=has_header, show_edge=False, pad_edge=False)
    for column in columns:
        heading, right = _heading(column), column.is_right_aligned
        justify: Literal["right", "left"] = "right" if right else "left"
        table.add_column(Text(printable(heading)), justify=justify, overflow="fold", no_wrap=column.is_figure)
    for row in rows:
        table.add_row(*(cell(column.printed(row, currency)) for column in columns))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    with console.capture() as laid_out:
        if title:
            console.print(Text(printable(title), style="bold"))
        console.print(table)
    # Fenced last, because a name may be wrapped over several lines.
    print(_for_stdout(laid_out.get()), end="")


def fitting(columns: Sequence[Column[Row]], rows: Sequence[Row], currency: str) -> list[Column[Row]]:
    """Without the optional columns that `print_table` has no room for."""
    from rich.cells import cell_len
    from rich.console import Console

    from tango_desktop.display.widths import widths_within

    console = Console()
    texts = (
        [*_heading(each).split("\n"), *(each.printed(row, currency) for row in rows)] for each in columns
    )
    # Its columns are one cell further apart than the dashboard's.
    wanted = [max(map(cell_len, each)) + 1 for each in texts]
    room = console.width if console.is_terminal else _PIPE_WIDTH
    return [columns[at] for at in widths_within(room, columns, wanted)]


def _heading(column: Column[Row]) -> str:
    """A figure's is stacked, to leave the width to names."""
    if not column.is_right_aligned:
        return column.title
    return "\n".join(
        textwrap.wrap(column.title, _FIGURE_WIDTH, break_long_words=False, break_on_hyphens=False)
    )
