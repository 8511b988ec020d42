import json
from datetime import datetime
from decimal import Decimal

import pytest

import tango_core
from tango_core import UnreadableFile
from tests.calls import ask
from tests.core.sources.files.samples import SAMPLES, figures, write_tables


def test_etsy(bring):
    bring("etsy.csv")
    assert figures(from_="2026-03-01", to="2026-04-01") == [2, 4, 42, 3, 0, 4, 2, 45]
    best = ask("get_top_selling_products")["data"][0]
    assert (best["productId"], best["unitsSold"]) == ("etsy:77/a4", 3)
    assert [ask("get_fulfillment_status", order_id=number)["stage"] for number in (1001, 1002)] == [
        "shipped",
        "unshipped",
    ]


def test_square_refunds_count_on_their_own_day(bring):
    assert bring("square.csv").currency == "GBP"
    assert figures(to="2026-04-01") == [1, 3, 1210, 1, 0, 0, 0.9, 1209.9]
    assert figures(from_="2026-04-01") == [0, -1, 0, 0, 3, 0, -0.3, -3.3]
    assert [row["productName"] for row in ask("get_top_selling_products")["data"]] == ["Loaf"]


def test_stripe_counts_what_went_through_in_the_converted_currency(bring):
    assert bring("stripe.csv").files[0].skipped == {"payment that did not go through": 1}
    assert figures() == [2, 0, 155, 0, 25, 0, 0, 130] and ask("get_top_selling_products")["data"] == []
    with pytest.raises(UnreadableFile, match="'Held' \\(1 row"):
        bring("stripe.csv", SAMPLES["stripe.csv"].replace("Failed", "Held"))


def test_woocommerce(read):
    red, blue, pattern, tee = read(SAMPLES["woocommerce.csv"])
    assert (red.price, red.tracked, red.category, red.options) == (15, False, "Tees", ["Red"])
    assert (blue.price, blue.stock[0].quantity, blue.category) == (Decimal("20.50"), 4, "Tees")
    assert (pattern.status, pattern.ships, pattern.category) == ("draft", False, None)
    assert (tee.stock[0].quantity, tee.price, tee.aliases) == (40, 15, [red.id])


@pytest.mark.parametrize(
    ("name", "clean", "saved"),
    [
        ("customers.csv", "0.00,0\n", "0.00,0\nTotal,,,,,,75.00,1\n"),
        ("woocommerce.csv", "\n2,", "\n2.0,"),
        ("woocommerce.csv", "Pattern,-1", "Pattern,−1"),
        ("woocommerce.csv", "Red,1,", "Red,1.00,"),
        ("square.csv", "2026-03-14", "46095"),
    ],
)
def test_what_a_spreadsheet_changes_makes_no_difference(read, name, clean, saved):
    options = {"as_of": datetime(2026, 5, 1)}
    assert clean in SAMPLES[name]
    assert read(SAMPLES[name].replace(clean, saved), **options) == read(SAMPLES[name], **options)


def test_a_customers_export_fills_in_and_undoes(bring):
    bring("stripe.csv")
    bring("customers.csv")
    assert ask("get_shop_status")["customers"] == 2 and figures()[-1] == 130
    assert {row["name"] for row in ask("get_customers_by_country", country="FR")["data"]} == {
        "Ann Lee",
        "Bo Day",
    }
    assert ask("get_top_customers_by_spend")["data"][0]["name"] == "Ann Lee"
    tango_core.open_shop().undo()
    assert (
        ask("get_shop_status")["customers"] == 1
        and ask("get_customers_by_country", country="FR")["data"] == []
    )


def test_platforms_with_the_same_numbers_are_channels_of_one_shop(bring):
    bring("etsy.csv")
    bring("table.csv")
    bring("table.csv", channel="Market")
    rows = ask("sales_report", group_by="channel")["rows"]
    assert {row["key"]: row["orders"] for row in rows} == {"etsy": 2, "Market": 2, None: 2}
    flagged = {row["orderId"] for row in ask("list_flagged_orders")["orders"]}
    assert flagged == {"etsy:1002", "table:1001", "table/market:1001"}
    assert all(ask("get_order", order_id=name)["flag"] for name in flagged)


def test_an_older_table_does_not_unship_an_order(bring):
    bring("table.csv", SAMPLES["table.csv"].replace("pending", "delivered"))
    assert "older state of 1 order" in " ".join(bring("table.csv").notes)
    assert ask("get_order", order_id="1001")["order"]["status"] == "delivered"


@pytest.mark.parametrize("kind", ["json", "db"])
def test_project_tangos_state(tmp_path, kind):
    product = {"id": "p1", "name": "Mug", "sku": "MUG", "price": 10, "inventoryCount": 4, "category": "home"}
    order = {
        "id": "ord_1",
        "customerName": "Ann",
        "totalAmount": 26.5,
        "status": "shipped",
        "date": "2026-03-14",
    }
    if kind == "json":
        items = [{"productId": "p1", "quantity": 2}, {"productId": "gone", "quantity": 1}]
        state = {
            "products": [product | {"tags": ["new"], "description": ""}],
            "orders": [order | {"items": items}],
        }
        (path := tmp_path / "state.json").write_text(json.dumps(state))
    else:
        columns = ["id", "name", "sku", "price", "inventory_count", "category", "tags", "description"]
        tables = {
            "meta": [["key", "value"], ["version", "1"]],
            "products": [columns, [*product.values(), '["new"]', ""]],
            "orders": [["id", "customer_name", "total_amount", "status", "date"], list(order.values())],
            "order_items": [
                ["order_id", "position", "product_id", "quantity"],
                ["ord_1", 0, "p1", 2],
                ["ord_1", 1, "gone", 1],
            ],
        }
        path = write_tables(tmp_path, "db", tables)
    tango_core.import_files([path])
    assert figures() == [1, 3, 26.5, 0, 0, 0, 0, 26.5]
    [listed] = ask("list_all_products")["products"]
    assert listed == product | {"tags": ["new"], "description": ""}
