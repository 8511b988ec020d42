"""The other platforms' real files, imported whole, against expected.json."""

import hashlib
import json

import pytest

import tango_core
from tango_core.sales.models import SalesReportQuery
from tango_core.sources.files import ReadOptions

pytestmark = pytest.mark.one_engine


@pytest.fixture
def imported(real_files):
    def bring(name, facts_of=None):
        # BikeStores' codes are pending, processing, rejected and completed. expected.json counts them all.
        options = ReadOptions(statuses=dict.fromkeys("1234", "sale"))
        tango_core.import_files([real_files / name], options=options)
        shop = tango_core.open_shop()
        facts = json.loads((real_files / "expected.json").read_text("utf-8"))["files"][facts_of or name]
        return shop.status(), shop.sales_report(SalesReportQuery()).totals, facts

    return bring


@pytest.mark.parametrize(
    ("name", "gross", "returns"),
    [
        ("etsy/stickers_EtsySoldOrderItems2020.csv", 262.55, 0),
        ("etsy/stickers_EtsySoldOrderItems2021.csv", 568.30, 0),
        ("square/pasta_items-2024.csv", 60_836 + 122, 122),
        # Each line is rounded to the cent, which adds 21 to the file's 2,297,200.8603.
        ("superstore/superstore.xls", 2_297_201.07, 180_504.26),
        ("sqlite/bike_stores.db", 8_582_638.81, 0),
    ],
)
def test_orders(imported, real_files, name, gross, returns):
    before = hashlib.sha256((real_files / name).read_bytes()).digest()
    status, totals, facts = imported(name)
    assert (status.orders, status.order_lines) == (facts["orders"], facts["order_lines"])
    assert (totals.gross_sales, totals.returns) == (gross, returns)
    assert [str(status.first_order_date), str(status.last_order_date)] == [
        facts[end][:10] for end in ("first_order", "last_order")
    ]
    custom_amounts = 285 if "square" in name else 0
    assert "superstore" in name or totals.units == int(facts["units"]) - custom_amounts
    found = {"products": status.products, "customers": status.customers, "stock": status.stock_units}
    assert all(found[fact] == facts[fact] for fact in found.keys() & facts.keys())
    assert hashlib.sha256((real_files / name).read_bytes()).digest() == before


def test_bike_stores_totals_forget_the_quantities_and_are_not_followed(imported):
    _, totals, _ = imported("sqlite/bike_stores.db")
    assert totals.net_sales == totals.total_sales == 7_692_759.64


def test_olist(imported):
    status, totals, facts = imported("olist", "olist/orders.csv")
    assert (status.orders, status.order_lines, status.cancelled_orders) == (
        facts["orders"],
        facts["order_lines"],
        57,
    )
    assert (status.customers, status.products, totals.net_sales) == (9_920, 6_123, 1_371_628.88)


def test_stripe(imported):
    status, totals, facts = imported("stripe/shop_unified_payments.csv")
    assert (status.orders, totals.gross_sales, totals.returns) == (facts["payments"], 5025, 365)


def test_shopify_customers(imported):
    status, totals, facts = imported("shopify-customers/florist_customers_export.csv")
    assert (status.customers, totals.orders) == (facts["customers"], 0)


@pytest.mark.parametrize(
    ("name", "holding_stock", "stock"),
    [("hydroponics_wc-product-export.xlsx", 831, 24_180 + 48_622), ("sample_products.csv", 0, None)],
)
def test_woocommerce(imported, name, holding_stock, stock):
    status, _, facts = imported(f"woocommerce-products/{name}")
    assert (status.products, status.stock_units) == (facts["variants"] + holding_stock, stock)
