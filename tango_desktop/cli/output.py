"""Printing. A shop's text is never read as markup and never carries terminal escapes."""

import re
from collections.abc import Collection, Iterable, Sequence

from pydantic import BaseModel

_ESCAPES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _ESCAPES.sub(" ", text)


def say(text: str = "") -> None:
    print(printable(text))


def print_json(model: BaseModel) -> None:
    print(model.model_dump_json(indent=2, ensure_ascii=True))


def print_notes(notes: Iterable[str]) -> None:
    if lines := [f"Note: {note}" for note in notes]:
        say("\n".join(["", *lines]))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str | int] = (), title: str = ""
) -> None:
    """`right` has the numeric columns' headings or positions. Blank headings give no header."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_header=any(headings), show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        numeric = heading in right or position in right
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
