"""What every request passes before its body is read: Host, Origin, the token and the rate."""

import logging

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from tango_core import TangoError
from tango_desktop.http.caller import Caller
from tango_desktop.http.rates import RateLimit
from tango_desktop.http.refusals import refusal
from tango_desktop.http.settings import Settings
from tango_desktop.http.tokens import find_token

_WRONG_HOST = 421
_log = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        hosts = [name + port for name in settings.names for port in ("", ":*")]
        origins = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
        self._names = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )
        self._requests = RateLimit(settings.requests_per_minute)
        self._failures = RateLimit(settings.failures_per_minute)
        self._complaints = RateLimit(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = await self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response | None:
        """None lets the request in."""
        if request.scope["path"] == "/health" and request.method in ("GET", "HEAD"):
            # Before the Host check: a platform's probe calls the server by an address nobody chose.
            return JSONResponse({"status": "ok"})
        if refused := await self._names.validate_request(request):
            header = "Host" if refused.status_code == _WRONG_HOST else "Origin"
            message = f"This {header} is not allowed, so name it with `--allow-host` on the server."
            return refusal(refused.status_code, message)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        try:
            token = find_token(secret.strip()) if scheme.lower() == "bearer" else None
        except TangoError as error:
            if not self._complaints.seconds_to_wait(""):
                _log.error("%s", error)
            return refusal(503, "The server cannot read its tokens, and its log says why.")
        if token is None:
            return self._unauthorised(request)
        if seconds := self._requests.seconds_to_wait(token.sha256):
            return _too_many(f"This token is over {self._requests.per_minute} requests a minute", seconds)
        request.scope["user"] = Caller(token)
        return None

    def _unauthorised(self, request: Request) -> Response:
        """Only failures are counted here, so a stranger cannot shut out a valid token."""
        if seconds := self._failures.seconds_to_wait(request.client.host if request.client else ""):
            return _too_many("Too many requests from this address had no valid token", seconds)
        challenge = 'Bearer realm="tango"' + ', error="invalid_token"' * ("authorization" in request.headers)
        message = "Send `Authorization: Bearer TOKEN` with a current token from `tango token create`."
        return refusal(401, message, {"WWW-Authenticate": challenge})


def _too_many(reason: str, seconds: int) -> Response:
    return refusal(429, f"{reason}, so try again in {seconds} s.", {"Retry-After": str(seconds)})
