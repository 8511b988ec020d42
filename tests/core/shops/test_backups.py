"""Backups, copies and restores hold the workspace."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tango_core import import_files
from tango_core.shops import locations
from tango_core.shops.answers import remembered_answers
from tango_core.shops.backups import back_up, backups_of, set_workspace_aside
from tango_core.shops.removal import remove_shop
from tango_core.shops.restore import restore
from tango_core.shops.shop_list import add_shop, copy_shop
from tango_core.sources.files.options import ReadOptions
from tests.calls import ask
from tests.core.profit.shops import bring, profit, rules, small_shop
from tests.core.workspace.steps import filtered, where
from tests.records import product, shop_with
from tests.support import tango_here

pytestmark = pytest.mark.one_engine


def save(name):
    filtered("products", where("stock", "less_than", 3), alias="draft")
    ask("filter_save", filter_id="draft", name=name)


def names(shop=None):
    return sorted(each["name"] for each in ask("middleware_list", shop)["names"])


def as_the_release_made_it(backup):
    with closing(sqlite3.connect(backup)) as connection:
        connection.execute("DROP TABLE attachments")
    return backup


@pytest.fixture(params=["sqlite", "postgresql"])
def shop(request):
    if request.param == "postgresql":
        add_shop("mine", request.getfixturevalue("postgresql").new_address())
    shop_with(product("A", stock=1), product("B", stock=9))
    save("low")


def test_one_file_brings_everything_to_another_computer(shop, tmp_path, monkeypatch):
    (folder := tmp_path / "stick").mkdir()
    saved, found = back_up(to=folder), ask("filter_execute", filter_id="low")
    assert list(folder.iterdir()) == [saved]
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path / "elsewhere"))
    restore(saved, "mine")
    assert names("mine") == ["draft", "low"] and ask("filter_execute", "mine", filter_id="low") == found


def test_a_backup_holds_costs_and_their_rules(shop):
    small_shop()
    bring("costs.csv", "date,category,amount,order_id\n2026-03-02,fees,1.5,1\n")
    rules({"category": "shipping", "per_order": 2})
    back_up()
    bring("more.csv", "date,category,amount,order_id\n2026-03-03,fees,4,2\n")
    ask("set_costs", remove=[1])
    restore()
    assert profit("costOfGoods fees shippingCost") == [18, 1.5, 6]


def test_a_restore_takes_the_workspace_back_and_can_be_taken_back(shop):
    back_up()
    save("later")
    replaced = restore().replaced
    assert names() == ["draft", "low"]
    restore(replaced)
    assert names() == ["draft", "later", "low"]


def test_a_backup_from_the_release_leaves_the_workspace_alone(shop):
    restore(as_the_release_made_it(back_up()))
    assert names() == ["draft", "low"]


def test_a_copy_has_a_workspace_of_its_own(shop):
    copy_shop("mine", "twin", sandbox=True)
    save("later")
    assert names("twin") == ["draft", "low"]


def test_it_goes_to_postgresql_and_back(postgresql):
    shop_with(product("A", stock=1))
    save("low")
    assert names(copy_shop("mine", url := postgresql.new_address())) == ["draft", "low"]
    assert names(copy_shop(url, "back")) == ["draft", "low"]


def test_a_colleagues_restore_takes_nobodys_names(postgresql, tmp_path, monkeypatch):
    shop_with(product("A", stock=1), name=add_shop("mine", url := postgresql.new_address()))
    save("low")
    saved = back_up()
    with monkeypatch.context() as colleague:
        colleague.setenv("TANGO_DATA_DIR", str(tmp_path))
        restore(saved, add_shop("ours", url))
        assert names("ours") == []
    assert names() == ["draft", "low"]


@pytest.mark.parametrize("by_the_release", [False, True])
def test_a_removed_shop_comes_back_with_it(by_the_release):
    shop_with(product("A", stock=1))
    save("low")
    if by_the_release:
        set_workspace_aside("mine")
        kept = as_the_release_made_it(remove_shop("mine").backup)
    else:
        [kept] = remove_shop("mine").kept_files
    assert names(restore(kept).shop) == ["draft", "low"]


def test_a_damaged_workspace_is_named_then_kept_and_never_costs_the_shops_backup():
    shop_with(product("A", stock=1))
    save("low")
    sound = back_up()
    (locations.workspace_dir("mine") / "workspace.db").write_bytes(b"notes " * 999)
    assert "without its workspace" in tango_here("backup", code=1).stderr and len(backups_of("mine")) == 2
    aside = restore(sound).replaced_workspace
    assert names() == ["draft", "low"] and (aside / "workspace.db").read_bytes() == b"notes " * 999


def test_answers_about_its_files_go_with_a_shop(tmp_path):
    (path := tmp_path / "a.csv").write_text("order_id,date,sku,qty,status\n1,2026-01-05,A,1,limbo\n", "utf-8")
    import_files([path], shop="mine", options=ReadOptions(statuses={"limbo": "cancelled"}))
    answers = remembered_answers("mine")
    assert [each.statuses for each in answers.values()] == [{"limbo": "cancelled"}]
    assert remembered_answers(copy_shop("mine", "twin")) == answers
    assert remembered_answers(restore(back_up(), "again").shop) == answers
    assert remembered_answers(restore(remove_shop("mine").backup).shop) == answers


def test_a_lost_shops_later_workspace_is_kept():
    shop_with(product("A", stock=1))
    back_up()
    save("low")
    shutil.rmtree(locations.shop_file("mine").parent)
    assert (restore().replaced_workspace / "workspace.db").exists() and names() == []
