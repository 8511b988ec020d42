import os
import time

import pytest

import tango_core
from tango_core import BadRequest
from tango_core.domain.errors import NotAllowed
from tests.calls import ask, notes
from tests.core.planning.shops import lines, listed, planned, selling, stock
from tests.records import product, shop_with


@pytest.fixture(autouse=True)
def shop(home):
    return shop_with(
        product("X1", stock=5, cost=4, vendor="Kiln"), product("X2", stock=1), *selling(30, X1=3)
    )


def update(sku, **values):
    return ask("update_products", products=[{"sku": sku, **values}])


def terms():
    line = planned()["X1"]
    return line["stock"], line["unitCost"], line["supplier"], line["leadTimeDays"]


def test_an_update_lists_what_changed_and_says_where_it_applies():
    reply = update("x1", stock=8, cost=4.25, price=10, supplier="Loom", lead_time_days=30, case_pack=500)
    assert {edit["field"]: (edit["before"], edit["after"]) for edit in reply["edits"]} == {
        "stock": (5, 8),
        "cost": (4, 4.25),
        "supplier": (None, "Loom"),
        "leadTimeDays": (None, 30),
        "casePack": (None, 500),
    }
    assert "not your shop's platform" in notes(reply)
    assert terms() == (8, 4.25, "Loom", 30) and planned()["X1"]["quantity"] == 500


@pytest.mark.parametrize(
    "second",
    [{"sku": "NOPE", "stock": 1}, {"sku": "X2"}, {"sku": "x1", "cost": 1}, {"sku": "X2", "cost": -1}],
)
def test_one_bad_entry_changes_nothing(shop, second):
    before = shop.revision()
    with pytest.raises(BadRequest):
        ask("update_products", products=[{"sku": "X1", "stock": 99}, second])
    assert (shop.revision(), stock("X1")) == (before, 5)


def test_terms_outlast_an_import_and_a_count_gives_way_to_a_newer_one():
    update("X1", stock=8, cost=3)
    ask("update_products", suppliers=[{"supplier": "kiln", "lead_time_days": 21}])
    shop_with(product("X1", stock=2, cost=5, vendor="Kiln"))
    assert terms() == (2, 3, "Kiln", 21)
    update("X1", clear=["cost"])
    assert terms() == (2, 5, "Kiln", 21)


def test_a_sheet_changes_only_its_own_columns(tmp_path):
    sheets = {"packs.csv": "SKU;Case pack\nX1;200\n", "suppliers.csv": "Vendor,Lead time (days)\nkiln,35\n"}
    for name, text in sheets.items():
        (tmp_path / name).write_text(text)
        tango_core.import_files([tmp_path / name], shop="mine")
    assert terms() == (5, 4, "Kiln", 35) and planned()["X1"]["quantity"] == 200
    assert (listed("X1")["name"], listed("X1")["price"]) == ("Article X1", 10)


def test_undo_waits_only_for_later_changes_to_the_same_thing():
    first, other, second = (
        update(sku, stock=units)["changeId"] for sku, units in (("X1", 8), ("X2", 7), ("X1", 9))
    )
    with pytest.raises(NotAllowed, match=f"change {second} depends on it"):
        ask("undo_change", change_id=first)
    ask("undo_change", change_id=other)
    assert (stock("X1"), stock("X2")) == (9, 1)
    ask("undo_change")
    ask("undo_change", change_id=first)
    assert stock("X1") == 5
    with pytest.raises(NotAllowed, match="already been undone"):
        ask("undo_change", change_id=first)


def test_an_order_is_undone_after_its_delivery_and_its_number_is_not_used_again():
    made = ask("create_purchase_order", lines=lines(X1=10))["changeId"]
    ask("receive_purchase_order", purchase_order_id="1")
    with pytest.raises(NotAllowed, match="Received 10 units"):
        ask("undo_change", change_id=made)
    ask("undo_change")
    assert (stock("X1"), planned()["X1"]["onOrder"]) == (5, 10)
    ask("undo_change")
    assert ask("list_purchase_orders")["count"] == 0
    assert ask("create_purchase_order", lines=lines(X1=10))["purchaseOrder"]["id"] == "PO-0002"


def test_the_tool_takes_an_import_back_only_by_its_number(shop):
    with pytest.raises(NotAllowed, match="give `change_id` 1"):
        ask("undo_change")
    assert shop.status().orders == 30


def test_a_sheets_terms_reach_every_size_that_shares_a_sku_and_a_typo_is_named(tmp_path):
    sizes = [
        product("BOOT", stock=0, handle="boot", options=[size], shares_sku=True) for size in ("40", "41")
    ]
    shop = shop_with(*sizes)
    (tmp_path / "costs.csv").write_text("sku,price\nboot,20\nX1,7\nBOTO,3\n")
    # Times are kept to the second, and the sheet must be the newer.
    os.utime(tmp_path / "costs.csv", (time.time() + 2,) * 2)
    summary = tango_core.import_files([tmp_path / "costs.csv"], shop="mine")
    prices = [(row["sku"], row["price"]) for row in ask("list_all_products")["products"]]
    assert sorted(prices) == [("BOOT", 20), ("BOOT", 20), ("X1", 7), ("X2", 10)]
    assert shop.status().products == 4 and "check their spelling: BOTO." in " ".join(summary.notes)
