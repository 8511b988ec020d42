"""Importing into, copying, renaming, removing and restoring shops."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from threading import Event

import pytest
import time_machine

import tango_core
from tango_core import BadRequest, NotAllowed, ShopNotFound, UnreadableFile
from tango_core.orders.models import PlacementQuery
from tango_core.shops import registry
from tango_core.shops.backups import back_up
from tango_core.shops.locations import shop_file
from tango_core.shops.removal import remove_shop
from tango_core.shops.restore import restore
from tango_core.shops.shop_list import copy_shop, invent_shop, list_shops, rename_shop
from tests.calls import ask, serving
from tests.examples import EXAMPLE_CALLS
from tests.records import Listed, order, product, shop_with
from tests.support import tango_here, tango_json

ONE_A = {"customer_name": "Ada", "items": [{"product_id": "A", "quantity": 1}]}


def orders_in(shop=None):
    return ask("get_shop_status", shop)["orders"]


def test_the_first_import_makes_a_real_active_shop_without_demo_rows():
    ask("get_shop_status")
    tango_core.import_sources([Listed([order(1, "2025-01-01")])])
    status = ask("get_shop_status")
    assert [status[name] for name in ("shop", "kind", "orders", "products")] == ["my-shop", "real", 1, 1]
    with pytest.raises(NotAllowed, match="demo data"):
        shop_with(order(2, "2025-01-01"), name="Demo")


def test_from_the_demo_an_import_does_not_guess_between_shops():
    shop_with(order(1, "2025-01-01"), name="one")
    shop_with(order(1, "2025-01-01"), name="two")
    assert registry.active_shop_name() == "one"
    registry.use_shop("demo")
    with pytest.raises(BadRequest, match="one, two"):
        tango_core.import_sources([Listed([])])


def test_an_import_that_fails_leaves_nothing():
    def failing():
        yield from (order(number, "2025-01-01") for number in range(2, 5000))
        raise UnreadableFile("Row 5000 is wrong.")

    with pytest.raises(UnreadableFile):
        tango_core.import_sources([Listed(failing())])
    assert registry.shop_names() == ["demo"]
    shop = shop_with(order(1, "2025-01-01"))
    before = shop.status(), shop.journal(9)
    with pytest.raises(UnreadableFile):
        tango_core.import_sources([Listed([product("Z")]), Listed(failing())])
    assert (shop.status(), shop.journal(9)) == before


def test_a_real_shop_prices_a_simulated_order_and_only_its_sandbox_stores_it():
    shop_with(product("A", 7.5, stock=3))
    assert ask("simulate_order_placement", **ONE_A)["receipt"]["totalAmount"] == 7.5
    assert not ask("simulate_order_placement", **ONE_A)["persisted"]
    with pytest.raises(NotAllowed, match="real shop"):
        ask("reset_demo_state")
    tango_here("shop", "copy", "trial", "--sandbox")
    assert ask("simulate_order_placement", "trial", **ONE_A)["persisted"]
    assert (orders_in("mine"), orders_in("trial")) == (0, 1)
    ask("reset_demo_state", "trial")
    assert ask("list_all_products", "trial")["products"][0]["inventoryCount"] == 3


def test_renaming_keeps_the_shop_active_and_its_backups():
    shop_with(order(1, "2025-01-01"))
    back_up()
    rename_shop("MINE", "Café 2")
    assert [(each.name, each.active) for each in list_shops().shops] == [("Café 2", True), ("demo", False)]
    assert restore().shop == "Café 2"
    with pytest.raises(ShopNotFound, match="Café 2"):
        tango_core.open_shop("mine")


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", ".hidden", "CON", "x" * 61, "demo", "Mine", "end."])
@pytest.mark.one_engine
def test_unusable_names_are_refused(name):
    shop_with(order(1, "2025-01-01"))
    with pytest.raises(BadRequest):
        copy_shop("mine", name)


@pytest.mark.one_engine
def test_a_removed_shop_can_be_restored():
    shop_with(order(1, "2025-01-01"))
    kept = remove_shop("mine").backup
    assert (registry.shop_names(), registry.active_shop_name()) == (["demo"], "demo")
    assert restore(kept).shop == "mine"
    assert orders_in("mine") == 1


@pytest.mark.one_engine
def test_removing_a_damaged_demo_brings_a_new_one():
    ask("get_shop_status")
    shop_file("demo").write_text("notes")
    assert (remove_shop("demo").backup / "shop.db").read_text() == "notes"
    assert orders_in() == 4000


def test_backup_and_restore_work_while_a_server_runs(tmp_path):
    shop_with(order(1, "2025-01-01"))
    with serving() as server:
        server.ask("get_shop_status")
        tango_here("backup", tmp_path / "saved.db")
        assert "exists already" in tango_here("backup", tmp_path / "saved.db", code=1).stderr
        revision = shop_with(order(2, "2025-01-02")).revision()
        replaced = tango_json("restore", tmp_path / "saved.db", "--json")["replaced"]
        assert server.ask("get_shop_status")["orders"] == 1
        assert tango_core.open_shop().revision() > revision
        tango_here("restore", replaced)
        assert server.ask("get_shop_status")["orders"] == 2


@pytest.mark.one_engine
def test_restore_without_a_file_never_brings_back_an_earlier_shop_of_the_name():
    shop_with(order(1, "2025-01-01"))
    back_up()
    remove_shop("mine")
    shop_with(order(8, "2025-01-01"), order(9, "2025-01-01"))
    with pytest.raises(BadRequest, match="no backup of its own"):
        restore()


@pytest.mark.parametrize(
    "replace", [lambda: restore(name="play").replaced, lambda: remove_shop("play").backup]
)
@pytest.mark.one_engine
def test_every_acknowledged_order_is_in_the_shop_or_its_last_backup(replace):
    shop_with(product("A", stock=10**6))
    shop = tango_core.open_shop(copy_shop("mine", "play", sandbox=True))
    back_up("play")
    placed, started, stop = [], Event(), Event()

    def keep_ordering():
        with suppress(tango_core.TangoError):
            while not stop.wait(0.005):
                placed.append(shop.place_order(PlacementQuery(**ONE_A)))
                started.set()

    with ThreadPoolExecutor() as pool:
        ordering = pool.submit(keep_ordering)
        try:
            assert started.wait(60)
            kept = replace()
        finally:
            stop.set()
        ordering.result()
    left = orders_in("play") if registry.find("play") else 0
    assert orders_in(restore(kept, "kept").shop) + left == len(placed)


def test_restore_refuses_what_is_not_this_kind_of_shop(tmp_path):
    tango_core.open_shop()
    of_demo = back_up(to=tmp_path)
    shop_with(order(1, "2025-01-01"))
    (tmp_path / "notes.db").write_text("notes")
    for wrong, reason in [
        (of_demo, "kept apart"),
        (back_up(copy_shop("mine", "play", sandbox=True)), "kept apart"),
        (tmp_path / "notes.db", "not a backup"),
        (tmp_path / "x", "no file"),
    ]:
        with pytest.raises(tango_core.TangoError, match=reason):
            restore(wrong, "mine")
    assert orders_in() == 1


def test_undoing_an_import_keeps_later_edits():
    shop = shop_with(product("A", stock=5), order(1, "2025-01-01"))
    shop_with(product("A", stock=2), order(1, "2025-01-01", status="cancelled"), order(2, "2025-01-02"))
    shop.set_kind("A", "fee")
    assert "Undid change 2" in tango_here("undo", 2).stdout
    status, [listed] = shop.status(), shop.catalogue()
    assert (status.orders, status.cancelled_orders, listed.inventory_count, listed.kind) == (1, 0, 5, "fee")


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.one_engine
def test_the_demo_ends_today_and_keeps_simulated_orders(read_only):
    placed = ask("simulate_order_placement", **EXAMPLE_CALLS["simulate_order_placement"])["receipt"]["id"]
    sales, content = ask("analyze_sales_metrics")["totalSales"], shop_file("demo").read_bytes()
    with time_machine.travel(date.today() + timedelta(40)):
        status = tango_core.open_shop(read_only=read_only).status()
        assert (status.last_order_date, status.orders) == (date.today(), 4001)
        assert (shop_file("demo").read_bytes() == content) == read_only
        assert ask("find_orders", order_id=placed)["count"] == 1
        assert ask("list_all_products", search="TCH-AB-001")["products"][0]["inventoryCount"] == 41
        assert ask("analyze_sales_metrics")["totalSales"] == sales


def test_a_demo_of_another_size_is_a_shop_of_its_own():
    status = tango_json("demo", "--orders", 300, "--products", 90, "--json")
    assert [status[name] for name in ("shop", "kind", "orders", "products")] == [
        "demo-300-90",
        "sandbox",
        300,
        90,
    ]
    assert tango_json("demo", "--json")["orders"] == 4000
    shop_with(order(1, "2025-01-01"))
    with pytest.raises(BadRequest, match="already a shop"):
        invent_shop({"orders": 5}, "mine")
