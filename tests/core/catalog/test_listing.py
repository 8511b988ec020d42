from datetime import datetime

from tests.calls import ask, notes
from tests.records import line, order, product, shop_with


def skus(**arguments):
    return [each["sku"] for each in ask("list_all_products", **arguments)["products"]]


def test_the_demo_has_what_project_tangos_clients_expect():
    listed = ask("list_all_products")
    assert (listed["count"], listed["nextCursor"]) == (60, None)
    first = listed["products"][0]
    assert list(first) == ["id", "name", "sku", "price", "inventoryCount", "category", "tags", "description"]
    assert (first["id"], first["sku"], first["inventoryCount"]) == ("prod_001", "TCH-AB-001", 42)


def test_search_takes_words_in_any_order_and_ranks_labels_above_descriptions():
    shop_with(
        product("1", title="Spoon", description="For a crème brûlée dish."),
        product("2", title="Brûlée Dish"),
        product("3", title="Dish", tags=["brulee"]),
        product("4", title="Dish"),
        product("5", title="100% wool_mix"),
    )
    assert skus(search="DISH brulee") == ["2", "3", "1"]
    assert skus(search="%") == skus(search="_") == ["5"]


def test_price_bounds_are_included_and_a_category_matches_whole():
    shop_with(
        product("A", 9.99, category="Home"), product("B", 19.99, category="Home office"), product("C", None)
    )
    assert skus(min_price=9.99, max_price=19.99) == ["A", "B"]
    assert skus(category=" HOME ") == ["A"]
    assert skus(min_price=20, max_price=1) == []
    assert "It has: Home, Home office" in notes(ask("list_all_products", category="garden"))


def test_alerts_are_for_goods_on_sale_with_known_stock():
    shop_with(
        *(product(f"S{stock}", stock=stock) for stock in (6, 5, 3, 2, -1)),
        product("UNKNOWN"),
        product("DRAFT", stock=0, status="draft"),
        product("POST", stock=0, title="Postage"),
    )
    alerts = ask("get_low_stock_alerts")
    assert [(each["sku"], each["severity"]) for each in alerts["alerts"]] == [
        ("S-1", "critical"),
        ("S2", "critical"),
        ("S3", "low"),
        ("S5", "low"),
    ]
    assert (alerts["alertCount"], alerts["criticalCount"], alerts["thresholdUsed"]) == (4, 2, 5)
    assert "not tracked for 1 product" in notes(alerts) and "1 draft or archived" in notes(alerts)


def test_without_stock_figures_no_alert_is_not_good_news():
    shop_with(order(1, "2025-01-01"))
    assert "No stock level is known" in notes(ask("get_low_stock_alerts"))


def test_a_product_that_is_gone_keeps_its_revenue_at_the_price_it_sold_for():
    shop_with(product("A", 99), order(1, "2025-01-01", line("a", 1, 10), line("GONE", 2, 7)))
    assert (skus(), skus(include_unlisted=True)) == (["A"], ["A", "GONE"])
    sellers = ask("analyze_sales_metrics")["topSellingProducts"]
    assert [(each["sku"], each["revenue"]) for each in sellers] == [("GONE", 14), ("A", 10)]


def test_an_older_stock_count_never_overrides_a_newer_one():
    old = product("A", stock=50)
    old.observed_at, old.stock = datetime(2020, 1, 1), [old.stock[0]._replace(at=datetime(2020, 1, 1))]
    shop_with(product("A", stock=3))
    assert shop_with(old).catalogue()[0].inventory_count == 3


def test_a_price_filter_says_how_many_it_could_not_judge():
    shop_with(product("A", 10), product("B", None))
    found = ask("list_all_products", max_price=100)
    assert found["totalMatches"] == 1 and "1 product with no price" in " ".join(found["notes"])
