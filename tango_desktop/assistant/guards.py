"""Which of the model's calls may run. A prompt cannot hold this: shop text reaches the model too."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mcp.types import Tool

from tango_desktop.assistant.wire import Json
from tango_desktop.server.toolsets import WORKSPACE_TOOLSETS, tools_in

ESCALATE = "create_escalation"
# Dates, times and amounts stay whole, so that no part of one is taken for an order.
_WORD = re.compile(r"[#$€£]?\w+(?:[-/:]\w+|\.\d+|,\d{3}\b)*%?|[&,]")
_ID = re.compile(r"ord[_-][\w-]+|#[\w-]*\d[\w-]*|[a-z]+[_-]?\d{3}[\w-]*")
_NUMBER = re.compile(r"(?!\d{4}-\d\d(-\d\d)?$)\d+(-\d+)*")
_UNIT = re.compile(r"(minute|hour|hr|h|day|week|month|year|unit|item|piece|order|dollar|euro|pound)s?")
_BEFORE_A_FIGURE = re.compile(
    r"in|since|during|over|under|above|below|than|top|last|first|past|worth"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sep|oct|nov|dec)(\w*ber)?"
)


@dataclass(frozen=True)
class Guard:
    question: str
    # None where there is no terminal to ask on.
    confirm: Callable[[str, Json], bool] | None

    def objection(self, tool: Tool, arguments: Json) -> str | None:
        """Why the call may not run, in words for the model."""
        if tool.annotations and tool.annotations.read_only_hint:
            return None
        if tool.name in _workspace_steps():
            return None
        if tool.name == ESCALATE:
            return self._to_escalating(arguments.get("order_id"))
        if not self.confirm:
            return "Not run: a change needs the user's yes, and there is no terminal to ask on. Do not retry."
        return None if self.confirm(tool.name, arguments) else "Not run: the user said no. Do not retry."

    def _to_escalating(self, order: object) -> str | None:
        named = orders_named(self.question)
        if len(named) != 1:
            return (
                "Not run: an order is escalated only when the question names exactly one. "
                "Do not retry. Tell the user to ask about that order alone."
            )
        if _plain(str(order)) not in named:
            return f"Not run: only the order in the question can be escalated, with `order_id` {min(named)}."
        return None


def _workspace_steps() -> set[str]:
    """Each adds a revision, and changes nothing that was there."""
    return {
        each.name
        for each in tools_in(list(WORKSPACE_TOOLSETS))
        if each.in_workspace and each.effect == "adds"
    }


def orders_named(question: str) -> set[str]:
    words = ["", *_WORD.findall(question.casefold()), ""]
    named: set[str] = set()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if _ID.fullmatch(word):
            named.add(_plain(word))
        elif _NUMBER.fullmatch(word) and not _UNIT.fullmatch(after):
            announced = before in ("order", "orders", "number", "escalate")
            listed = named and before in ("and", "or", "&", ",")
            if announced or listed or (len(word) >= 3 and not _BEFORE_A_FIGURE.fullmatch(before)):
                named.add(word)
    return named


def _plain(order: str) -> str:
    return order.strip().lstrip("#").casefold()
