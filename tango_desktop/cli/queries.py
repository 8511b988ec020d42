"""Turns a command's options into a question's arguments."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from tango_core import BadRequest
from tango_core.domain.advice import read_by, to_callers
from tango_desktop.display.readers import CommandLine
from tango_desktop.server.arguments import AnyQuery, checked

Answer = TypeVar("Answer")


def answer(question: Callable[[AnyQuery], Answer], model: type[AnyQuery], **options: Any) -> Answer:
    try:
        return question(checked(model, given(options)))
    except BadRequest:
        if not to_callers("`--json`"):
            raise
    # A person reads the refusal even of a command with --json. It changed nothing, so it is asked again.
    with read_by(CommandLine()):
        return question(checked(model, given(options)))


def query_and_answer(
    question: Callable[[AnyQuery], Answer], model: type[AnyQuery], **options: Any
) -> tuple[AnyQuery, Answer]:
    return answer(lambda query: (query, question(query)), model, **options)


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
