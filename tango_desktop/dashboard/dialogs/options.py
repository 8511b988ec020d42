"""A short numbered list to choose from."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.content import Content
from textual.widgets import OptionList

from tango_desktop.display.formats import plain

# Inside a dialog, beside the number and a scroll bar.
_WIDTH = 65


class Options(OptionList):
    """None is chosen at first, so that an Enter meant for the dialog before answers nothing."""

    def __init__(self, options: Sequence[tuple[str, str]]) -> None:
        """Each is a label, and a remark on it."""
        labels = [plain(label) for label, _ in options]
        width = max(map(cell_len, labels), default=0)
        lines = [
            _numbered(number, Content.assemble(set_cell_size(label, width + 2), (plain(remark), "italic")))
            for number, (label, (_, remark)) in enumerate(zip(labels, options, strict=True), 1)
        ]
        super().__init__(*lines, compact=True)
        self.highlighted = None

    def on_key(self, event: events.Key) -> None:
        if event.key in tuple("123456789")[: self.option_count]:
            event.stop()
            self.highlighted = int(event.key) - 1
            self.action_select()


def _numbered(number: int, text: Content) -> Content:
    """A long one goes on below its own start, so that the numbers stand out."""
    lines = text.rstrip().wrap(_WIDTH)
    return Content.assemble((f"{number if number < 10 else ' '}  ", "bold"), Content("\n   ").join(lines))
