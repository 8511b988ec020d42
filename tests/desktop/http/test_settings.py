"""Options and limits. Other addresses are tried on the application, with no socket."""

import socket
import subprocess
import sys

import anyio
import httpx2
import pytest
from starlette.responses import Response

from tango_core.shops.locations import data_dir
from tango_desktop.http.gate import Gate
from tango_desktop.http.rates import RateLimit
from tango_desktop.http.settings import choose_settings
from tango_desktop.http.tokens import create_token
from tests.serving_http import bearer
from tests.support import tango_here


def through(gate, headers, address="127.0.0.1"):
    async def post():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(gate, client=(address, 1))) as http:
            return await http.post("http://localhost/mcp", headers=headers)

    return anyio.run(post)


def test_it_is_on_loopback_by_default_and_options_win_over_the_environment(monkeypatch):
    monkeypatch.setenv("PORT", "9000")
    assert (choose_settings().host, choose_settings().port) == ("127.0.0.1", 9000)
    assert choose_settings(port="9001").port == 9001


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "tango.example.com"}, 200),
        ({"Host": "Tango.example.com:8443", "Origin": "https://tango.example.com"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "other.example"}, 421),
        ({"Host": "tango.example.com.other.example"}, 421),
        ({"Host": "0.0.0.0:8000"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked_on_every_address(host, headers, status):
    gate = Gate(Response(), choose_settings(host, allowed_hosts=["https://tango.example.com/"]))
    assert through(gate, bearer(create_token("anna")) | headers).status_code == status


def test_each_token_has_its_own_rate():
    gate = Gate(Response(), choose_settings(rate_limit="2"))
    anna, ben = bearer(create_token("anna")), bearer(create_token("ben"))
    replies = [through(gate, token) for token in (anna, anna, anna, ben)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 200]
    assert 0 < int(replies[2].headers["Retry-After"]) <= 60


def test_failures_are_bounded_and_shut_out_no_valid_token():
    gate = Gate(Response(), choose_settings(failure_limit="2"))
    assert [through(gate, bearer("wrong")).status_code for _ in range(3)] == [401, 401, 429]
    assert through(gate, bearer(create_token("anna"))).status_code == 200
    assert through(gate, bearer("wrong"), address="127.0.0.2").status_code == 401


def test_a_limit_lifts_after_a_minute():
    limit = RateLimit(1, iter([0, 15, 60]).__next__)
    assert [limit.seconds_to_wait("anna") for _ in range(3)] == [0, 45, 0]


def test_damaged_tokens_let_nobody_in():
    token = create_token("anna")
    (data_dir() / "tokens.json").write_text("[]")
    assert through(Gate(Response(), choose_settings()), bearer(token)).status_code == 503


@pytest.mark.parametrize(
    ("words", "env", "told"),
    [
        ([], {"MCP_TRANSPORT": "http", "PORT": "eighty"}, "PORT must be"),
        ([], {"MCP_TRANSPORT": "pigeon"}, "http or stdio"),
        (["--http", "--port", "65536"], {}, "--port must be"),
        (["--http"], {"TANGO_RATE_LIMIT": "0"}, "TANGO_RATE_LIMIT must be"),
        (["--http", "--allow-host", "*"], {}, "in full"),
        (["--port", "8000"], {}, "add `--http`"),
        (["--http", "--url", "http://localhost"], {}, "only one"),
    ],
)
def test_a_mistake_gets_one_sentence(words, env, told, monkeypatch):
    for variable, value in env.items():
        monkeypatch.setenv(variable, value)
    [line] = tango_here("serve", *words, code=1).stderr.splitlines()
    assert told in line


def test_so_does_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        [line] = tango_here("serve", "--http", "--port", port, code=1).stderr.splitlines()
    assert f"Port {port} is in use" in line


def test_stdio_ignores_port_and_loads_no_http_code(monkeypatch):
    monkeypatch.setenv("PORT", "eighty")
    source = (
        "import atexit, sys; from tango_desktop.cli import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", source, "serve"], input="", capture_output=True, text=True)
    assert done.returncode == 0 and "tango_desktop.server.protocol" in done.stderr
    assert "tango_desktop.http" not in done.stderr and "tango_desktop.remote" not in done.stderr
