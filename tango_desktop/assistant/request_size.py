"""Keeps requests small: Groq's free plan takes 8,000 tokens a minute, and local models hold few more."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from mcp.types import Tool

from tango_desktop.assistant.wire import Json, compact

RESULT_CHARACTERS = 5_000
# The server checks these, and its error says how to mend the call.
_LIMITS = {
    *("additionalProperties", "minLength", "maxLength", "minItems", "maxItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}
_SHORTENED = "Rows are left out, so do not count or add up these. Narrow the call or lower `limit`."


def offered(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": _lean(tool.input_schema)}
    return {"type": "function", "function": function}


def for_model(reply: Json) -> str:
    """Drops rows from the longest list, so that what is left is still JSON, with its totals and notes."""
    if len(text := compact(reply)) <= RESULT_CHARACTERS:
        return text
    reply = {"shortened": _SHORTENED, **deepcopy(reply)}
    for paging in (reply, reply.get("meta", {})):
        # The cursor would skip the rows left out, and the count would include them.
        paging.pop("nextCursor", None)
        paging.pop("count", None)
    while len(text := compact(reply)) > RESULT_CHARACTERS:
        rows = max(_lists(reply), key=lambda rows: len(compact(rows)), default=None)
        if not rows:
            return text[:RESULT_CHARACTERS]
        del rows[len(rows) * 3 // 4 :]
    return text


def _lean(schema: Json) -> Json:
    lean = {word: value for word, value in schema.items() if word not in _LIMITS}
    if "items" in lean:
        lean["items"] = _lean(lean["items"])
    if "properties" in lean:
        lean["properties"] = {name: _lean(inner) for name, inner in lean["properties"].items()}
    return lean


def _lists(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            if name != "notes":
                yield from _lists(inner)
    elif isinstance(value, list):
        if len(value) > 1:
            yield value
        for inner in value:
            yield from _lists(inner)
