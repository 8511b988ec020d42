"""One product that is sold in several places."""

from dataclasses import replace

import pytest

import tango_core
from tango_core import BadRequest, Item, Line
from tests.calls import ask
from tests.records import line, order, product, shop_with
from tests.support import tango_here


def sold_on(platform, sku, quantity, name="Blue mug", product_id=None):
    item = Item(sku, name, sku.upper() if product_id is None else product_id)
    sale = order(
        f"{platform}-{sku}", "2026-03-02", Line(item, quantity, line(sku).unit_price), channel=platform
    )
    return replace(sale, platform=platform)


def units():
    return {row["key"]: row["units"] for row in ask("sales_report", group_by="product")["rows"]}


def test_one_sku_is_one_product_whatever_each_channel_calls_it():
    shop_with(
        sold_on("shopify", "MUG", 1, product_id=""),
        sold_on("amazon", "mug", 2, "Mug, blue, dishwasher safe"),
        sold_on("etsy", "MUG", 4, "Handmade mug", "etsy:77"),
    )
    assert list(units().values()) == [7]


@pytest.mark.parametrize("product_id", [None, "etsy:77"])
def test_one_name_under_two_skus_is_only_suggested(product_id):
    shop = shop_with(
        product("MUG", title="Blue mug"),
        sold_on("shopify", "MUG", 1, product_id=""),
        sold_on("other", "X1", 2, product_id=product_id),
        sold_on("other", "X2", 4, "Red plate"),
    )
    assert sorted(units().values()) == [1, 2, 4]
    assert [pair.products for pair in shop.likely_pairs().pairs] == [["MUG", "X1"]]
    assert "tango shop merge MUG X1" in tango_here("shop", "merge").stdout


def test_a_merge_survives_imports_and_exports_and_can_be_undone(tmp_path):
    records = [product("MUG", 12, cost=5), sold_on("shopify", "MUG", 1), sold_on("amazon", "MUG-FBA", 2)]
    shop = shop_with(*records)
    tango_here("shop", "merge", "MUG", "MUG-FBA")
    assert units() == {"MUG": 3} and not shop.likely_pairs().pairs
    with pytest.raises(BadRequest, match="one product already"):
        shop.merge_products("MUG-FBA", "MUG")
    shop.undo()
    assert units() == {"MUG-FBA": 2, "MUG": 1}

    shop.merge_products("MUG", "MUG-FBA")
    shop_with(*records, sold_on("ebay", "MUG-FBA", 4))
    assert units() == {"MUG": 7}
    assert ask("sales_report", product="MUG-FBA")["totals"]["costOfGoods"] == 35
    tango_core.import_files([shop.export(tmp_path / "out", "csv").path], shop="again")
    assert [row["units"] for row in ask("sales_report", "again", group_by="product")["rows"]] == [7]


def test_merged_stock_adds_up():
    shop = shop_with(product("A", stock=3), product("B", stock=4))
    shop.merge_products("A", "B")
    assert [(each.sku, each.inventory_count) for each in shop.catalogue()] == [("A", 7)]
