"""Asks for some values, and does something with them."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, ProgressBar, Static

from tango_desktop.dashboard.dialogs.fields import Field
from tango_desktop.dashboard.workers import Loader, Result, Steady
from tango_desktop.display.formats import plain

Other = TypeVar("Other")


class Form(ModalScreen[None], Steady, Generic[Result]):
    """`act` gets the values by name, off the UI thread. If it fails, the form stays open as it was typed."""

    # Actions by label.
    MORE_BUTTONS: ClassVar[dict[str, str]] = {}
    AUTO_FOCUS = "Input, Select, Checkbox, Button"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel"),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        act: Callable[..., Result],
        verb: str,
        then: Callable[[Result], object],
        about: str = "",
    ) -> None:
        super().__init__()
        self._title, self._about, self._verb = title, about, verb
        self._controls = [(field, field.control()) for field in fields]
        self._act, self._then = act, then
        self._loader = Loader(self, self._failed)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(plain(self._title))
            with VerticalScroll(can_focus=False):
                if self._about:
                    yield Static(Content(self._about), classes="about")
                for field, control in self._controls:
                    yield Horizontal(Label(field.label), control, classes="field")
            yield Static(id="outcome")
            yield ProgressBar(show_eta=False, show_percentage=False)
            with Horizontal(classes="buttons"):
                yield Button(self._verb, "primary", id="submit", compact=True)
                for label, action in self.MORE_BUTTONS.items():
                    yield Button(label, id=action, compact=True, action=f"screen.{action}")
                yield Button("Cancel", id="cancel", compact=True, action="screen.cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#submit")
    def _submit(self) -> None:
        self.run_with_values(self._act, self._done)

    def run_with_values(self, act: Callable[..., Other], then: Callable[[Other], object]) -> None:
        if self._loader.busy:
            return

        def done(result: Other) -> None:
            self.remove_class("working")
            then(result)

        typed = [(field, control.value) for field, control in self._controls]
        self.tell("")
        self.add_class("working")
        self._loader.load(lambda: act(**{field.name: field.read(value) for field, value in typed}), done)

    def action_cancel(self) -> None:
        """Work that has started is seen through, or the merchant would not learn how it ended."""
        if not self._loader.busy:
            self.dismiss()

    def tell(self, text: str, failed: bool = False) -> None:
        outcome = self.query_one("#outcome", Static)
        outcome.update(Content(text))
        outcome.display = bool(text)
        outcome.set_class(failed, "failed")

    def _failed(self, message: str) -> None:
        self.remove_class("working")
        self.tell(message, failed=True)

    def _done(self, result: Result) -> None:
        self.dismiss()
        self._then(result)
