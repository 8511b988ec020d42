"""Text to read, such as an import's summary or the keys."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from tango_desktop.display.formats import plain


class Notice(ModalScreen[None]):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,question_mark,n", "dismiss", "Close")]

    def __init__(self, title: str, paragraphs: Iterable[str | Content]) -> None:
        super().__init__()
        self._title = title
        texts = (Content(plain(each)) if isinstance(each, str) else each for each in paragraphs)
        self._text = Content("\n\n").join(text for text in texts if text)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(plain(self._title))
            yield VerticalScroll(Static(self._text))
            yield Horizontal(
                Button("Close", "primary", compact=True, action="screen.dismiss"), classes="buttons"
            )
