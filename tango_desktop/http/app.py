"""The web application: which path leads where, and which tools a token gets."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from tango_desktop.http.caller import actor, caller_of, session_shows_views, user
from tango_desktop.http.gate import Gate
from tango_desktop.http.refusals import refusal
from tango_desktop.http.sessions import SignedSessions
from tango_desktop.http.settings import Settings
from tango_desktop.http.sse import MESSAGES_PATH, SseStreams
from tango_desktop.server.protocol import build_server
from tango_desktop.server.toolbox import Toolbox

# Calls are small: no tool takes a file, and text arguments are short.
MAX_BODY_BYTES = 1024 * 1024


def build_app(toolbox: Toolbox, settings: Settings, is_stopping: Callable[[], bool]) -> ASGIApp:
    # By whether the token is read-only.
    servers = {
        False: build_server(toolbox, actor, user, session_shows_views),
        True: build_server(toolbox.for_reading(), actor, user, session_shows_views),
    }
    managers = {
        read_only: StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        for read_only, server in servers.items()
    }
    sse = SseStreams(lambda token: servers[token.read_only], is_stopping)

    async def streamable(scope: Scope, receive: Receive, send: Send) -> None:
        await managers[caller_of(scope).token.read_only].handle_request(scope, receive, send)

    routes: dict[str, tuple[str, ASGIApp]] = {
        "/mcp": ("POST", SignedSessions(streamable)),
        "/sse": ("GET", sse.stream),
        MESSAGES_PATH.rstrip("/"): ("POST", sse.post),
    }

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        """A trailing slash gets no redirect, which behind a proxy would lead from HTTPS to HTTP."""
        method, app = routes.get(scope["path"].rstrip("/"), ("", None))
        if app is None:
            app = refusal(404, "There is nothing here, so use /mcp, or /sse for an older client.")
        elif scope["method"] != method:
            app = refusal(405, f"This path takes only {method}.", {"Allow": method})
        await app(scope, receive, send)

    @asynccontextmanager
    async def lifespan(_app: object) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for manager in managers.values():
                await stack.enter_async_context(manager.run())
            yield

    router = Router(default=route, lifespan=lifespan, redirect_slashes=False)
    return Gate(RequestBodyLimitMiddleware(router, MAX_BODY_BYTES), settings)
