"""How a table's columns share its width."""

import re
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

from tango_core.domain.direction import fenced
from tango_desktop.display.columns import Column

GAP = 2
_LAST_OPTION = re.compile(r" [-/] [^-/]+$")
# Names are cut to these widths before an optional column is dropped, and before a needed one is.
_ROOMY, _CRAMPED = 24, 8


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
