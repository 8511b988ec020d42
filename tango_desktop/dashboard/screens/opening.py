"""The first paint, which stands until the shop is open."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from tango_desktop.dashboard.screens.frame import Frame
from tango_desktop.dashboard.widgets.top_bar import TopBar

_SLOW_SECONDS = 4
_OPENING = ("Opening your shop…\n", "bold")
_KEYS = ("1 to 9 and 0 choose the first screen. q quits.", "$text-muted")
_SLOW = ("The first start takes longer, and so does the first after an update.", "$text-muted")


class Opening(Frame):
    def __init__(self, section: str) -> None:
        super().__init__()
        self._section = section

    def compose(self) -> ComposeResult:
        yield TopBar(self._section)
        yield Vertical(Static(Content.assemble(_OPENING, _KEYS), id="waiting"), id="body")

    def on_mount(self) -> None:
        self.set_timer(_SLOW_SECONDS, self._explain_the_wait)

    def _explain_the_wait(self) -> None:
        self.query_one("#waiting", Static).update(Content.assemble(_OPENING, _SLOW))
