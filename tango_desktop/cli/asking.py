"""Turns a command's options into a question's arguments, and arguments named in text back into options."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from tango_core import BadRequest
from tango_desktop.server.arguments import AnyQuery, checked

Answer = TypeVar("Answer")
_SPELLINGS = {"lines": "PRODUCT=QUANTITY", "lead_time_days": "--lead-time"}


def answer(question: Callable[[AnyQuery], Answer], model: type[AnyQuery], **options: Any) -> Answer:
    try:
        return question(checked(model, given(options)))
    except BadRequest as error:
        raise BadRequest(in_flags(str(error), options)) from None


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def in_flags(text: str, options: Collection[str]) -> str:
    def spelt(found: re.Match[str]) -> str:
        name = found[1]
        return _SPELLINGS.get(name, flag(name) if name in options else f"`{name}`")

    text = text.replace(
        "`list_all_products` with `search`", """`tango call list_all_products '{"search": "WORD"}'`"""
    )
    # A list's field comes as `lines.0.quantity`.
    return re.sub(r"`(?:\w+\.\d+\.)?(\w+)(?:\.\d+)?`", spelt, text)


def flag(argument: str) -> str:
    return "--" + argument.replace("_", "-")
