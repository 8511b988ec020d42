"""Shades a table's cells by their values, as a heat map."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color

from tango_desktop.display.columns import Column, Row
from tango_desktop.display.shades import fill, scale_of

# Any more of the colour, and the text would be hard to read on it.
_MOST_COLOUR = 0.55


def shading(
    columns: Sequence[Column[Row]], rows: Sequence[Row]
) -> Callable[[Column[Row], Row], float | None]:
    """For a table's `shade`. Those columns share one scale, and only values above zero are shaded."""
    scale = scale_of(column.value(row) or 0 for row in rows for column in columns)

    def strength(column: Column[Row], row: Row) -> float | None:
        value = column.value(row) if column in columns else None
        return scale(value) if value and value > 0 else None

    return strength


def shaded(app: App[Any], cell: str, style: Style, strength: float) -> Segment:
    """Without colour, a fill takes the place of the gap that ends the cell."""
    if app.no_color:
        return Segment(f"{cell[:-2]}{fill(strength)} ", style)
    background, colour = (Color.parse(app.theme_variables[name]) for name in ("background", "primary"))
    return Segment(cell, style + Style(bgcolor=background.blend(colour, _MOST_COLOUR * strength).rich_color))
