"""What a form asks for, and how each typed value is read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from textual.content import Content
from textual.widgets import Checkbox, Input, Select

from tango_core import BadRequest
from tango_core.domain.direction import unmarked
from tango_core.domain.periods import YEARS
from tango_desktop.display.formats import plain

Control = Input | Select[str] | Checkbox


@dataclass(frozen=True)
class Field:
    """A line of text. A blank one is read as None."""

    name: str
    label: str
    value: Any = None
    hint: str = ""
    required: bool = False

    def control(self) -> Control:
        return Input(self.shown(), self.hint, compact=True, id=self.name)

    def shown(self) -> str:
        return "" if self.value is None else unmarked(plain(str(self.value)))

    def read(self, typed: Any) -> Any:
        if self.value is not None and typed == self.shown() != "":
            return self.value
        if text := typed.strip():
            return self.parse(text)
        if self.required:
            raise BadRequest(f"{self.label} is needed.")
        return None

    def parse(self, text: str) -> Any:
        return text


class SecretField(Field):
    def control(self) -> Control:
        return Input("", self.hint, password=True, compact=True, id=self.name)


class WholeField(Field):
    def parse(self, text: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,12}", text):
            raise BadRequest(f"{self.label} must be a whole number, such as 1200.")
        return int(text)


class AmountField(Field):
    def shown(self) -> str:
        return "" if self.value is None else f"{Decimal(str(self.value)).normalize():f}"

    def parse(self, text: str) -> float:
        """A comma before three digits could be either kind of mark."""
        if not (number := re.fullmatch(r"[$€£]?\s*([0-9]{1,12}(\.[0-9]+|,[0-9]{1,2})?)\s*[$€£]?", text)):
            raise BadRequest(f"{self.label} must be a number without thousands marks, such as 1200.50.")
        return float(number[1].replace(",", "."))


@dataclass(frozen=True)
class DayField(Field):
    hint: str = "YYYY-MM-DD"

    def parse(self, text: str) -> date:
        with suppress(ValueError):
            if (day := date.fromisoformat(text)).year in YEARS:
                return day
        raise BadRequest(f"{self.label} must be a date written YYYY-MM-DD, such as 2026-01-31.")


class PathField(Field):
    def parse(self, text: str) -> Path:
        return path_from(text)


@dataclass(frozen=True)
class ChoiceField(Field):
    # Labels by value. A blank value is read as None.
    choices: Mapping[str, str] = field(default_factory=dict)

    def control(self) -> Control:
        options = [(Content(plain(label)), value) for value, label in self.choices.items()]
        chosen = self.value if self.value in self.choices else options[0][1]
        return Select(options, value=chosen, allow_blank=False, compact=True, id=self.name)

    def read(self, typed: Any) -> Any:
        return typed or None


class _Tick(Checkbox):
    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]  # noqa: N802
        """Textual's own box differs only in colour."""
        return "✓" if self.value else " "


class TickField(Field):
    def control(self) -> Control:
        return _Tick(self.hint, bool(self.value), compact=True, id=self.name)

    def read(self, typed: Any) -> Any:
        return typed


def path_from(text: str) -> Path:
    with suppress(RuntimeError):
        return Path(text).expanduser().absolute()
    return Path(text).absolute()
