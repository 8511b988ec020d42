"""The notes at the foot of a screen."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from tango_core.domain.text import counted

# Three lines of 24, which hold all but the longest notes.
_SHARE_OF_THE_WINDOW = 8
_BULLET, _INDENT = "• ", "  "


class Notes(Widget):
    """As many whole notes as fit, and then how many more `n` would show."""

    notes: Sequence[str] = ()

    def show(self, notes: Sequence[str]) -> None:
        self.notes, self.display = notes, bool(notes)
        self.refresh(layout=True)

    async def on_click(self) -> None:
        await self.run_action("screen.notes")

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.content_size.width))

    def _lines(self, width: int) -> list[Content]:
        room, width = max(self.app.size.height // _SHARE_OF_THE_WINDOW, 1), max(width, 20)
        for count in range(len(self.notes), 0, -1):
            lines = [line for note in self.notes[:count] for line in self._wrapped(note, width)]
            rest = len(self.notes) - count
            more = counted(rest, "more note") if rest else ""
            if more and cell_len(f"{lines[-1]}  n {more}") > width:
                lines.append("")
            if len(lines) <= room:
                return _with_key(lines, more)
        if not self.notes:
            return []
        more = "reads on" if len(self.notes) == 1 else f"all {len(self.notes)} notes"
        *lines, last = self._wrapped(self.notes[0], width)[:room]
        cut = set_cell_size(last, max(width - len(f"…  n {more}"), 0)).rstrip()
        return _with_key([*lines, f"{cut}…"], more)

    def _wrapped(self, note: str, width: int) -> list[str]:
        lines = Text(note).wrap(self.app.console, width - len(_BULLET))
        return [(_INDENT if at else _BULLET) + line.plain.rstrip() for at, line in enumerate(lines)]


def _with_key(lines: list[str], more: str) -> list[Content]:
    shown = [Content(line) for line in lines]
    if more:
        shown[-1] = Content.assemble(lines[-1], "  ", ("n ", "bold $text-primary"), (more, "bold"))
    return shown
