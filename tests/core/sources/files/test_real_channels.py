"""The marketplaces' real files, against the figures that come with them."""

import json

import pytest

import tango_core
from tango_core import Cost
from tests.calls import ask, every_row
from tests.support import SHARED_DATA, require, tango_json

pytestmark = pytest.mark.one_engine


def real(folder):
    """Imports the folder's file, and gives its path and its expected figures."""
    require(SHARED_DATA.is_dir(), "needs the real files in ../shared/data")
    stated = json.loads((SHARED_DATA / "expected-channels.json").read_text())
    [(name, figures)] = (each for each in stated.items() if each[0].startswith(f"{folder}/"))
    tango_core.import_files([SHARED_DATA / name])
    return SHARED_DATA / name, figures


def totals():
    return ask("sales_report")["totals"]


def spent(records, *categories):
    return sum(each.amount for each in records if isinstance(each, Cost) and each.category in categories)


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("amazon-orders", "orders units item_price tax"),
        ("amazon-transactions", "orders item_price"),
        ("ebay-orders", "orders units item_price shipping tax gross"),
        ("ebay-transactions", "orders item_price refunded"),
    ],
)
def test_sales(folder, names):
    _, expected = real(folder)
    fields, found = {"item_price": "grossSales", "gross": "totalSales", "refunded": "returns"}, totals()
    assert {name: found[fields.get(name, name)] for name in names.split()} == {
        name: float(expected[name]) for name in names.split()
    }


def test_amazons_statement_is_accounted_for_to_the_cent(read_file):
    path, expected = real("amazon-transactions")
    records = read_file(path)
    assert str(spent(records, "ads")) == expected["ad_spend"]
    left = totals()["totalSales"] - float(spent(records, "fees", "shipping", "ads", "other"))
    assert f"{left:.2f}" == expected["net"]


def test_woocommerce_orders():
    _, expected = real("woocommerce-orders")
    orders = every_row("find_orders", "orders", from_="2000-01-01")
    assert (len(orders), f"{sum(each['totalAmount'] for each in orders):.2f}") == (3, expected["gross"])


@pytest.mark.parametrize("folder", ["amazon-fba-inventory", "square-library"])
def test_products(folder):
    _, expected = real(folder)
    products = tango_core.open_shop().catalogue()
    assert len(products) == expected["rows"]
    assert f"{sum(each.price or 0 for each in products):.2f}" == expected["list_price"]
    counts = [each.inventory_count for each in products if each.inventory_count is not None]
    assert (sum(counts) if counts else None) == expected["stock"]


def test_each_channel_of_one_shop_equals_its_own_file():
    require(SHARED_DATA.is_dir(), "needs the real files in ../shared/data")
    files = ["shopify-orders/denim_orders_export_2.csv", "amazon-orders", "etsy"]

    def by_channel(shop, *names):
        tango_core.import_files([SHARED_DATA / name for name in names], shop=shop)
        rows = tango_json("report", "--shop", shop, "--group-by", "channel", "--json")["rows"]
        return {row["key"]: (row["orders"], row["units"], row["netSales"]) for row in rows}

    apart = [by_channel(f"alone{at}", name) for at, name in enumerate(files)]
    assert by_channel("together", *files) == apart[0] | apart[1] | apart[2]
    assert (list(apart[1]), list(apart[2])) == (["amazon"], ["etsy"])
