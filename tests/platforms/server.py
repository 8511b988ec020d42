"""What the fake platforms share: a server on loopback with the books' clock, and faults to order."""

import json
import threading
from collections import deque
from datetime import timedelta
from decimal import Decimal
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

DROPPED = "dropped"
FAULTS = [
    (500, "Internal Server Error", {}),
    (502, "<html>Bad gateway</html>", {}),
    (429, "Slow down", {"Retry-After": "1"}),
    (200, "<html>Checking your browser</html>", {}),
    DROPPED,
]


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


def money(cents):
    return str(Decimal(cents).scaleb(-2))


def as_text(body):
    return body if isinstance(body, str) else json.dumps(body)


class Fake:
    """`answer` returns a status, a body and headers."""

    # What the platform knows of.
    itemises_refunds = itemises_sales = deletes_orders = counts_stock = True
    # Of the proxy that dates its replies.
    clock_error = timedelta()

    def __init__(self, books):
        self.books, self.requests, self.faults = books, deque(maxlen=5_000), deque()
        # Called with each request. What it returns, unless None, is the answer.
        self.meddle = lambda request: None
        self.lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake, self._server.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.crashes = []

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self.crashes:
            raise self.crashes[0]

    @property
    def environment(self):
        return {f"TANGO_{self.name}_{name}".upper(): secret for name, secret in self.secrets.items()}

    def expire_tokens(self):
        pass

    def respond(self, request):
        self.requests.append(request)
        if (instead := self.meddle(request)) is not None:
            return instead
        with self.lock:
            try:
                return self.faults.popleft() if self.faults else self.answer(request)
            except Exception as error:
                self.crashes.append(error)
                return 400, "The fake has crashed", {}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        address, fake = urlsplit(self.path), self.server.fake
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = fake.respond(
            Request(self.command, address.path, dict(parse_qsl(address.query)), self.headers, sent)
        )
        if answer == DROPPED:
            self.close_connection = True
            return
        status, body, headers = answer
        content = body if isinstance(body, bytes) else as_text(body).encode()
        self.send_response_only(status)
        date = format_datetime(fake.books.now + fake.clock_error, usegmt=True)
        headers = {"Date": date, "Content-Length": len(content)} | headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = headers["Content-Length"] != len(content)

    do_GET = do_POST = do_PUT = do_DELETE = serve  # noqa: N815
