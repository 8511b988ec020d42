"""A stand-in for a model: a loopback server that gives prepared replies in order."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-key-0123456789abcdef"


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


# No reply until the test ends, and a connection closed without one.
SILENCE, HANG_UP = Reply(None), Reply(None)


def says(text, finish="stop"):
    return Reply({"choices": [{"message": {"content": text}, "finish_reason": finish}]})


def sends(*tool_calls):
    return Reply({"choices": [{"message": {"content": None, "tool_calls": tool_calls}}]})


def call(name, arguments, call_id="id1"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(tool, **arguments):
    return sends(call(tool, json.dumps(arguments)))


def fails(status, message="no", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply({"error": {"message": message, "code": code}}, status, headers)


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.replies, self.requests, self.keys = [], [], []
        self.asked, self.ended = threading.Event(), threading.Event()

    def will(self, *replies):
        self.replies += replies

    def results(self):
        """What the model had been told of its calls by the last request."""
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]


@contextmanager
def scripted_model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.keys.append(self.headers["Authorization"])
        model.asked.set()
        reply = model.replies.pop(0) if self.path == "/v1/chat/completions" else fails(404)
        if reply is SILENCE:
            model.ended.wait()
        if reply.body is None:
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
