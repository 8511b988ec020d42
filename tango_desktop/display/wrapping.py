"""Breaks text into lines of so many terminal cells, without spoiling what a reader would copy."""

import re
from collections.abc import Iterator

# A quoted command, an amount with its currency, a variant's option with its slash, or any other word.
_PIECE = re.compile(r"( *)(\S*`[^`]+`\S*|\S*\d [A-Z]{3}\b\S*|[-/] \S+|\S+)", re.ASCII)
_TO_COPY = re.compile(r"`tango |^[^\w\s]?(?:[/~]|\.{1,2}/|[A-Za-z]:\\|\\\\|\w+://)\S")


def cells(text: str) -> int:
    """How wide a terminal shows it."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """A line's continuation keeps its margin, plus `indent`. A command or a path may overrun the width."""
    return [line for each in text.expandtabs(1).split("\n") for line in _lines(each, width, indent, True)]


def wrapped_in_column(text: str, width: int, indent: str = "") -> list[str]:
    """Nothing overruns, as it would push the next column's figures out of line."""
    return [line for each in text.expandtabs(1).split("\n") for line in _lines(each, width, indent, False)]


def _lines(text: str, width: int, indent: str, may_overrun: bool) -> Iterator[str]:
    if cells(text) <= width:
        yield text
        return
    line = text[: len(text) - len(text.lstrip(" "))]
    margin = (line + indent)[: width // 2]
    for gap, piece in _pieces(text.lstrip(" "), width - len(margin), may_overrun):
        if line.strip() and cells(line + gap + piece) > width:
            yield line
            line = margin + piece
        else:
            line += gap + piece
    yield line


def _pieces(text: str, width: int, may_overrun: bool) -> Iterator[tuple[str, str]]:
    """Each with the spaces before it."""
    for gap, piece in _PIECE.findall(text):
        if cells(piece) <= width or (may_overrun and _TO_COPY.search(piece)):
            yield gap, piece
            continue
        from rich.cells import chop_cells

        for word in piece.split(" "):
            for part in chop_cells(word, max(width, 2)):
                yield gap, part
                gap = ""
            gap = " "
