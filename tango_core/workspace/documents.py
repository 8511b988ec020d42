"""JSON values: merging, comparing, and cutting them to fit a reply."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jsonpointer import escape

from tango_core.domain.emails import mask_growth
from tango_core.domain.text import clip
from tango_core.workspace.models.common import plain_json

_SHORTEST = 60


def merged(target: Any, patch: Any) -> Any:
    """By RFC 7386: an object's members are set one by one, and a null removes one."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def same(one: Any, other: Any) -> bool:
    """Python alone would take true for 1."""
    return not any(differences(one, other))


def differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, str, Any, Any]]:
    """Each as a JSON Pointer, what happened there, and both values."""
    if isinstance(before, list) and isinstance(after, list):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    elif not (isinstance(before, dict) and isinstance(after, dict)):
        if before != after or isinstance(before, bool) != isinstance(after, bool):
            yield path, "changed", before, after
        return
    for key in before | after:
        inner = f"{path}/{escape(str(key))}"
        if key in before and key in after:
            yield from differences(before[key], after[key], inner)
        else:
            yield inner, "added" if key in after else "removed", before.get(key), after.get(key)


def unquoted(value: Any) -> Any:
    """For a value that cannot be text. Some clients send an argument of no fixed type as its JSON."""
    with suppress(ValueError, RecursionError):
        return plain_json(json.loads(value)) if isinstance(value, str) else value
    return value


def length(value: Any) -> int:
    text = json.dumps(value)
    return len(text) + mask_growth(text)


def shortened(value: Any, most: int) -> Any:
    """The value itself or, if it is too long, a text that says so."""
    if (size := length(value)) <= most:
        return value
    # Escaped, a character can take twelve.
    return f"{clip(json.dumps(value, ensure_ascii=False), most // 12)} (cut: {size:,} characters in all)"


def with_members_cut(value: dict[str, Any], most: int) -> dict[str, Any]:
    """If it is too long as a whole, each member gets an equal share."""
    if length(value) <= most:
        return value
    return {key: shortened(member, max(most // len(value), _SHORTEST)) for key, member in value.items()}
