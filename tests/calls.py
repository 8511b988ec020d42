"""Calling tools: in this process, or through a real `tango serve`."""

import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets
from tests.support import TANGO

ERAS = ["legacy", "auto"]


def _as_given(arguments):
    return {name.rstrip("_"): value for name, value in arguments.items()}


def ask(tool, shop=None, **arguments):
    """`from_` stands for `from`."""
    toolbox = Toolbox(choose_toolsets("all"), shop)
    return toolbox.call(tool, _as_given(arguments), "test").model_dump(mode="json")


def every_row(tool, field, **arguments):
    """Follows `nextCursor` to the end."""
    rows, cursor = [], None
    while True:
        reply = ask(tool, **arguments, **({"cursor": cursor} if cursor else {}))
        rows += reply[field]
        paging = reply.get("meta", reply)
        if not (cursor := paging["nextCursor"]):
            assert len(rows) == paging["totalMatches"]
            return rows


def notes(reply):
    return " ".join(reply.get("meta", reply)["notes"])


class Served:
    """The SDK's client, without `await`."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def __getattr__(self, method):
        return lambda *arguments: self._portal.call(getattr(self.client, method), *arguments)

    def ask(self, tool, **arguments):
        result = self.call_tool(tool, _as_given(arguments))
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.call_tool(tool, _as_given(arguments))
        assert result.is_error
        return result.content[0].text


@contextmanager
def serving(*options, era="auto", env=None, prefix=(), extensions=None):
    command = [*prefix, *TANGO, "serve", *options]
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ) | (env or {}))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=era, extensions=extensions)) as client,
    ):
        yield Served(portal, client)
