"""A later file beside what earlier ones brought."""

import os
import sys
from datetime import datetime

import pytest

import tango_core
from tango_core.sources.files import ReadOptions
from tests.calls import ask
from tests.records import Listed, order, product, shop_with

LINES = "order_id,date,sku,quantity,unit_price,customer\n"
SALE = LINES + "1,2026-01-05,A,2,12.50,Ann\n1,2026-01-05,B,1,3,Ann\n"


@pytest.fixture
def bring(tmp_path):
    def bring(content, day=1, name="shop.csv"):
        (path := tmp_path / name).write_text(content)
        options = ReadOptions(as_of=datetime(2026, 1, day))
        return " ".join(tango_core.import_files([path], currency="USD", options=options).notes)

    return bring


def net_sales():
    return ask("sales_report")["totals"]["netSales"]


def test_a_corrected_date_replaces_the_order_and_is_reported(bring):
    bring(SALE)
    assert "corrected the date" in bring(SALE.replace("01-05", "05-01"))
    assert (net_sales(), ask("get_shop_status")["lastOrderDate"]) == (28, "2026-05-01")


def test_stock_with_and_without_locations_is_never_added_together(bring):
    whole, by_place = "sku,name,stock\nA,Mug,10", "sku,name,stock,location\nA,Mug,4,Shop\nA,Mug,5,Barn"
    for day, (content, stock) in enumerate([(whole, 10), (by_place, 9), (whole, 10)], 1):
        bring(content, day)
        assert ask("get_shop_status")["stockUnits"] == stock


def test_stock_that_a_newer_count_leaves_out_is_pointed_out(bring):
    assert "earlier" not in bring("sku,name,stock,location\nA,Mug,4,Shop\nA,Mug,5,Barn\nB,Pen,1,Shop")
    notes = bring("sku,name,stock,location\nA,Mug,3,Shop", day=9)
    assert "Stock at Barn is from an earlier count" in notes and "earlier stock stands: Pen." in notes


def test_a_changed_handle_is_followed_in_either_order(bring):
    header = "Handle,Title,Variant SKU,Variant Price,Variant Inventory Qty\n"
    bring(header + "big-mug,Mug,A,5,7", day=9)
    bring(header + "mug,Mug,A,5,9", day=1)
    status = ask("get_shop_status")
    assert (status["products"], status["stockUnits"]) == (1, 7)


def test_a_shop_switches_to_its_usual_currency_only_when_asked():
    shop_with(order(1, "2026-01-01", currency="EUR"))
    later = [Listed([order(number, "2026-01-02", currency="GBP") for number in (2, 3)])]
    summary = tango_core.import_sources(later)
    assert summary.currency == "EUR" and "`--currency GBP` switches" in " ".join(summary.notes)
    summary = tango_core.import_sources(later, currency="GBP")
    assert "now GBP, not EUR" in " ".join(summary.notes) and net_sales() == 28.73


def test_undoing_an_edit_does_not_bring_back_an_undone_imports_currency():
    shop_with(product("A"))
    shop = shop_with(order(1, "2026-01-01", currency="EUR"))
    imported = shop.journal(1).changes[0].id
    shop.set_kind("A", "fee")
    shop.undo(imported)
    assert shop.undo().currency == "USD"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf_8_is_imported(bring):
    bring(SALE, name=os.fsdecode(b"caf\xe9.csv"))
    assert net_sales() == 28
