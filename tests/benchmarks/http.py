"""Calls a second and tail latency of `tango serve --http`, beside an empty SDK server on the same transport.

Run: python -m tests.benchmarks.http [--seconds N] [--rounds N] [--clients N ...]
"""

import argparse
import asyncio
import json
import os
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from statistics import median, quantiles

from mcp import types

from tango_desktop.http.tokens import create_token
from tests.serving_http import ACCEPT, bearer, listening, rpc, serving_http
from tests.support import tango

TARGET = 0.5
PEER, LOOK_UP = "empty SDK server", "product look-up"
ERAS = {"handshake": "2025-11-25", "2026": "2026-07-28"}
# Stateless with JSON replies, as Tango is. It checks no token, and its tool does nothing, in no thread.
EMPTY_SERVER = """
import socket, uvicorn
from mcp.server import MCPServer

server = MCPServer("empty", log_level="ERROR")

@server.tool()
async def echo(text: str) -> str:
    return text

listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
app = server.streamable_http_app(stateless_http=True, json_response=True)
uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False)).run([listener])
"""


def request(server, token, era, tool, arguments):
    """As bytes: the SDK's client costs more than either server, and would be what is measured."""
    message = rpc("tools/call", name=tool, arguments=arguments)
    headers = ACCEPT | bearer(token) | {"Host": f"127.0.0.1:{server.port}", "Mcp-Protocol-Version": ERAS[era]}
    if era == "2026":
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        message["params"]["_meta"] = {
            types.PROTOCOL_VERSION_META_KEY: ERAS[era],
            types.CLIENT_CAPABILITIES_META_KEY: {},
        }
    body = json.dumps(message)
    headers |= {"Content-Type": "application/json", "Content-Length": len(body)}
    lines = ["POST /mcp HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", body]
    return "\r\n".join(lines).encode()


async def load(port, call, clients, seconds):
    """Each client sends its next call when the last is answered. Gives the rate and every call's time."""
    waits, started = [], time.perf_counter()

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < started + seconds:
            writer.write(call)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - sent)
            assert not json.loads(body)["result"].get("isError"), body
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return len(waits) / (time.perf_counter() - started), waits


def compare(contenders, clients, seconds, rounds):
    """Each round loads every contender once, in a new order, so that other load falls on all alike."""
    for port, call in contenders.values():
        asyncio.run(load(port, call, clients, 0.3))
    rates, waits, shuffler = defaultdict(list), defaultdict(list), random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(contenders), len(contenders)):
            rate, times = asyncio.run(load(*contenders[name], clients, seconds))
            rates[name].append(rate)
            waits[name] += times
    ratios = {name: median(rates[name]) / median(rates[PEER]) for name in contenders}
    for name in contenders:
        cuts = quantiles(waits[name], n=100, method="inclusive")
        tail = "".join(f"{cuts[percent - 1] * 1000:9.1f}" for percent in (50, 95, 99))
        print(f"  {name:24}{median(rates[name]):9.0f}{tail}{ratios[name]:7.2f}", flush=True)
    return ratios[LOOK_UP]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 50])
    options = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TANGO_DATA_DIR"] = folder
        tango("status")
        token = create_token("benchmark")
        with (
            serving_http("--toolsets", "all") as ours,
            listening([sys.executable, "-c", EMPTY_SERVER], os.environ) as empty,
        ):
            calls = {
                PEER: (empty, "echo", {"text": "prod_001"}),
                LOOK_UP: (ours, "check_availability", {"productId": "prod_001"}),
                "product search": (ours, "list_all_products", {"search": "TCH-AB-001"}),
            }
            print(f"{'':26}{'calls/s':>9}{'p50 ms':>9}{'p95 ms':>9}{'p99 ms':>9}{'ratio':>7}")
            for era in ERAS:
                contenders = {
                    name: (server.port, request(server, token, era, tool, arguments))
                    for name, (server, tool, arguments) in calls.items()
                }
                for clients in options.clients:
                    print(f"The {era} era, {clients} at once")
                    ratios.append(compare(contenders, clients, options.seconds, options.rounds))
    met = min(ratios) >= TARGET
    print(f"Target of at least {TARGET} times the {PEER} for a {LOOK_UP}: {'met' if met else 'missed'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
