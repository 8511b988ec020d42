"""One figure, with a line beneath it."""

from textual.content import Content
from textual.widget import Widget

from tango_desktop.display import formats


class Card(Widget):
    def __init__(self, title: str, *, id: str) -> None:
        super().__init__(id=id)
        self.show("…")
        self.border_title = title

    def show(self, figure: str, beneath: str = "", percent: float | None = None, footnote: str = "") -> None:
        self.border_subtitle = footnote
        self._figure, self._beneath, self._percent = figure, beneath, percent
        self.refresh()

    def render(self) -> Content:
        percent, beneath = self._percent, self._beneath
        tone = "$text-success" if (percent or 0) > 0 else "$text-error" if percent else "dim"
        change = "" if percent is None else f"{formats.change(percent)} "
        if change and len(change + beneath) > self.content_size.width:
            # Half a figure would mislead.
            beneath = ""
        return Content.assemble((self._figure, "bold"), "\n", (change, tone), (beneath, "dim"))
