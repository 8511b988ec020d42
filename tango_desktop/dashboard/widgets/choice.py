"""A drop-down list in a toolbar."""

from collections.abc import Mapping

from rich.text import Text
from textual import on
from textual.message import Message
from textual.widgets import Select

from tango_desktop.display.formats import plain


class Choice(Select[str]):
    """`choices` are labels by value. The first is the usual one."""

    class Picked(Message):
        """Only when the merchant picks another."""

    def __init__(self, choices: Mapping[str, str], value: str | None = None, *, id: str) -> None:
        self.picked, self._choices = value or next(iter(choices)), dict(choices)
        super().__init__(_options(choices), value=self.picked, allow_blank=False, compact=True, id=id)

    def offer(self, choices: Mapping[str, str], value: str | None = None) -> None:
        """What was picked stays on offer, since the screen still shows it."""
        self.picked = self.picked if value is None else value
        choices = {**choices, self.picked: choices.get(self.picked) or self._choices[self.picked]}
        if choices != self._choices or self.value != self.picked:
            self._choices = choices
            with self.prevent(Select.Changed):
                self.set_options(_options(choices))
                self.value = self.picked

    def pick(self, value: str) -> None:
        self.picked = value
        self.post_message(self.Picked())

    @on(Select.Changed)
    def _changed(self, event: Select.Changed) -> None:
        event.stop()
        if self.value != self.picked:
            self.pick(str(self.value))


def _options(choices: Mapping[str, str]) -> list[tuple[Text, str]]:
    """Typing finds an option only if it is Rich's text. A `str` would be read as markup."""
    return [(Text(plain(label)), value) for value, label in choices.items()]
