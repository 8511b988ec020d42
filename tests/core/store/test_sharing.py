"""Several processes on one shop, and processes that die."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import tango_core
from tango_core.orders.models import OrderQuery
from tango_core.shops import registry
from tango_core.shops.shop_list import copy_shop
from tests.calls import ask, serving
from tests.records import order, product, shop_with
from tests.support import ROOT, tango

FIVE = {"customer_name": "Ada", "items": [{"product_id": "prod_001", "quantity": 5}]}
# It stops for good once the loader has written more than SQLite keeps in memory.
STALLING_IMPORT = """
import time
from tango_core.store import sqlite
from tests.records import *
sqlite._WRITE_CACHE_KIB = 100
def records():
    yield from (order(number, "2025-02-01", line("B")) for number in range(1, 7000))
    print("written", flush=True)
    time.sleep(600)
tango_core.import_sources([Listed(records())], shop="mine")
"""
ORDERING_FOR_EVER = """
import tango_core
from tango_core.orders.models import PlacementQuery
shop = tango_core.open_shop()
items = [{"product_id": sku, "quantity": 1} for sku in "AB"]
while True:
    print(shop.place_order(PlacementQuery(customer_name="Ada", items=items)).receipt.id, flush=True)
"""


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, cwd=ROOT)


def stock_of(sku):
    return ask("list_all_products", search=sku)["products"][0]["inventoryCount"]


@pytest.mark.one_engine
def test_ten_servers_ordering_at_once_cannot_oversell():
    with ExitStack() as stack, ThreadPoolExecutor(10) as pool:
        servers = list(pool.map(stack.enter_context, [serving(era=era) for era in ["legacy", "auto"] * 5]))
        results = list(pool.map(lambda server: server.call_tool("simulate_order_placement", FIVE), servers))
    left = [
        result.structured_content["updatedStockLevels"][0]["newStock"]
        for result in results
        if not result.is_error
    ]
    assert sorted(left) == [2, 7, 12, 17, 22, 27, 32, 37]
    assert all("insufficient stock" in result.content[0].text for result in results if result.is_error)
    assert stock_of("TCH-AB-001") == 2


@pytest.mark.one_engine
def test_a_server_sees_other_processes_commits_and_follows_the_active_shop():
    with serving() as following, serving("--shop", "demo") as tied:
        assert following.ask("get_shop_status")["orders"] == 4000
        tango("call", "simulate_order_placement", json.dumps(FIVE))
        assert following.ask("get_shop_status")["orders"] == 4001
        shop_with(order(1, "2025-01-01"))
        assert (following.ask("get_shop_status")["shop"], tied.ask("get_shop_status")["shop"]) == (
            "mine",
            "demo",
        )


def test_a_killed_import_leaves_the_shop_as_it_was():
    shop = shop_with(order(1, "2025-01-01"))
    before = shop.status()
    with python(STALLING_IMPORT) as importer:
        assert importer.stdout.readline() == "written\n"
        assert shop.status() == before
        importer.kill()
    assert (shop.status(), shop.check()) == (before, [])
    assert shop_with(order(2, "2025-01-02")).status().orders == 2


@pytest.mark.one_engine
def test_a_killed_first_import_leaves_no_shop():
    with python(STALLING_IMPORT) as importer:
        assert importer.stdout.readline() == "written\n"
        importer.kill()
    assert registry.shop_names() == ["demo"]
    assert shop_with(order(1, "2025-01-01")).status().orders == 1


def test_a_writer_waits_for_another():
    shop_with(order(1, "2025-01-01"))
    with python(STALLING_IMPORT) as importer, ThreadPoolExecutor(1) as pool:
        importer.stdout.readline()
        waiting = pool.submit(tango_core.open_shop().set_kind, "A", "fee")
        with pytest.raises(TimeoutError):
            waiting.result(0.5)
        importer.kill()
        assert "Marked as fee" in waiting.result().summary


def test_acknowledged_orders_survive_kills_and_none_is_half_stored():
    shop_with(product("A", stock=10**6), product("B", stock=10**6))
    shop = tango_core.open_shop(registry.use_shop(copy_shop("mine", None, sandbox=True)))
    chance, acknowledged = random.Random(1), []
    for kills in range(1, 6):
        with subprocess.Popen(
            [sys.executable, "-c", ORDERING_FOR_EVER], stdout=subprocess.PIPE, text=True
        ) as buyer:
            acknowledged.append(buyer.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.1))
            buyer.kill()
            acknowledged += buyer.stdout.read().split()
        stored = [each.id for each in shop.find_orders(OrderQuery(customer_name="Ada")).orders]
        assert set(acknowledged) <= set(stored) and len(stored) <= len(acknowledged) + kills
        assert [each.inventory_count for each in shop.catalogue()] == [10**6 - len(stored)] * 2
        assert (ask("sales_report")["totals"]["netSales"], shop.check()) == (20 * len(stored), [])
