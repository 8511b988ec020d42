"""Listening on the port, and stopping without cutting a call short."""

import errno
import logging
import os
import signal
import socket
import sys

import uvicorn
from sse_starlette.sse import AppStatus

from tango_core import NotAllowed
from tango_core.domain.text import clip
from tango_core.shops.databases import keep_connections_warm
from tango_core.sources.addresses import is_loopback
from tango_desktop.http.app import build_app
from tango_desktop.http.settings import Settings, in_url
from tango_desktop.http.tokens import list_tokens
from tango_desktop.server.toolbox import Toolbox

# Longer than a call may wait for a busy shop.
STOP_SECONDS = 60
# Longer than proxies keep an idle connection, or they would send a request into one that is closing.
_IDLE_SECONDS = 125
# These quote what a client sent, which is told of its mistake anyway.
_NOISY_LOGS = ("mcp.server.transport_security", "mcp.server.sse")


def serve_http(toolbox: Toolbox, settings: Settings) -> None:
    keep_connections_warm()
    has_tokens = bool(list_tokens().tokens)
    config = uvicorn.Config(
        build_app(toolbox, settings, lambda: server.should_exit),
        ws="none",
        lifespan="on",
        log_level="error",
        # An address may hold a secret that a client put there by mistake.
        access_log=False,
        server_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    for name in _NOISY_LOGS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # It would end the SSE streams at the signal, before their running calls are answered.
    AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
    # uvicorn raises the signal again once it has stopped, which would make a clean stop look like a kill.
    signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
    with _listen(settings.host, settings.port) as listener:
        print(_greeting(settings, listener.getsockname()[1], has_tokens), file=sys.stderr, flush=True)
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        code, place = getattr(error, "errno", None) or 0, f"{clip(in_url(host), 60)}:{port}"
        if code == errno.EADDRINUSE:
            raise NotAllowed(
                f"Port {port} is in use, so stop what has it or choose another `--port`."
            ) from None
        reason = os.strerror(code) if code > 0 else "no such address"
        raise NotAllowed(
            f"Tango cannot listen on {place} ({reason}), so check `--host` and `--port`."
        ) from None
    # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greeting(settings: Settings, port: int, has_tokens: bool) -> str:
    lines = [f"Serving MCP at http://{in_url(settings.host)}:{port}/mcp"]
    if not is_loopback(settings.host):
        lines.append("This is plain HTTP, so put a proxy with TLS in front of it.")
        lines.append(f"It answers to {', '.join(settings.names)}. `--allow-host` adds a name.")
    if not has_tokens:
        lines.append("There is no token yet, so every request is refused. Run `tango token create NAME`.")
    return "\n".join(lines)
