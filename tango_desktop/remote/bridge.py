"""`tango serve --url`: passes a client's stdio messages to a server, adding the token."""

import sys
from typing import Any

import anyio
from mcp import stdio_server, types
from mcp.shared import inbound
from mcp.shared.message import ClientMessageMetadata, SessionMessage

from tango_desktop.remote.transport import streams_to


def bridge(url: str, token: str) -> None:
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    anyio.run(_relay, url, token)


async def _relay(url: str, token: str) -> None:
    routing = _Routing()

    async def pass_replies(from_server: Any, to_client: Any) -> None:
        async for item in from_server:
            if isinstance(item, SessionMessage):
                routing.note_reply(item.message)
                await to_client.send(SessionMessage(item.message))

    async with (
        streams_to(url, token) as (from_server, to_server),
        stdio_server() as (from_client, to_client),
        to_client,
        anyio.create_task_group() as tasks,
    ):
        tasks.start_soon(pass_replies, from_server, to_client)
        async for item in from_client:
            if isinstance(item, SessionMessage):
                metadata = ClientMessageMetadata(headers=routing.headers_for(item.message))
                await to_server.send(SessionMessage(item.message, metadata))
        tasks.cancel_scope.cancel()


class _Routing:
    """The headers that HTTP wants and stdio has no place for."""

    def __init__(self) -> None:
        self._handshake: types.RequestId | None = None
        self._agreed: dict[str, str] = {}

    def headers_for(self, message: types.JSONRPCMessage) -> dict[str, str]:
        if not isinstance(message, types.JSONRPCRequest):
            return self._agreed
        if message.method == "initialize":
            self._handshake, self._agreed = message.id, {}
        match params := message.params or {}:
            case {"_meta": {types.PROTOCOL_VERSION_META_KEY: str(version)}}:
                values = {
                    inbound.MCP_PROTOCOL_VERSION_HEADER: version,
                    inbound.MCP_METHOD_HEADER: message.method,
                    inbound.MCP_NAME_HEADER: params.get(inbound.NAME_BEARING_METHODS.get(message.method, "")),
                }
                return {
                    header: inbound.encode_header_value(value)
                    for header, value in values.items()
                    if isinstance(value, str)
                }
        return self._agreed

    def note_reply(self, message: types.JSONRPCMessage) -> None:
        match message:
            case types.JSONRPCResponse(id=self._handshake, result={"protocolVersion": str(version)}):
                self._agreed = {inbound.MCP_PROTOCOL_VERSION_HEADER: version}
