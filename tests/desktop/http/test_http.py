"""A real server, asked over loopback."""

import json
import signal
import socket
import sqlite3
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import httpx2
import pytest

import tango_core
from tango_core.shops.locations import shop_file
from tango_desktop import activity
from tango_desktop.http.app import MAX_BODY_BYTES
from tango_desktop.http.tokens import create_token, revoke_token
from tango_desktop.server.toolsets import TOOLSETS, tools_in
from tests.desktop.clients.scene import posix_only
from tests.examples import EXAMPLE_CALLS
from tests.serving_http import ACCEPT, PLAIN, bearer, hello, rpc, serving_http

pytestmark = pytest.mark.xdist_group("http")
every_way = pytest.mark.parametrize("way", [{"era": "legacy"}, {"era": "auto"}, {"path": "/sse"}], ids=str)
JSON = {"Content-Type": "application/json"}


def cost_of(sku, cost):
    return rpc("tools/call", name="update_products", arguments={"products": [{"sku": sku, "cost": cost}]})


@pytest.mark.parametrize(("method", "path"), [("POST", "/mcp"), ("GET", "/sse"), ("POST", "/messages/")])
def test_a_missing_wrong_or_revoked_token_gets_401(server, token, name, method, path):
    def refused(headers, query=""):
        reply = httpx2.request(method, server.url + path + query, headers=headers, **PLAIN)
        return reply.status_code == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")

    assert server.post(token).status_code == 200
    assert refused({}) and refused({}, f"?access_token={token}") and refused(bearer(token[:-1]))
    assert refused({"Authorization": f"Basic {token}"}) and refused({"Authorization": b"Bearer \xff"})
    revoke_token(name)
    assert refused(bearer(token))


def test_health_needs_no_token_and_tells_nothing(server):
    reply = httpx2.get(f"{server.url}/health", headers={"Host": "probe.internal"}, **PLAIN)
    assert reply.json() == {"status": "ok"}


@every_way
def test_the_log_and_the_journal_name_the_token_and_the_client(server, token, name, way):
    with server.connect(token, name="Zoë's editor", **way) as client:
        client.ask("simulate_order_placement", **EXAMPLE_CALLS["simulate_order_placement"])
    [call], [change] = activity.recent(1), tango_core.open_shop().journal(1).changes
    assert call.client == change.actor == f"{name} (Zoë's editor)"


@every_way
def test_a_read_only_token_writes_through_no_toolset(server, name, way):
    before = tango_core.open_shop().journal(1).changes
    tools = tools_in(list(TOOLSETS))
    writers = {tool.name for tool in tools if tool.effect != "reads" and not tool.in_workspace}
    with server.connect(create_token(name, read_only=True), **way) as client:
        assert {tool.name for tool in client.list_tools().tools} == {tool.name for tool in tools} - writers
        for writer in writers:
            assert "read-only" in client.refusal(writer, **EXAMPLE_CALLS.get(writer, {}))
        assert client.ask("get_shop_status")["products"] == 60
    assert writers and tango_core.open_shop().journal(1).changes == before


def test_a_session_belongs_to_its_token(server, token, name):
    other = create_token(f"other-{name}")
    session = {"Mcp-Session-Id": server.post(token, hello("editor")).headers["Mcp-Session-Id"]}
    assert [server.post(each, headers=session).status_code for each in (token, other)] == [200, 404]
    with server.stream(token) as (path, _events):
        assert [server.post(each, path=path).status_code for each in (token, other)] == [202, 404]


def test_revoking_ends_an_open_stream_even_if_the_name_is_used_again(server, token, name):
    with server.stream(token) as (path, events):
        revoke_token(name)
        assert server.post(token, path=path).status_code == 401
        assert server.post(create_token(name), path=path).status_code == 404
        assert list(events) == []


def test_host_and_origin(server, token):
    tried = [{"Host": "tango.example.com"}, {"Host": "other.example"}, {"Origin": "https://other.example"}]
    assert [server.post(token, headers=each).status_code for each in tried] == [200, 421, 403]


def test_bad_bodies_are_refused(server, token):
    def status(path, content):
        headers = ACCEPT | JSON | bearer(token)
        return httpx2.post(server.url + path, content=content, headers=headers, **PLAIN).status_code

    large = b" " * (MAX_BODY_BYTES + 1)
    with server.stream(token) as (messages, _events):
        for path in ("/mcp", messages):
            # An iterator is sent with no Content-Length.
            assert [status(path, body) for body in (large, iter([large]), b"{")] == [413, 413, 400]
    assert server.post(token, path="/mcp/").status_code == 200


@posix_only
def test_a_second_server_takes_the_session_and_finishes_its_calls_on_sigterm(server, token, name):
    session = {"Mcp-Session-Id": server.post(token, hello("editor")).headers["Mcp-Session-Id"]}
    with (
        serving_http() as second,
        second.stream(token) as (path, events),
        second.stream(token) as (_, idle_events),
        closing(HTTPConnection("127.0.0.1", second.port)) as waiting,
        closing(sqlite3.connect(shop_file("demo"))) as writer,
    ):
        second.post(token, hello("older"), path)
        next(events)
        second.post(token, {"jsonrpc": "2.0", "method": "notifications/initialized"}, path)
        # Both calls wait for this lock.
        writer.execute("BEGIN IMMEDIATE")
        headers = ACCEPT | JSON | bearer(token) | session
        waiting.request("POST", "/mcp", json.dumps(cost_of("TCH-AB-001", 11)), headers)
        second.post(token, cost_of("TCH-AB-001", 12), path)

        second.process.send_signal(signal.SIGTERM)
        assert list(idle_events) == []
        with suppress(ConnectionError):
            while True:
                socket.create_connection(("127.0.0.1", second.port)).close()
                time.sleep(0.05)
        writer.rollback()

        replies = [json.load(waiting.getresponse()), *map(json.loads, events)]
        assert [reply["result"]["isError"] for reply in replies] == [False, False]
        assert second.process.wait(60) == 0 and "Traceback" not in second.log.read_text()
    assert {call.client for call in activity.recent(2)} == {f"{name} (editor)", f"{name} (older)"}
