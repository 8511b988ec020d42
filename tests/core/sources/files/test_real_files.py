"""Real shops' exports against the facts in expected.json and the sales figures worked out from them."""

import json
from collections import Counter
from decimal import Decimal
from functools import cache

import pytest

from tango_core.accounts.coded import repeated
from tango_core.accounts.order_columns import OrderColumns
from tango_core.accounts.sales import Accounts
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.identity import product_key
from tango_core.domain.kinds import infer_kind
from tango_core.domain.order_amounts import Amounts
from tango_core.domain.records import COUNTED_STATUSES, VOID_STATUSES
from tango_core.sources.files.formats.lines import worth

# So that one worker reads the files, once.
pytestmark = [pytest.mark.xdist_group("real files"), pytest.mark.one_engine]
RETAIL = "online-retail/online_retail.csv.gz"
DENIM = ["shopify-orders/denim_orders_export_1.csv", "shopify-orders/denim_orders_export_2.csv"]
JEWELLERY = "shopify-orders/jewellery_orders_export.csv"
KIDS = "shopify-orders/kids_orders_export.csv"
SHOES = "shopify-orders/shoes_orders_export_excel.csv"
STREETWEAR = "shopify-orders/streetwear_orders_export.csv"
SUPPLEMENTS = "shopify-orders/supplements_orders_export_rows_quoted.csv"
WATERSPORTS = "shopify-orders/watersports_orders_export.csv"


@pytest.fixture(scope="module")
def records(real_files, read_file):
    return cache(lambda name: read_file(real_files / name))


@pytest.fixture(scope="module")
def expected(real_files):
    return json.loads((real_files / "expected.json").read_text("utf-8"))["files"]


def sales(orders):
    """Counted orders, their amounts before refunds, and total sales after them, in cents."""
    live = OrderColumns.of([order for order in orders if order.status not in VOID_STATUSES])
    accounts = list(map(Accounts(live, repeated("USD", len(live))).of_order, range(len(live))))
    amounts = Amounts(*map(sum, zip(*(account.amounts for account in accounts), strict=True)))
    refunded = sum(refund.amounts.total for account in accounts for refund in account.refunds)
    counted = sum(account.status in COUNTED_STATUSES for account in accounts)
    return counted, amounts, amounts.total + refunded


@pytest.mark.parametrize("name", [*DENIM, JEWELLERY, KIDS, SHOES, STREETWEAR, SUPPLEMENTS, WATERSPORTS])
def test_shopify_orders_match_the_known_facts(records, expected, name):
    orders, facts = records(name), expected[name]
    lines = [line for order in orders for line in order.lines]
    assert len(orders) == len({order.number for order in orders}) == facts["orders"]
    assert len(lines) == orders.log.rows == facts["order_lines"]
    assert sum(line.quantity for line in lines) == facts["units"]
    assert worth(lines) == Decimal(facts["line_value"] or 0)
    assert sum(order.total or 0 for order in orders) == Decimal(facts["order_total"] or 0)
    assert sum(each.amount for order in orders for each in order.refunds) == Decimal(facts["refunded_amount"])
    assert sum(order.status == "cancelled" for order in orders) == facts["cancelled_orders"]
    assert sum(not line.item.sku for line in lines) == facts["lines_blank_sku"]
    assert Counter(order.payment_status for order in orders) == facts["financial_status"]
    assert sorted({order.currency for order in orders}) == facts["currencies"]
    assert min(order.placed_at for order in orders).isoformat() == facts["first_order"]
    assert max(order.placed_at for order in orders).isoformat() == facts["last_order"]


def test_the_two_denim_parts_join(records):
    orders = {order.number: order for name in DENIM for order in records(name)}
    counted, _, total = sales(orders.values())
    assert (len(orders), counted, total) == (14_729, 14_220, 3_110_451_34)


@pytest.mark.parametrize(
    ("name", "total", "tax"), [(KIDS, 135_714_00, 17_317_67), (WATERSPORTS, 14_351_83, 2_584_67)]
)
def test_tax_inside_prices_is_taken_out(records, name, total, tax):
    _, amounts, found = sales(records(name))
    assert (found, amounts.tax, amounts.adjustments) == (total, tax, 0)


def test_a_shop_without_skus(records):
    assert sales(records(JEWELLERY))[2] == 4_464_080_00


def test_online_retail(records, expected):
    orders, facts = records(RETAIL), expected[RETAIL]
    lines = [line for order in orders for line in order.lines]
    assert (len(orders), len(lines)) == (facts["orders"], facts["order_lines"])
    assert len({line.item.sku.upper() for line in lines}) == facts["stock_codes_ignoring_case"]
    assert len({order.buyer.id for order in orders} - {""}) == facts["customers"]
    counted, amounts, _ = sales(orders)
    assert (counted, amounts.gross, amounts.net) == (19_960, 10_666_684_54, 9_747_747_93)

    sold = {line.item for line in lines if line.unit_price}
    assert {item.sku.upper() for item in sold if infer_kind(item.name) not in ("goods", "gift_card")} == {
        *("POST", "DOT", "C2", "M", "D", "S", "BANK CHARGES", "AMAZONFEE", "CRUK", "B", "23444", "23574")
    }


@pytest.mark.parametrize(
    ("name", "first_words"),
    [
        (DENIM[0], {"Package", "Route", "Shipping", "Free", "HOLIDAY"}),
        (DENIM[1], {"FREIGHT"}),
        (STREETWEAR, {"Kapıda"}),
        (SHOES, {"expedition"}),
        (WATERSPORTS, {"Tip"}),
        (JEWELLERY, set()),
        (KIDS, {"Gift"}),
    ],
)
def test_only_charges_are_not_goods(records, name, first_words):
    items = {line.item for order in records(name) for line in order.lines}
    charges = [item.name for item in items if infer_kind(item.name, item.ships) != "goods"]
    assert {name.split()[0] for name in charges} == first_words


def test_catalogues_match_the_known_facts(records, expected):
    names = [name for name in expected if name.startswith(("shopify-products/", "shopify-inventory/"))]
    assert len(names) == 10
    for name in names:
        products, facts = records(name), expected[name]
        assert products.log.rows == facts["rows"], name
        assert len(products) == len(set(map(product_key, products))) == facts["variants"], name
        assert len({product.handle for product in products}) == facts["products"], name
        assert sum(not product.sku for product in products) == facts["variants_blank_sku"], name
        # The known figure also adds up what Shopify does not track.
        if all(product.tracked is not False for product in products):
            stock = sum(count.quantity or 0 for product in products for count in product.stock)
            assert stock == (facts["stock"] or 0), name
        assert not any(product.stock for product in products if product.tracked is False), name


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("shopify-checkouts/denim_checkouts_export.csv", "abandoned checkouts"),
        ("olist/order_items.csv", "together with the file of their orders"),
        ("olist/orders.csv", "together with the file of their items"),
    ],
)
def test_what_gives_no_sales_is_refused_with_the_reason(records, name, reason):
    with pytest.raises(UnreadableFile, match=reason):
        records(name)
