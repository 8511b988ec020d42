"""A real `tango serve --http` on a free loopback port."""

import os
import re
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tests.calls import Served
from tests.support import TANGO

PATIENCE = 120
ACCEPT = {"Accept": "application/json, text/event-stream"}
# Each HTTP client would otherwise load the system's certificates, which costs more than its requests.
PLAIN = {"verify": False, "trust_env": False, "timeout": PATIENCE}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def hello(client):
    about = {"name": client, "version": "1"}
    return rpc("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)


@dataclass
class HttpServer:
    process: subprocess.Popen
    # Without a path.
    url: str
    log: Path

    @property
    def port(self):
        return httpx2.URL(self.url).port

    @asynccontextmanager
    async def client(self, token, era="auto", path="/mcp", name="test", extensions=None):
        """The SDK's client, for many at once in one event loop."""

        def http_client(**_):
            return httpx2.AsyncClient(headers=bearer(token), **PLAIN)

        async with http_client() as http:
            if path == "/sse":
                transport, era = sse_client(self.url + path, httpx_client_factory=http_client), "legacy"
            else:
                transport = streamable_http_client(self.url + path, http_client=http)
            about = types.Implementation(name=name, version="1")
            async with Client(transport, mode=era, client_info=about, extensions=extensions) as client:
                yield client

    @contextmanager
    def connect(self, token, **options):
        """The same without `await`."""
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(self.client(token, **options)) as client,
        ):
            yield Served(portal, client)

    def post(self, token, message=None, path="/mcp", headers=None):
        """One bare request: a ping, unless `message` is given."""
        headers = ACCEPT | (bearer(token) if token else {}) | (headers or {})
        return httpx2.post(self.url + path, json=message or rpc("ping"), headers=headers, **PLAIN)

    @contextmanager
    def stream(self, token):
        """An SSE stream: the path to post to, and the data of the events that follow."""
        with httpx2.stream("GET", f"{self.url}/sse", headers=bearer(token), **PLAIN) as response:
            events = (line[6:] for line in response.iter_lines() if line.startswith("data: "))
            yield next(events), events


@contextmanager
def serving_http(*options, env=None, command=TANGO, base_env=os.environ):
    """`env` is added to this process's environment. Make tokens with `create_token`, before or after."""
    words = [*command, "serve", "--http", "--port", "0", *options]
    with listening(words, {**base_env, **(env or {})}) as server:
        yield server


@contextmanager
def listening(command, env):
    """Any command that prints its loopback address once it takes connections."""
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r"(http://127\.0\.0\.1:\d+)/", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield HttpServer(process, found[1], log)
        finally:
            process.kill()
            process.wait()
