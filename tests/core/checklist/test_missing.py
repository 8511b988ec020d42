"""What is missing, against sales that were added up by hand."""

from tests.calls import ask
from tests.core.checklist.shops import days_ago, shop_with_gaps
from tests.records import line, order, product, shop_with

EVERY_OTHER_COST = [
    {"category": "fees", "percent": 3},
    {"category": "shipping", "per_order": 0},
    {"category": "ads", "per_month": 0},
    {"category": "other", "per_month": 0},
]


def listed(shop, fact):
    return [(each.name, each.sales) for each in shop.checklist().missing if each.fact == fact]


def known(shop):
    return {each.fact: each.known_percent for each in shop.checklist().progress}


def test_the_largest_comes_first_and_what_sold_long_ago_is_left_out():
    shop = shop_with_gaps()
    assert [(each.fact, each.name, each.sales) for each in shop.checklist().missing] == [
        ("cost", "Estimate every missing cost", 1000),
        ("fees", "Payment and marketplace fees", 1000),
        ("shipping", "What you pay to send orders", 1000),
        ("ads", "What you spend on advertising", 1000),
        ("other", "Rent and other expenses", 1000),
        ("lead_time", "One for every supplier without one", 850),
        ("cost", "Jeans", 500),
        ("lead_time", "Mill", 500),
        ("lead_time", "Kiln", 300),
        ("stock", "Cap", 150),
        ("cost", "Pen", 50),
        ("lead_time", "Products with no supplier", 50),
    ]
    assert {fact: share for fact, share in known(shop).items() if share != 0} == {"cost": 45, "stock": 85}


def test_a_styles_cost_also_covers_its_unsold_sizes():
    [jeans] = [each for each in shop_with_gaps().checklist().missing if each.name == "Jeans"]
    assert [each.size for each in jeans.products] == ["30", "32", "34"]


def test_an_estimate_leaves_the_real_costs_to_be_given():
    shop = shop_with_gaps()
    ask("set_costs", rules=[{"category": "goods", "percent": 40}])
    assert listed(shop, "cost") == [("Jeans", 500), ("Pen", 50)]
    assert shop.checklist().costs_are_estimated and known(shop)["cost"] == 45


def test_it_is_complete_when_the_profit_of_its_months_is():
    shop = shop_with_gaps()
    costs = [{"sku": sku, "cost": 2, "lead_time_days": 7} for sku in ("J30", "J32", "J34", "PEN")]
    ask("update_products", products=[*costs, {"sku": "CAP", "stock": 3}])
    ask("set_costs", rules=EVERY_OTHER_COST)
    assert listed(shop, "lead_time")[1:] == [("Kiln", 300), ("Products with no supplier", 150)]
    ask("update_products", products=[{"sku": sku, "lead_time_days": 7} for sku in ("MUG", "CAP")])
    checklist = shop.checklist()
    assert checklist.complete and set(known(shop).values()) == {100}
    assert any("sold only before" in note for note in checklist.notes)
    assert ask("profit_report", period="last_12_months")["totals"]["netProfit"] == 1000 - 210 - 30


def test_a_bundle_asks_for_its_components_cost():
    shop = shop_with(
        product("SET", 30, title="Set"),
        product("CUP", 10, 5, title="Cup"),
        product("TEA", 10, 5, 2, title="Tea"),
        order(1, days_ago(1), line("SET", 2, 30)),
    )
    parts = [{"sku": "CUP", "quantity": 1}, {"sku": "TEA", "quantity": 1}]
    ask("update_products", products=[{"sku": "SET", "components": parts}])
    assert listed(shop, "cost")[1:] == [("Cup", 60)] and not listed(shop, "stock")


def test_without_prices_the_most_units_lead_and_no_share_is_given():
    shop = shop_with(order(1, days_ago(1), line("A", 1, None), line("B", 9, None)))
    assert listed(shop, "stock") == [("Article B", None), ("Article A", None)]
    assert known(shop)["stock"] is None and not shop.checklist().complete


def test_a_shop_without_sales_is_not_called_complete():
    checklist = shop_with(product("MUG")).checklist()
    assert (checklist.complete, checklist.missing, checklist.progress) == (False, [], [])
