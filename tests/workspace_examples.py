"""Replays what the `*_examples` tools offer."""

import re
from contextlib import suppress
from functools import reduce

from tango_desktop.server.toolsets import WORKSPACE_TOOLSETS
from tests.support import contains


def _filled(value, replies):
    if isinstance(value, dict):
        return {name: _filled(each, replies) for name, each in value.items()}
    if not (isinstance(value, str) and (path := re.fullmatch("<(.+)>", value))):
        return value
    for reply in reversed(replies):
        with suppress(KeyError):
            return reduce(
                lambda part, key: part[int(key) if key.isdigit() else key], path[1].split("."), reply
            )
    raise AssertionError(value)


def replay_examples(call):
    """`call` takes a tool's name and arguments, and gives its reply. Returns the names that were called."""
    called = {"middleware_about"}
    assert call("middleware_about", {})["guide"]
    for toolset in WORKSPACE_TOOLSETS:
        called |= {f"{toolset}_about", f"{toolset}_examples"}
        for offered in call(f"{toolset}_about", {})["available"]:
            assert call(f"{toolset}_about", {"name": offered["name"]})["available"][0]["definition"]
        replies = []
        for example in call(f"{toolset}_examples", {})["examples"]:
            for each in example["calls"]:
                replies.append(call(each["tool"], _filled(each["arguments"], replies)))
                assert contains(replies[-1], each["gives"]), (each, replies[-1])
                called.add(each["tool"])
    return called
