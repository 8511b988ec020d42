"""Turns a command's options into a question's arguments."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from tango_desktop.server.arguments import AnyQuery, checked

Answer = TypeVar("Answer")


def answer(question: Callable[[AnyQuery], Answer], model: type[AnyQuery], **options: Any) -> Answer:
    return question(checked(model, given(options)))


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
