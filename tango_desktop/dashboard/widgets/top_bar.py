"""The two lines above every screen: which shop this is and how fresh, and the way to the other screens."""

from datetime import date
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from tango_core.domain.text import counted
from tango_desktop.dashboard.sections import SECTIONS
from tango_desktop.display import formats

if TYPE_CHECKING:
    from tango_core.sales.models.status import Standing


class _Tab(Label):
    async def on_click(self) -> None:
        await self.run_action(f"app.go('{self.name}')")


class TopBar(Vertical):
    def __init__(self, section: str) -> None:
        super().__init__()
        self._section = section

    def compose(self) -> ComposeResult:
        with Horizontal(id="shop-line"):
            yield Label("Tango", id="brand")
            yield Label(id="shop-name")
            yield Label(id="shop-kind")
            yield Label("Updating…", id="updating")
            yield Label(id="freshness")
            yield Label(id="syncing")
        with Horizontal(id="sections"):
            for name, key in SECTIONS.items():
                current = "current" if name == self._section else ""
                yield _Tab(key, name=name, classes=f"number {current}")
                yield _Tab(name.capitalize(), name=name, classes=current)

    def mark(self, section: str) -> None:
        for tab in self.query(_Tab):
            tab.set_class(tab.name == section, "current")

    def show(self, standing: "Standing | None") -> None:
        name, kind, freshness = "The shop cannot be opened", "", ""
        if standing:
            name, freshness = formats.plain(standing.shop), _freshness(standing)
            kind = "DEMO DATA" if standing.is_demo else "SANDBOX" * (standing.kind == "sandbox")
        self.query_one("#shop-name", Label).update(Content(name))
        self.query_one("#shop-kind", Label).update(kind)
        self.query_one("#shop-kind").display = bool(kind)
        self.query_one("#freshness", Label).update(freshness)
        self.query_one("#freshness").set_class(bool(standing and standing.is_stale), "stale")

    def show_sync(self, words: str) -> None:
        """In place of the data's age, which is about to change."""
        for label in self.query("#syncing").results(Label):
            # This is called twice a second, and an update lays the whole screen out again.
            if label.content != (text := Content(formats.plain(words))):
                label.update(text)
        self.set_class(bool(words), "syncing")


def _freshness(standing: "Standing") -> str:
    if standing.as_of is None:
        return "No data yet"
    age = (standing.today - date.fromisoformat(standing.as_of[:10])).days
    if age in (0, 1) and not standing.is_stale:
        return f"Data as of {formats.moment(standing.as_of)}"
    told = "in the future" if age < 0 else f"{counted(age, 'day')} old"
    return f"Data as of {formats.day(standing.as_of)}, {told}"
