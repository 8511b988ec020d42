"""Two servers on one PostgreSQL, with fifty clients, while one of the servers is killed."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2

import tango_core
from tango_core.orders.models import OrderQuery
from tango_core.shops.shop_list import copy_shop
from tango_desktop.http.tokens import create_token
from tests.records import order, product, shop_with
from tests.serving_http import ACCEPT, PLAIN, bearer, rpc, serving_http

CLIENTS, STOCK, STUCK = 50, 60, 5


def test_nothing_is_oversold_doubled_or_lost(postgresql):
    stuck = [order(n, "2026-03-01", status="pending", payment_status="paid") for n in range(STUCK)]
    shop_with(product("MUG", stock=STOCK), product("CAP", stock=10**6), *stuck, order(9, "2026-03-10"))
    shop = tango_core.open_shop(copy_shop("mine", url := postgresql.new_address(), sandbox=True))
    headers, enough_sold = ACCEPT | bearer(create_token("team")), threading.Event()
    sold, created, refusals, cut = [], [], [], []

    def call(number, tool, **arguments):
        """On the other server, once its own is gone."""
        server = servers[number % 2 if servers[1].process.poll() is None else 0]
        try:
            reply = http.post(f"{server.url}/mcp", json=rpc("tools/call", name=tool, arguments=arguments))
        except httpx2.TransportError:
            assert server is servers[1]
            cut.append(tool)
            return {}
        if (result := reply.json()["result"]).get("isError"):
            refusals.append(result["content"][0]["text"])
        return result.get("structuredContent") or {}

    def client(number):
        for turn in range(3):
            # Half name the products the other way round, which is how row locks deadlock.
            items = [
                {"product_id": sku, "quantity": 1} for sku in ("MUG", "CAP")[:: 1 if number % 4 < 2 else -1]
            ]
            if receipt := call(number, "simulate_order_placement", customer_name="Ada", items=items).get(
                "receipt"
            ):
                sold.append(receipt["id"])
                if len(sold) >= STOCK // 3:
                    enough_sold.set()
            if not turn and (reply := call(number, "create_escalation", order_id=str(number % STUCK))).get(
                "created"
            ):
                created.append(reply["escalation"]["id"])

    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as pool:
        starting = [serving_http(env={"TANGO_DATABASE_URL": url}) for _ in range(2)]
        servers = list(pool.map(stack.enter_context, starting))
        http = stack.enter_context(httpx2.Client(headers=headers, **PLAIN))
        clients = [pool.submit(client, number) for number in range(CLIENTS)]
        assert enough_sold.wait(120)
        servers[1].process.kill()
        servers[1].process.wait()
        for each in clients:
            each.result()

    stored = [each.id for each in shop.find_orders(OrderQuery(customer_name="Ada")).orders]
    assert cut and len(set(sold)) == len(sold) and set(sold) <= set(stored) and len(stored) == STOCK
    assert [each.inventory_count for each in shop.catalogue()] == [10**6 - STOCK, 0]
    assert refusals and all("insufficient stock" in each for each in refusals)
    escalations = shop.escalations().escalations
    assert Counter(each.order_id for each in escalations) == dict.fromkeys(map(str, range(STUCK)), 1)
    assert len(set(created)) == len(created) and set(created) <= {each.id for each in escalations}
    assert shop.check() == [] and shop.journal(1).changes[0].actor == "team"
