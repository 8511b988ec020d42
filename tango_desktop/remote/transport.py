"""Requests to a server. Whatever goes wrong comes back as an MCP error that says how to mend it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio
import httpx2
from mcp import types
from mcp.client.streamable_http import streamable_http_client

from tango_core import BadRequest, TangoError
from tango_core.domain.text import clip, one_line
from tango_core.sources.addresses import is_loopback

_TIMEOUT = httpx2.Timeout(300, connect=10)


class ServerFault(TangoError):
    """A server that cannot be reached, or does not take the token."""


@asynccontextmanager
async def streams_to(url: str, token: str) -> AsyncIterator[Any]:
    """A transport for the SDK's client."""
    async with (
        _client(url, token) as http,
        streamable_http_client(url, http_client=http, terminate_on_close=False) as streams,
    ):
        yield streams


def check_access(url: str, token: str) -> None:
    async def ping() -> httpx2.Response:
        async with _client(url, token) as http:
            message = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
            return await http.post(url, json=message, headers={"Accept": "application/json"}, timeout=30)

    match _message_in(anyio.run(ping)):
        case types.JSONRPCResponse():
            return
        case types.JSONRPCError(error=error):
            raise ServerFault(clip(one_line(error.message), 300))
    raise ServerFault(f"{url} does not answer as Tango does, so check the address.")


def _client(url: str, token: str) -> httpx2.AsyncClient:
    try:
        return _Explaining(
            headers={"Authorization": f"Bearer {token}"},
            timeout=_TIMEOUT,
            # Made here, so that SSL_CERT_FILE counts on loopback too.
            verify=httpx2.create_ssl_context(),
            # A proxy would see the token of a plain request that was meant to stay on this machine.
            trust_env=not is_loopback(httpx2.URL(url).host),
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise BadRequest(
            "Tango cannot use this address, proxy or certificate, so check `--url`, HTTPS_PROXY and "
            "SSL_CERT_FILE."
        ) from None


class _Explaining(httpx2.AsyncClient):
    async def send(self, request: httpx2.Request, **_options: Any) -> httpx2.Response:
        url = request.url
        try:
            # Not streamed: Tango's replies are whole JSON documents, and one that breaks off is caught here.
            response = await super().send(request, follow_redirects=False)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            reason = clip(str(error), 100) or "timed out"
            return _fault(request, f"Tango cannot reach {url} ({reason}), so check the address and server.")
        except httpx2.RequestError:
            return _fault(request, f"{url} did not finish its reply, so check any change before you retry.")
        status = response.status_code
        if status == httpx2.codes.UNAUTHORIZED:
            return _fault(request, f"{url} refused the token, so get a new one and connect with `--url`.")
        if httpx2.codes.is_redirect(status):
            return _fault(request, f"{url} redirects, and a token never follows, so give the final address.")
        if response.is_error and request.method == "POST" and _message_in(response) is None:
            return _fault(request, f"{url} answered HTTP {status}, so check the address and the server.")
        return response


def _fault(request: httpx2.Request, message: str) -> httpx2.Response:
    error = {"code": types.INTERNAL_ERROR, "message": message}
    return httpx2.Response(502, json={"jsonrpc": "2.0", "id": None, "error": error}, request=request)


def _message_in(response: httpx2.Response) -> types.JSONRPCMessage | None:
    try:
        return types.jsonrpc_message_adapter.validate_json(response.content)
    except ValueError:
        return None
