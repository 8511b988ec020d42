"""Sessions that no server has to remember.

A client of the handshake era says what it is only in `initialize`. So the session id carries that,
signed for the token, and any server with the same tokens can take the next request.
"""

import hmac
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode

from mcp import types
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tango_desktop.http.caller import Client, caller_of
from tango_desktop.http.refusals import refusal
from tango_desktop.http.tokens import Token
from tango_desktop.server.apps import shows_views
from tango_desktop.server.protocol import plain_name

_WITH_VIEWS = "ui-"


class SignedSessions:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = caller_of(scope)
        if (session := Headers(scope=scope).get(MCP_SESSION_ID_HEADER)) is None:
            await self._opening(caller.token, scope, receive, send)
        elif (client := _client_in(session, caller.token)) is None:
            await refusal(404, "This token has no such session, so initialize again.")(scope, receive, send)
        else:
            caller.client = client
            await self._app(scope, receive, send)

    async def _opening(self, token: Token, scope: Scope, receive: Receive, send: Send) -> None:
        body = bytearray()

        async def noting_the_body() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        async def adding_the_id(message: Message) -> None:
            if message.get("status") == 200 and (client := _introduced(body)) is not None:
                MutableHeaders(scope=message)[MCP_SESSION_ID_HEADER] = _session_id(client, token)
            await send(message)

        await self._app(scope, noting_the_body, adding_the_id)


def _introduced(body: bytearray) -> Client | None:
    try:
        said = types.InitializeRequest.model_validate_json(body).params
    except ValueError:
        return None
    return Client(plain_name(said.client_info.name), shows_views(said.capabilities))


def _session_id(client: Client, token: Token) -> str:
    mark = _WITH_VIEWS if client.shows_views else ""
    content = f"{mark}{secrets.token_hex(8)}.{urlsafe_b64encode(client.name.encode()).decode()}"
    return f"{content}.{_signature(content, token)}"


def _client_in(session: str, token: Token) -> Client | None:
    content, _, signature = session.rpartition(".")
    if not hmac.compare_digest(signature.encode(), _signature(content, token).encode()):
        return None
    try:
        name = plain_name(urlsafe_b64decode(content.partition(".")[2]).decode())
    except ValueError:
        return None
    return Client(name, content.startswith(_WITH_VIEWS))


def _signature(content: str, token: Token) -> str:
    return hmac.new(token.sha256.encode(), content.encode(), "sha256").hexdigest()[:32]
