"""The older SSE transport: a stream for the replies, and a POST for each message."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.shared.message import SessionMessage
from starlette.types import Receive, Scope, Send

from tango_desktop.http.caller import caller_of
from tango_desktop.http.refusals import refusal
from tango_desktop.http.tokens import Token, is_current

MESSAGES_PATH = "/messages/"
MAX_STREAMS_PER_TOKEN = 500
_SECONDS_BETWEEN_CHECKS = 0.5
_STREAM_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError)


class SseStreams:
    def __init__(self, server_for: Callable[[Token], Server[Any]], is_stopping: Callable[[], bool]) -> None:
        self._server_for, self._is_stopping = server_for, is_stopping
        self._transport = SseServerTransport(MESSAGES_PATH)
        self._open: Counter[Token] = Counter()

    async def post(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK answers 202 first, and the stream may end before it hands the message on.
        with suppress(*_STREAM_GONE):
            await self._transport.handle_post_message(scope, receive, send)

    async def stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        token = caller_of(scope).token
        if self._open[token] >= MAX_STREAMS_PER_TOKEN:
            message = f"This token has {MAX_STREAMS_PER_TOKEN} streams open, so close one or use /mcp."
            await refusal(429, message)(scope, receive, send)
            return
        self._open[token] += 1
        try:
            async with self._transport.connect_sse(scope, receive, send) as (reading, writing):
                await self._serve(token, reading, writing)
        finally:
            self._open[token] -= 1

    async def _serve(self, token: Token, reading: Any, writing: Any) -> None:
        """Stands between the stream and the server, to know when the last reply has gone out."""
        unanswered: set[str] = set()
        to_server, server_reads = anyio.create_memory_object_stream[SessionMessage | Exception]()
        server_writes, from_server = anyio.create_memory_object_stream[SessionMessage]()

        async def pass_requests() -> None:
            with to_server, suppress(*_STREAM_GONE):
                async for item in reading:
                    match getattr(item, "message", None):
                        case types.JSONRPCRequest(id=asked):
                            unanswered.add(str(asked))
                        case types.JSONRPCNotification(method="notifications/cancelled", params=params):
                            unanswered.discard(str((params or {}).get("requestId")))
                    await to_server.send(item)

        async def pass_replies() -> None:
            with from_server, suppress(*_STREAM_GONE):
                async for item in from_server:
                    await writing.send(item)
                    unanswered.discard(str(getattr(item.message, "id", None)))

        async def end_when_due() -> None:
            while is_current(token) and (unanswered or not self._is_stopping()):
                await anyio.sleep(_SECONDS_BETWEEN_CHECKS)
            await writing.aclose()

        server = self._server_for(token)
        async with reading, writing, anyio.create_task_group() as tasks:
            for task in (pass_requests, pass_replies, end_when_due):
                tasks.start_soon(task)
            await server.run(server_reads, server_writes, server.create_initialization_options())
            tasks.cancel_scope.cancel()
