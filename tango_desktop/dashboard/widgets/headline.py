"""The line of totals above a screen's tables."""

from textual.content import Content
from textual.widget import Widget


class Headline(Widget):
    """The parts that do not fit are left out, since half a date or a figure would mislead."""

    DEFAULT_CLASSES = "line"
    _parts: tuple[str | tuple[str, str], ...] = ()

    def show(self, *parts: str | tuple[str, str]) -> None:
        self._parts = parts
        self.refresh()

    def render(self) -> Content:
        lines = (Content.assemble(*self._parts[:count]) for count in range(len(self._parts), 1, -1))
        fitting = (line for line in lines if line.cell_length <= self.content_size.width)
        return next(fitting, Content.assemble(*self._parts[:1]))
