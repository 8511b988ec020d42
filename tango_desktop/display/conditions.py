"""A report's `where`, as a person types it."""

import csv
import json
import re
from difflib import get_close_matches
from typing import Any

from tango_core import BadRequest
from tango_core.domain.fields import DIMENSIONS, PROFIT_MEASURES, PUBLIC_MEASURES
from tango_core.domain.text import clip, one_line

EXAMPLES = "'size in M,L', size!=M, 'product contains jean' or 'orders>=30'"
_FIELDS = {name.replace("_", ""): name for name in [*DIMENSIONS, *PUBLIC_MEASURES, *PROFIT_MEASURES]}
_SIGNS = {"=": "in", "==": "in", "!=": "not_in", ">=": "gte", "<=": "lte"}
_OP = r"\s*([=!<>]=|=)|\s+(not[ _]in|in|contains|gte|lte)\s"
_CONDITION = re.compile(rf"([\w -]+?)(?:{_OP})(.*)", re.IGNORECASE)
# Only before a field and outside quotes, since a product may be called "Salt and pepper".
_AND = re.compile(
    rf"\s+and\s+(?=(?:{'|'.join(_FIELDS.values()).replace('_', '[ _-]?')})"
    r'(?:\s*[=!<>]|\s+(?:not|in|contains|gte|lte)[ _])[^"]*(?:"[^"]*"[^"]*)*$)',
    re.IGNORECASE,
)


def conditions(text: str) -> list[Any]:
    """The query that gets them checks their values."""
    text = one_line(text)
    if not text.startswith(("{", "[")):
        return [_condition(part) for part in _AND.split(text)] if text else []
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        raise BadRequest(f"That condition is not valid JSON. Write it like {EXAMPLES}.") from None
    return found if isinstance(found, list) else [found]


def _condition(text: str) -> dict[str, Any]:
    if not (parts := _CONDITION.fullmatch(text)):
        raise BadRequest(
            f'"{clip(text, 60)}" is no condition. Write it like {EXAMPLES}, with >= or <= for a limit.'
        )
    name, sign, word, rest = parts.groups()
    if not (field := _FIELDS.get(re.sub("[ _-]", "", name.lower()))):
        known = get_close_matches(name.lower(), _FIELDS.values()) or _FIELDS.values()
        raise BadRequest(f"'{clip(name, 60)}' is no group or measure. Try {', '.join(known)}.")
    op = _SIGNS.get(sign) or word.lower().replace(" ", "_")
    if op in ("gte", "lte"):
        return {"field": field, "op": op, "values": [rest.removesuffix("%")]}
    return {"field": field, "op": op, "values": next(csv.reader([rest], skipinitialspace=True)) or [""]}
