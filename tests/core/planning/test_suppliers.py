"""Suppliers' terms, closures and learnt lead times, and the plan's cash."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
import time_machine

import tango_core
from tests.calls import ask, notes
from tests.core.planning.shops import by_sku, day, lines, planned, selling
from tests.records import line, order, product, shop_with


def kiln(a=0, b=300):
    shop_with(
        product("A", stock=a, cost=4, vendor="Kiln", category="Mugs"),
        product("B", stock=b, cost=4, vendor="Kiln"),
        *selling(A=5, B=5),
    )


def terms(**stated):
    return ask("update_products", suppliers=[{"supplier": "kiln", **stated}])


def test_an_order_is_raised_to_the_minimum_with_what_is_needed_next():
    kiln()
    wanted = planned()["A"]["quantity"]
    assert terms(min_order_value=2000)["edits"][0]["after"] == 2000
    plan = ask("plan_purchases")
    bought = by_sku(plan["lines"])
    assert 2000 <= plan["totals"]["cost"] < 2004 and "Raised to the minimum" in plan["suppliers"][0]["terms"]
    assert bought["A"]["quantity"] > wanted and 0 < bought["B"]["quantity"] < bought["A"]["quantity"]
    assert "to reach the supplier's minimum" in bought["B"]["reason"]
    assert planned(category="Mugs")["A"]["quantity"] == bought["A"]["quantity"]
    assert "do not reach" in ask("plan_purchases", category="Mugs")["suppliers"][0]["terms"]
    assert ask("create_purchase_order")["purchaseOrder"]["cost"] == plan["totals"]["cost"]


def test_a_small_need_waits_for_a_large_minimum():
    kiln(a=135)
    assert planned()["A"]["quantity"] > 0
    terms(min_order_value=8000)
    plan = ask("plan_purchases")
    assert plan["totals"]["units"] == 0 and "waits" in plan["lines"][0]["reason"]


def test_a_minimum_beyond_a_years_demand_is_named_and_not_bought():
    kiln()
    wanted = planned()["A"]["quantity"]
    terms(min_order_value=50_000)
    plan = ask("plan_purchases")
    assert plan["totals"]["units"] == wanted and "does not reach" in plan["suppliers"][0]["terms"]


def test_a_budget_never_makes_an_order_below_the_minimum():
    kiln()
    shop_with(product("C", 6, stock=0, cost=5, vendor="Loom"), *selling(C=5))
    terms(min_order_value=1000)
    assert {sku: x["quantity"] for sku, x in planned(budget=100).items() if x["quantity"]} == {"C": 20}


@pytest.mark.parametrize(
    ("threshold", "freight", "is_reached"), [(400, 15, True), (400, None, True), (5000, 15, False)]
)
def test_free_freight_is_reached_where_it_saves_more_than_the_holding(threshold, freight, is_reached):
    kiln()
    terms(free_freight_from=threshold, freight=freight)
    assert (ask("plan_purchases")["totals"]["cost"] >= threshold) == is_reached


def test_an_order_day_dates_the_order_and_is_waited_for():
    kiln(a=110)
    before = planned()["A"]
    terms(order_day=(date.today() + timedelta(4)).strftime("%A"))
    after = planned()["A"]
    assert after["orderBy"] == day(4) and after["expectedUnits"] == pytest.approx(125, rel=0.02)
    assert after["quantity"] > before["quantity"]
    made = ask("create_purchase_order")
    assert made["purchaseOrder"]["expectedOn"] == day(4 + 14)
    ask("undo_change", change_id=made["changeId"])
    terms(order_day="any")
    assert planned()["A"] == before


def test_a_closure_is_bought_ahead_for():
    kiln(a=150)
    assert not planned()
    ask("set_planning", closure={"supplier": "kiln", "from": day(18), "to": day(48)})
    row = planned()["A"]
    assert row["expectedUnits"] == pytest.approx(5 * 51, rel=0.02) and row["quantity"] > 105
    assert row["orderBy"] == day(0) and "closure adds 30 days" in row["reason"]
    assert ask("create_purchase_order")["purchaseOrder"]["expectedOn"] == day(14)


def test_a_closure_that_has_begun_is_ordered_for_and_a_later_one_moves_the_cash():
    kiln()
    ask("set_planning", closure={"supplier": "kiln", "from": day(0), "to": day(10)})
    assert planned()["A"]["quantity"] >= 35 and "closure adds 10 days" in planned()["A"]["reason"]
    before = [month["units"] for month in ask("plan_purchases")["cash"]]
    ask("set_planning", closure={"supplier": "kiln", "from": day(60), "to": day(125)})
    after = [month["units"] for month in ask("plan_purchases")["cash"]]
    assert 0 in after[2:] and 0 not in before[2:] and sum(after) == pytest.approx(sum(before), rel=0.05)


def received_after(*days):
    for number, took in enumerate(days):
        with time_machine.travel(datetime.now() - timedelta(100 - number)):
            made = ask("create_purchase_order", lines=lines(B=1 + number))["purchaseOrder"]
        with time_machine.travel(datetime.now() - timedelta(100 - number - took)):
            ask("receive_purchase_order", purchase_order_id=made["id"])


@pytest.mark.parametrize(
    ("stated", "took", "lead_time", "words"),
    [
        (None, [30], 30, "30 days (by 1 past order)."),
        (10, [30], 10, "takes 10 days."),
        (10, [30, 30, 30], 30, "30 days (by 3 past orders)."),
        (10, [20, 30, 40], 30, "and can be 13 late"),
        (10, [0, 0, 0], 10, "takes 10 days."),
    ],
)
def test_lead_times_are_learnt_from_received_orders(stated, took, lead_time, words):
    kiln()
    if stated:
        terms(lead_time_days=stated)
    received_after(*took)
    row = planned()["A"]
    assert (row["leadTimeDays"], row["leadTimeAssumed"]) == (lead_time, False) and words in row["reason"]
    assert row["expectedUnits"] == pytest.approx(5 * (lead_time + 7 + 13 * ("late" in words)), rel=0.02)
    assert ask("create_purchase_order")["purchaseOrder"]["expectedOn"] == day(lead_time)


def test_a_product_with_its_own_lead_time_teaches_only_how_late_it_comes():
    kiln(b=0)
    terms(lead_time_days=10)
    ask("update_products", products=[{"sku": "B", "lead_time_days": 40}])
    received_after(50, 50)
    a, b = (planned()[sku] for sku in "AB")
    assert (a["leadTimeDays"], b["leadTimeDays"]) == (10, 40) and "can be 10 late" in b["reason"]


def test_a_large_budget_changes_nothing_for_goods_sold_by_weight():
    shop_with(
        product("A", stock=0, cost=5, vendor="Kiln"),
        *(order(n, f"{day(-n)}T23:59", line("A", Decimal("1.713"))) for n in range(1, 99)),
    )
    terms(min_order_value=1000)
    assert planned(budget=10**6) == planned() and planned()["A"]["quantity"] == 200


def test_a_lead_time_stated_after_the_deliveries_holds():
    kiln()
    received_after(30, 30)
    terms(lead_time_days=5)
    assert planned()["A"]["leadTimeDays"] == 5


def test_a_sheet_gives_terms_and_an_export_keeps_them(tmp_path):
    kiln()
    terms(lead_time_days=9)
    (tmp_path / "terms.csv").write_text("Supplier;Minimum order value;Order day\nKILN;1.200,50;Friday\n")
    tango_core.import_files([tmp_path / "terms.csv"], shop="mine")
    tango_core.open_shop("mine").export(tmp_path / "out", "csv")
    tango_core.import_files([tmp_path / "out"], shop="copy")
    for shop in ("mine", "copy"):
        plan = ask("plan_purchases", shop)
        assert (plan["suppliers"][0]["minOrderValue"], plan["lines"][0]["leadTimeDays"]) == (1200.5, 9)
        assert date.fromisoformat(plan["totals"]["orderBy"]).weekday() == 4
    assert "below the supplier's minimum" in notes(ask("create_purchase_order", "mine", lines=lines(A=1)))


def test_six_months_of_purchases_follow_the_demand_less_the_stock():
    kiln(b=500)
    shop_with(product("C", stock=0, cost=1, vendor="Loom", case_pack=400), *selling(C=5))
    plan = ask("plan_purchases", show="cash")
    assert plan["cash"][0]["month"] == day(0)[:7] and plan["cash"][0]["cost"] >= plan["totals"]["cost"]
    units = {"Kiln": 0, "Loom": 0}
    for month in plan["cash"]:
        assert month["cost"] == sum(each["cost"] for each in month["suppliers"])
        for each in month["suppliers"]:
            units[each["supplier"]] += each["units"]
    # A's first fortnight is lost, and B's first hundred days are in stock.
    assert units["Kiln"] == pytest.approx(5 * 182 + (5 * 196 - 500), rel=0.06) and units["Loom"] == 1200


def test_overstock_has_the_money_tied_up_and_the_weeks_to_clear():
    kiln(a=400, b=2100)
    shop_with(product("IDLE", stock=10, cost=3))
    plan = ask("plan_purchases", show="overstock")
    b, idle = plan["overstock"]
    assert (b["excessUnits"], b["weeksToClear"]) == (pytest.approx(2100 - 5 * 196, abs=3), 60)
    assert b["tiedUp"] == 4 * b["excessUnits"] and (idle["tiedUp"], idle["weeksToClear"]) == (30, None)
    assert plan["overstockTotals"]["tiedUp"] == b["tiedUp"] + 30
