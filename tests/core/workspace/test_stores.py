"""The contract on each store, and where a shop's workspace is kept."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import time_machine

from tango_core.domain.addresses import database_address
from tango_core.shops import locations
from tango_core.shops.databases import database_at
from tango_core.shops.removal import remove_shop
from tango_core.shops.shop_list import rename_shop
from tango_core.store.files import new_database
from tango_core.workspace.stores.contents import FORMAT
from tango_core.workspace.stores.contract import StoreContract
from tango_core.workspace.stores.memory import MemoryStore
from tango_core.workspace.stores.sql import SqlStore
from tests.calls import ask
from tests.core.workspace.steps import filtered, refusal, where
from tests.records import product, shop_with

pytestmark = pytest.mark.one_engine
SAVED = Path(__file__).parent / "saved"


class TestMemory(StoreContract):
    def new_store(self):
        return MemoryStore()


class TestSqlite(StoreContract):
    @pytest.fixture(autouse=True)
    def _folder(self, tmp_path):
        self.folder = tmp_path

    def new_store(self):
        return SqlStore(new_database(self.folder / "workspace.db"))


class TestPostgresql(StoreContract):
    @pytest.fixture(autouse=True)
    def _server(self, postgresql):
        self.server = postgresql

    def new_store(self):
        return SqlStore(database_at(database_address(self.server.new_address())))


def workspace_file(shop="demo"):
    return locations.workspace_dir(shop) / "workspace.db"


def names(shop=None):
    return [each["name"] for each in ask("middleware_list", shop)["names"]]


def test_reading_makes_no_file():
    assert names() == [] and ask("list_all_products", category="tees")["count"] == 0
    assert not locations.workspace_dir("demo").exists()


def test_it_follows_a_renamed_shop_and_leaves_with_a_removed_one():
    shop_with(product("A"), name="old")
    filtered("products", alias="all")
    rename_shop("old", "new")
    assert (names("new"), names("demo")) == (["all"], [])
    remove_shop("new")
    shop_with(product("B"), name="new")
    assert names("new") == []


def own_store(shop):
    own_store.shops.append(shop)
    return MemoryStore()


def test_a_variable_picks_the_store(monkeypatch):
    monkeypatch.setattr("tests.core.workspace.steps.own_store", own_store, raising=False)
    own_store.shops = []
    for choice in ("memory", "tests.core.workspace.steps:own_store"):
        monkeypatch.setenv("TANGO_WORKSPACE_STORE", choice)
        filtered("products", alias=choice)
        assert names() == [choice]
    assert own_store.shops == ["demo"] and not workspace_file().exists()
    monkeypatch.setenv("TANGO_WORKSPACE_STORE", "redis")
    assert "must be sqlite, memory" in refusal("filter_init", table="orders")


def test_a_damaged_or_newer_workspace_is_left_alone_and_the_shop_still_answers():
    filtered("products", where("stock", "less_than", 3))
    with closing(sqlite3.connect(workspace_file())) as connection, connection:
        connection.execute("UPDATE workspace_format SET version = version + 1")
    assert "later Tango" in refusal("filter_init", table="orders")
    workspace_file().write_bytes(b"not a database" * 500)
    assert "The shop itself is not affected" in refusal("filter_init", table="orders")
    assert ask("list_all_products", category="tech")["count"]
    assert workspace_file().read_bytes().startswith(b"not a database")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_workspace_saved_in_each_format_gives_the_answers_it_gave(version):
    saved = json.loads((SAVED / f"{version}.json").read_text(encoding="utf-8"))
    locations.private_dir("workspaces", "demo")
    with closing(sqlite3.connect(workspace_file())) as connection:
        connection.executescript((SAVED / f"{version}.sql").read_text(encoding="utf-8"))
    with time_machine.travel(saved["at"]):
        for tool, arguments, expected in saved["calls"]:
            assert ask(tool, **arguments).items() >= expected.items(), tool
