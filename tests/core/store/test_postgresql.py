"""What only a shop on a server can meet."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tango_core
from tango_core import BadRequest, NotAllowed, ShopBusy, ShopDamaged, ShopUnreachable
from tango_core.domain.addresses import database_address
from tango_core.shops import access, locations, registry
from tango_core.shops.databases import database_at
from tango_core.shops.shop_list import add_shop, copy_shop
from tango_core.store import copies, schema
from tango_core.store.postgresql import PostgresDatabase
from tests.calls import ask
from tests.core.store.test_formats import MIGRATION, SAVED, contains, saved_shop
from tests.platforms.linked_shops import contents
from tests.postgresql import PASSWORD, running
from tests.records import line, order, product, shop_with
from tests.support import tango_here, tango_json

pytestmark = pytest.mark.one_engine
ORDERS = "order_id,date,sku,quantity,unit_price,currency\n1,2026-03-01,MUG,2,10.00,EUR\n"


@pytest.fixture
def url(postgresql):
    return postgresql.new_address()


@pytest.fixture
def shop(url):
    return shop_with(product("A", stock=5), order(1, "2025-01-01"), name=add_shop("team", url))


def test_the_variable_makes_every_command_use_it(url, monkeypatch, tmp_path):
    shop_with(order(1, "2025-01-01"), order(2, "2025-01-01"))
    monkeypatch.setenv("TANGO_DATABASE_URL", url)
    name = database_address(url).name
    (tmp_path / "orders.csv").write_text(ORDERS)
    assert (tango_json("status", "--json")["shop"], ask("get_shop_status")["orders"]) == (name, 0)
    tango_here("import", tmp_path / "orders.csv")
    assert (ask("sales_report")["totals"]["netSales"], ask("get_shop_status", "mine")["orders"]) == (20, 2)
    tango_here("backup")
    tango_here("undo")
    tango_here("restore")
    printed = tango_here("shop", "list").stdout + tango_here("doctor").stdout
    assert f"* {name}" in printed and "on PostgreSQL" in printed and "sound: 1 order" in printed
    for refused in (["shop", "use", "mine"], ["shop", "remove", name], ["shop", "rename", name, "x"]):
        assert "TANGO_DATABASE_URL" in tango_here(*refused, code=1).stderr
    assert "already a shop" in tango_here("demo", code=1).stderr
    files = [path.read_bytes() for path in locations.data_dir().rglob("*") if path.is_file()]
    assert PASSWORD not in printed and not any(PASSWORD.encode() in content for content in files)
    monkeypatch.delenv("TANGO_DATABASE_URL")
    assert (registry.shop_names(), registry.active_shop_name()) == (["demo", "mine"], "mine")


def test_an_empty_database_takes_a_demo(url, monkeypatch):
    monkeypatch.setenv("TANGO_DATABASE_URL", url)
    status = tango_json("demo", "--orders", 50, "--products", 10, "--json")
    assert (status["shop"], status["kind"], status["orders"]) == (database_address(url).name, "sandbox", 50)


def test_a_shop_goes_to_the_server_and_back_whole_and_can_still_be_changed(url):
    saved_shop(schema.VERSION)
    before = contents("old")
    assert "totals match" in tango_here("shop", "copy", "old", url).stdout
    assert "already a shop" in tango_here("shop", "copy", "demo", url, code=1).stderr
    tango_here("shop", "copy", url, "back")
    name = database_address(url).name
    assert contents(name) == contents("back") == before
    for tool, arguments, expected in json.loads((SAVED / f"{schema.VERSION}.json").read_text("utf-8")):
        expected.get("meta", expected).pop("shop")
        assert contains(ask(tool, name, **arguments), expected), tool
    ask(
        "update_products",
        name,
        products=[{"sku": "A", "stock": 77}],
        suppliers=[{"supplier": "Kiln", "lead_time_days": 3}],
    )
    there = tango_core.open_shop(name)
    while any(entry.can_undo for entry in there.journal(100).changes):
        there.undo()
    assert there.check() == []
    assert "still in PostgreSQL" in tango_here("shop", "remove", name).stdout
    assert tango_core.open_shop(add_shop("again", url)).revision() == there.revision()


def test_a_copy_that_differs_is_discarded(url, monkeypatch):
    shop_with(order(1, "2025-01-01", line("A"), line("B")))
    insert_rows = copies.insert_rows
    monkeypatch.setattr(copies, "insert_rows", lambda into, table, rows: insert_rows(into, table, rows[:1]))
    with pytest.raises(ShopDamaged, match="differ"):
        copy_shop("mine", url)
    assert registry.shop_names() == ["demo", "mine"]
    assert tango_core.open_shop(add_shop("team", url)).status().orders == 0


def at_once(work, times=4):
    barrier = threading.Barrier(times)
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda _: (barrier.wait(), work())[1], range(times)))


def test_servers_that_start_together_create_and_upgrade_once(url, monkeypatch, tmp_path):
    monkeypatch.setenv("TANGO_DATABASE_URL", url)
    assert at_once(lambda: tango_core.open_shop().status().orders) == [0] * 4
    shop_with(order(1, "2025-01-01"), name=None)

    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "9999.py").write_text(MIGRATION.format(previous=schema.VERSION, ending=""))
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    monkeypatch.setattr(schema, "VERSION", 9999)
    access._found_current.clear()
    with pytest.raises(NotAllowed, match="cannot upgrade"):
        tango_core.open_shop(read_only=True)
    assert at_once(lambda: tango_core.open_shop().status().orders) == [1] * 4
    assert [each.kind for each in tango_core.open_shop().journal(9).changes] == ["migration", "import"]


def test_the_database_itself_refuses_a_read_only_tangos_writes(shop, url):
    read_only = PostgresDatabase(database_address(url), read_only=True)
    for transaction in (
        read_only.reading(),
        read_only._writing(1),
        database_at(database_address(url)).reading(),
    ):
        with pytest.raises(NotAllowed, match="takes no writes"), transaction as connection:
            connection.exec_driver_sql("DELETE FROM orders")
    assert shop.status().orders == 1


def test_a_user_who_may_only_select_gets_answers_and_no_writes(shop, url, postgresql):
    name = database_address(url).schema
    postgresql.run(
        f"CREATE USER {name} PASSWORD 'x'; GRANT USAGE ON SCHEMA {name} TO {name}; "
        f"GRANT SELECT ON ALL TABLES IN SCHEMA {name} TO {name}"
    )
    reader = tango_core.open_shop(add_shop("reader", url.replace(f"tango:{PASSWORD}", f"{name}:x")))
    assert reader.status().orders == 1
    with pytest.raises(NotAllowed, match="lacks a privilege"):
        reader.set_kind("A", "fee")


def test_another_programs_tables_are_left_alone(url, postgresql):
    name = database_address(url).schema
    postgresql.run(f"CREATE SCHEMA {name}; CREATE TABLE {name}.orders (x int)")
    with pytest.raises(NotAllowed, match="not a shop's"):
        add_shop("team", url)


def test_waiting_and_slow_questions_end(shop, url):
    database = database_at(database_address(url))
    with database.writing(), pytest.raises(ShopBusy, match="Another program"), database.writing(0.05):
        pass
    with pytest.raises(ShopBusy, match="took too long"), database.reading(0.05) as connection:
        connection.exec_driver_sql("SELECT pg_sleep(5)")


def test_a_dropped_connection_is_a_clear_error_and_the_next_call_works():
    with running(fsync="off") as server:
        shop = shop_with(order(1, "2025-01-01"), name=add_shop("team", server.new_address()))

        def records():
            yield order(2, "2025-01-02")
            server.run(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name > ''"
            )

        with pytest.raises(ShopUnreachable, match="whole or not at all"):
            shop_with(name="team", lazily=records())
        assert shop.status().orders == 1
        server.stop()
        with pytest.raises(ShopUnreachable, match="cannot be reached"):
            ask("get_shop_status")
        server.start()
        assert shop.status().orders == 1
        server.stop()
        server.start()
        assert shop_with(order(2, "2025-01-02"), name="team").status().orders == 2


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}x"), "refused the user or the password"),
        (lambda url: url.replace("/postgres?", "/absent?"), "no such database"),
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}/@"), "write @ as %40"),
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}%zz"), "does not understand"),
        (lambda url: f"{url}&colour=red", "does not understand"),
        (lambda url: f'{url}";drop', "schema's name"),
        (lambda url: url.replace("postgresql", "mysql"), "looks like postgresql://"),
    ],
)
def test_a_wrong_address_is_explained_without_repeating_it(url, spoil, said):
    told = tango_here("shop", "add", "team", spoil(url), code=1).stderr
    assert said in told and PASSWORD not in told and registry.shop_names() == ["demo"]


def test_text_that_postgresql_cannot_take(shop):
    with pytest.raises(BadRequest, match="No product"):
        ask("draft_product_copy", sku="A\0")
    assert ask("find_orders", order_id="1", limit=2**70)["count"] == 1
    with pytest.raises(NotAllowed, match="2,600 bytes"):
        shop_with(product("".join(str(number**7) for number in range(900))), name="team")
