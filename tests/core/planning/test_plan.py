from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tango_core import Product, StockCount, Supplier
from tests.calls import ask, notes
from tests.core.planning.shops import by_sku, day, lines, planned, selling
from tests.records import product, shop_with


def test_a_fast_seller_with_plenty_left_is_ordered_and_a_slow_one_with_few_is_not():
    shop_with(
        product("FAST", stock=95, cost=4),
        product("SLOW", stock=4, cost=4),
        *selling(FAST=10, SLOW=lambda ago: ago % 40 == 0),
    )
    [(sku, fast)] = planned().items()
    assert (sku, fast["runsOutOn"], fast["orderBy"]) == ("FAST", day(9), day(0))
    # The stock is gone before the delivery, which has to last one week.
    assert 70 < fast["quantity"] < 175
    assert fast["cost"] == 4 * fast["quantity"]
    assert fast["salesAtRisk"] == pytest.approx((210 - 95) * 10, rel=0.05)
    assert (fast["leadTimeDays"], fast["leadTimeAssumed"]) == (14, True)
    assert fast["reason"] == "Runs out in 9 days; sells about 10 a day; delivery takes 14 days (assumed)."


def test_dead_archived_untracked_and_postage_products_are_never_ordered():
    shop_with(
        product("DEAD", stock=0),
        product("ARCHIVED", stock=0, status="archived"),
        product("UNTRACKED"),
        product("POST", stock=0, title="Postage"),
        product("SOLD_OUT", stock=0),
        *selling(
            200,
            DEAD=lambda ago: ago > 120 and ago % 15 == 0,
            ARCHIVED=5,
            UNTRACKED=5,
            POST=1,
            SOLD_OUT=lambda ago: 5 * (ago > 40),
        ),
    )
    plan = ask("plan_purchases")
    assert [line["sku"] for line in plan["lines"]] == ["SOLD_OUT"] and plan["lines"][0]["quantity"] >= 35
    for said in (
        "not tracked: 1 product",
        "1 draft or archived",
        "1 product, led by Article DEAD",
        "inferred",
    ):
        assert said in notes(plan)


def test_a_product_too_slow_to_reorder_is_named_and_a_longer_cover_brings_it_in():
    slow = {f"S{n}": lambda ago, n=n: ago == 5 + 3 * n for n in range(120)}
    shop_with(product("S20", stock=0), *selling(400, A=1, **slow))
    assert "unlikely to sell before the next order: 1 product" in notes(ask("plan_purchases"))


def test_quantities_are_whole_packs_and_at_least_the_minimum():
    shop_with(
        product("PACK", stock=0, case_pack=48),
        product("BOTH", stock=0, case_pack=30, min_order=100),
        *selling(PACK=1, BOTH=1),
    )
    assert {sku: line["quantity"] for sku, line in planned().items()} == {"PACK": 48, "BOTH": 120}


def test_a_lead_time_is_the_products_then_its_suppliers_and_the_vendor_is_the_default_supplier():
    shop_with(
        product("OWN", stock=0, vendor="Kiln", lead_time_days=3),
        product("VENDOR", stock=0, vendor="Kiln"),
        product("MOVED", stock=0, vendor="Kiln", supplier="Loom"),
        Supplier("table", "KILN", 40),
        *selling(OWN=1, VENDOR=1, MOVED=1),
    )
    assert {
        sku: (line["supplier"], line["leadTimeDays"], line["leadTimeAssumed"])
        for sku, line in planned().items()
    } == {"OWN": ("Kiln", 3, False), "VENDOR": ("Kiln", 40, False), "MOVED": ("Loom", 14, True)}
    assert list(planned(supplier="loom")) == ["MOVED"]


def test_stock_on_order_lowers_the_quantity():
    shop_with(product("A", stock=190), *selling(A=10))
    before = planned()["A"]["quantity"]
    ask("create_purchase_order", lines=lines(A=30), expected_on=day(5))
    after = planned()["A"]
    # After a strong fortnight, some of the 30 would only have filled a gap before the delivery.
    assert after["onOrder"] == 30 and before - 30 <= after["quantity"] <= before - 15
    assert after["runsOutOn"] in (day(21), day(22))


@pytest.mark.parametrize(("due", "warning"), [(12, "comes after the stock-out"), (-2, "is overdue")])
def test_a_late_delivery_does_not_hide_the_warning(due, warning):
    shop_with(product("A", stock=35), *selling(A=10))
    ask("create_purchase_order", lines=lines(A=1000), expected_on=day(due))
    line = planned()["A"]
    assert (line["quantity"], line["runsOutOn"]) == (0, day(3)) and warning in line["reason"]
    assert line["salesAtRisk"] == pytest.approx(10 * (10 * (due if due > 0 else 21) - 35), rel=0.05)


def test_sales_after_the_count_come_off_the_stock():
    counted = datetime.fromisoformat(day(-6))
    shop_with(Product("table", counted, sku="A", title="A", stock=[StockCount(100, counted)]), *selling(A=10))
    line = planned()["A"]
    assert (line["stock"], line["soldSinceCount"]) == (50, 50)
    # No price is listed, so it is the one that was paid.
    assert line["salesAtRisk"] == pytest.approx((210 - 50) * 10, rel=0.05)


def test_a_budget_goes_to_the_margin_that_is_surest():
    shop_with(
        product("RICH", 50, stock=0, cost=10),
        product("THIN", 11, stock=0, cost=10),
        product("COSTLESS", 99, stock=0),
        *selling(RICH=5, THIN=5, COSTLESS=5),
    )
    plan = ask("plan_purchases", budget=305)
    bought = by_sku(plan["lines"])
    assert {sku: line["quantity"] for sku, line in bought.items()} == {"RICH": 30, "THIN": 0, "COSTLESS": 0}
    assert plan["totals"]["cost"] == 300 and bought["THIN"]["quantityWithoutBudget"] >= 35
    assert "none of the budget" in notes(plan)


def test_no_budget_is_overspent_or_breaks_a_pack_or_minimum():
    shop_with(
        *(
            product(f"P{n}", 9 + n, stock=n, cost=0.333 + n, case_pack=1 + n, min_order=3 * n)
            for n in range(6)
        ),
        *selling(60, **{f"P{n}": 1 + n % 3 for n in range(6)}),
    )
    whole = ask("plan_purchases")

    @settings(max_examples=25)
    @given(st.integers(0, 100_000))
    def check(cents):
        plan = ask("plan_purchases", budget=cents / 100)
        assert plan["totals"]["cost"] <= cents / 100
        for line, unlimited in zip(plan["lines"], whole["lines"], strict=True):
            n, quantity = int(line["sku"][1]), line["quantity"]
            assert quantity == 0 or (quantity % (1 + n) == 0 and 3 * n <= quantity <= unlimited["quantity"])

    check()
    assert ask("plan_purchases", budget=whole["totals"]["cost"] + 0.05)["lines"] == whole["lines"]


def test_the_restock_predictor_gives_the_plans_quantities():
    shop_with(
        *(product(sku, stock=stock) for sku, stock in {"FAST": 60, "LOW": 2, "IDLE": 2}.items()),
        *selling(FAST=10, LOW=1),
    )
    everything, low = ask("smart_restock_predictor"), ask("smart_restock_predictor", threshold=5)
    assert {row["sku"]: row["recommendedReorderQuantity"] for row in everything["recommendations"]} == {
        sku: line["quantity"] for sku, line in planned().items()
    }
    assert [row["sku"] for row in low["recommendations"]] == ["LOW", "IDLE"]
    assert low["recommendations"][1]["recommendedReorderQuantity"] == 0
    assert "at risk too: Article FAST" in notes(low)


def test_a_simulated_order_on_a_real_shop_says_how_it_moves_the_stock_out():
    shop_with(product("A", stock=205), *selling(A=10))
    receipt = ask(
        "simulate_order_placement", customer_name="Ada", items=[{"product_id": "A", "quantity": 100}]
    )
    [moved] = receipt["stockOuts"]
    assert list(moved.values())[-2:] == [day(20), day(10)]


def test_a_pace_that_rests_on_one_large_order_says_so():
    shop_with(
        product("ONCE", stock=0),
        *selling(WHOLESALE=lambda ago: 300 * (ago % 7 == 1), ONCE=lambda ago: 300 * (ago == 40)),
    )
    assert "rests on one or two large orders" in planned()["ONCE"]["reason"]


def test_a_dormant_product_that_sold_in_these_weeks_last_year_is_named():
    shop_with(product("WINTER", stock=3), *selling(400, A=1, WINTER=lambda ago: 8 * (300 < ago < 360)))
    assert "in these weeks last year: Article WINTER" in notes(ask("plan_purchases"))
