"""Lines and bars over time."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from textual.app import RenderResult
from textual.color import Color
from textual.content import Content
from textual_plotext import PlotextPlot

_LABEL_CELLS, _AXIS_CELLS = 14, 5
Shape = Literal["line", "bars", "dark bars", "medium bars", "light bars"]
_SIGNS: dict[Shape, str] = {
    "line": "⠤⠤",
    "bars": "█",
    "dark bars": "▓",
    "medium bars": "▒",
    "light bars": "░",
}


class Series(NamedTuple):
    name: str
    # None leaves a point out.
    values: Sequence[float | None]
    # One of the theme's variables.
    colour: str = "primary"
    # Bars are drawn over those before them, and their fills tell them apart without colour.
    shape: Shape = "line"


class Chart(PlotextPlot):
    def __init__(self, title: str, *, id: str) -> None:
        super().__init__(id=id)
        self.border_title = Content(title)
        self._labels: Sequence[str] = ()
        self._series: Sequence[Series] = ()
        self._message = "Loading…"
        self._drawn: tuple[object, RenderResult] | None = None

    def draw(self, title: str, labels: Sequence[str], series: Sequence[Series]) -> None:
        self._labels, self._message, self._drawn = labels, "", None
        self._series = [each for each in series if any(value is not None for value in each.values)]
        self.border_title = Content(title)
        legend = [
            (f"{_SIGNS[each.shape]} {each.name}", f"${each.colour}") for each in self._series if each.name
        ]
        self.border_subtitle = Content("  ").join(Content.styled(*each) for each in legend)
        self.refresh()

    def say(self, message: str) -> None:
        """In place of the chart."""
        self._message, self.border_subtitle = message, ""
        self.refresh()

    def render(self) -> RenderResult:
        values = [value for each in self._series for value in each.values if value is not None]
        if self._message or not any(values) or self.size.height < 3:
            return Content.styled(self._message or "Zero throughout." * (not any(values)), "dim")
        # Plotting takes a tenth of a second, and Textual repaints whenever a dialog or the focus moves.
        if not self._drawn or self._drawn[0] != (self.size, self.app.theme):
            self._plot_series(values)
            self._drawn = (self.size, self.app.theme), super().render()
        return self._drawn[1]

    def _plot_series(self, values: list[float]) -> None:
        plot, last = self.plt, len(self._labels) - 1
        plot.clear_figure()
        plot.frame(False)
        is_layered = any(each.shape not in ("line", "bars") for each in self._series)
        # Half a bar's width. Narrow bars touch, since gaps of less than a cell come out uneven.
        cells = (self.size.width - _AXIS_CELLS) / len(self._labels)
        margin = 1.05 if is_layered else 0.75
        reach = 0.5 - margin / cells if cells > 3.2 * margin else 0.49
        # Bars cover the lines behind them, which would otherwise cut holes in them.
        for each in sorted(self._series, key=lambda each: each.shape != "line"):
            colour = Color.parse(self.app.theme_variables[each.colour]).rgb
            points = [(at, value) for at, value in enumerate(each.values) if value is not None]
            if each.shape == "line":
                plot.plot(*zip(*points, strict=True), marker="braille", color=colour)
                continue
            # Half cells over a fill would leave holes in it.
            marker = _SIGNS[each.shape] if is_layered else "hd"
            for at, value in points:
                if value:
                    plot.plot([at - reach, at + reach], [value] * 2, marker=marker, color=colour, fillx=True)
        ticks = _round_ticks(min(0, *values), max(0, *values), max(min(self.size.height // 3, 4), 1))
        plot.ylim(ticks[0], ticks[-1])
        plot.yticks(ticks, [f"{_short(tick)} " for tick in ticks])
        step = math.ceil(len(self._labels) / max(self.size.width // _LABEL_CELLS, 1))
        named = list(range(last, -1, -step))
        plot.xlim(-0.5, last + 0.5)
        plot.xticks([*named], [self._labels[at] for at in named])


def _round_ticks(low: float, high: float, steps: int) -> list[float]:
    rough = max((high - low) / steps, 1)
    power = 10 ** math.floor(math.log10(rough))
    sizes = (power * size for size in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    step = next(size for size in sizes if size >= rough and size % 1 == 0)
    first = math.floor(low / step)
    return [step * at for at in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _short(value: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"
