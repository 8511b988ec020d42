"""Quantities decided by money, and the ordinary cases that a base-stock rule gets wrong."""

from datetime import date, datetime, timedelta

import numpy as np
import pytest
import time_machine
from hypothesis import given, settings
from hypothesis import strategies as st

import tango_core
from tango_core import BadRequest, Product, StockCount
from tango_core.planning.decision.quantity import Decision
from tango_core.planning.decision.shortfall import Supply
from tango_core.planning.models.forecast import BacktestQuery
from tests.calls import ask, notes
from tests.core.planning.shops import day, fitted, forecasts, lines, planned, selling
from tests.records import line, order, product, shop_with
from tests.support import SHARED_DATA, require


def quantities(**arguments):
    return {sku: each["quantity"] for sku, each in planned(**arguments).items()}


def test_a_wider_margin_buys_more_and_dearer_holding_less():
    shop_with(
        *(product(sku, stock=40, cost=cost) for sku, cost in {"RICH": 1, "THIN": 9.7, "LOSS": 11}.items()),
        *selling(RICH=5, THIN=5, LOSS=5),
    )
    usual = quantities()
    assert usual["RICH"] > usual["THIN"] >= 30 and usual["LOSS"] == 0
    assert "price does not exceed its cost" in planned()["LOSS"]["reason"]
    assert ask("plan_purchases")["serviceLevel"] is None

    changed = ask("set_planning", holding_cost_percent=200)
    assert quantities()["THIN"] < usual["THIN"] and ask("plan_purchases")["holdingCostPercent"] == 200
    ask("undo_change", change_id=changed["changeId"])
    assert quantities() == usual


def test_without_a_cost_the_margin_is_assumed_and_said():
    shop_with(product("NONE", stock=40), product("HALF", stock=40, cost=5), *selling(NONE=5, HALF=5))
    assert quantities()["NONE"] == quantities()["HALF"] and "50% margin" in notes(ask("plan_purchases"))
    ask("set_planning", assumed_margin_percent=2)
    assert quantities()["NONE"] < quantities()["HALF"]


def test_a_service_level_keeps_its_meaning():
    shop_with(product("A", stock=215, cost=9.9), *selling(A=10))
    for level in (0.8, 0.95):
        assert (
            quantities(service_level=level)["A"]
            == forecasts(days=21, service_level=level)["A"]["upperUnits"] - 215
        )


@pytest.mark.parametrize("policy", [{}, {"service_level": 0.95}])
def test_the_coming_weeks_orders_share_the_refilling_of_an_empty_shelf(policy):
    shop_with(product("A", stock=0, cost=4, lead_time_days=60), *selling(A=10))
    assert 70 <= (first := quantities(**policy)["A"]) <= 150
    ask("create_purchase_order", **policy)
    assert quantities(**policy).get("A", 0) == 0
    with time_machine.travel(datetime.now() + timedelta(7)):
        assert 50 <= quantities(**policy)["A"] <= first


def test_what_customers_are_owed_is_bought_on_top():
    shop_with(
        product("OWED", stock=-40, cost=4), product("EMPTY", stock=0, cost=4), *selling(OWED=5, EMPTY=5)
    )
    assert quantities()["OWED"] == quantities()["EMPTY"] + 40


def test_a_delivery_late_in_the_cover_does_not_serve_the_days_before_it():
    shop_with(product("A", stock=140, cost=4), *selling(A=10))
    ask("create_purchase_order", lines=lines(A=400), expected_on=day(40))
    for policy in ({}, {"service_level": 0.95}):
        line = planned(cover_days=30, **policy)["A"]
        assert 260 <= line["quantity"] < 400 and line["orderBy"] == day(0)


def test_a_thin_margin_does_not_wait_for_ever_for_its_large_minimum():
    shop_with(product("A", stock=0, cost=9, min_order=1_000), *selling(A=10))
    assert quantities() == {"A": 1_000}


def test_a_large_pack_is_ordered_later_than_single_units():
    shop_with(
        product("ONE", stock=130, cost=7),
        product("PACK", stock=130, cost=7, case_pack=500),
        *selling(ONE=5, PACK=5),
    )
    assert list(planned()) == ["ONE"]


def test_a_minimum_order_that_would_never_sell_is_not_bought():
    shop_with(product("A", stock=0, cost=6, min_order=2_000), *selling(A=1))
    assert planned()["A"]["quantity"] == 0 and "2,000, would lose money" in planned()["A"]["reason"]
    assert quantities(service_level=0.9)["A"] == 2_000


@pytest.mark.parametrize("days_out", [100, 250])
@pytest.mark.parametrize("is_counted_then", [False, True])
def test_a_best_seller_that_has_long_been_out_of_stock_is_not_dead(days_out, is_counted_then):
    then = datetime.fromisoformat(day(-days_out))
    shop_with(
        Product(
            "table", then, sku="BEST", title="Article BEST", stock=[StockCount(0, then)] * is_counted_then
        ),
        *selling(
            340, A=1, BEST=lambda ago: 10 * (ago > days_out), UNWANTED=lambda ago: 10 * (ago > days_out)
        ),
    )
    shop_with(product("BEST", stock=0), product("UNWANTED", stock=9))
    best = planned()["BEST"]
    assert best["expectedUnits"] == pytest.approx(210, rel=0.2) and best["quantity"] >= 60
    assert (
        f"Out of stock for {days_out - is_counted_then} days" in best["reason"]
        and forecasts()["UNWANTED"]["basis"] == "dead"
    )


def test_a_plan_from_old_data_says_so_first_and_orders_nothing_today():
    old = [order(ago, f"{day(-ago)}T23:59", line("A", 10)) for ago in range(150, 270)]
    shop_with(product("A", stock=20, cost=4), *old)
    plan = ask("plan_purchases")
    assert plan["outOfDate"] and plan["notes"][0].startswith(
        f"Do not order from this. The data ends on {day(-150)}"
    )
    assert [plan["totals"]["orderBy"], plan["suppliers"][0]["orderBy"], plan["lines"][0]["orderBy"]] == [
        None
    ] * 3
    assert ask("smart_restock_predictor")["notes"][0] == plan["notes"][0]
    with pytest.raises(BadRequest, match="too long ago"):
        ask("create_purchase_order")
    assert ask("create_purchase_order", lines=lines(A=5))["created"]


def test_a_forecast_from_old_orders_does_not_start_from_todays_count():
    old = [order(ago, f"{day(-ago)}T23:59", line("A", 10)) for ago in range(150, 270)]
    shop_with(product("A", stock=20, cost=4), *old)
    ask("update_products", products=[{"sku": "A", "stock": 30}])
    detail = ask("forecast_demand", sku="A")["forecasts"][0]["detail"]
    assert detail["stock"] is detail["runsOutOn"] is None


@pytest.mark.one_engine
def test_more_stock_or_a_dearer_shelf_never_buys_more():
    random = np.random.default_rng(1)
    daily = random.poisson(np.geomspace(0.02, 30, 12)[:, None], (12, 200)) * random.integers(1, 4, (12, 1))
    forecast, each = fitted(np.vstack([0 * daily[:1], daily]), 365), np.ones(13, int)

    def bought(stock, coming, lead, holding):
        supply = Supply(
            stock * 1.0 * each,
            lead * each,
            (lead + 7) * each,
            (lead // 2) * each[:, None],
            coming * 1.0 * each[:, None],
        )
        return Decision(forecast, supply, 1.0 * each, holding).by_money()

    @settings(max_examples=40)
    @given(st.integers(-5, 300), st.integers(0, 100), st.integers(0, 90), st.integers(1, 50))
    def check(stock, coming, lead, more):
        usual = bought(stock, coming, lead, 0.25)
        assert (usual >= 0).all() and (usual == usual.round()).all()
        for less in (bought(stock + more, coming, lead, 0.25), bought(stock, coming + more, lead, 0.25)):
            assert (usual - more - 1 <= less).all() and (less <= usual).all()
        assert (bought(stock, coming, lead, 0.25 + more / 10) <= usual).all()

    check()


@pytest.mark.one_engine
@pytest.mark.parametrize(
    ("files", "least_savings", "most_loss"),
    [("online-retail/*.gz", {80: 13, 90: 7}, 0.69), ("shopify-[oi]*/denim_*.csv", {90: 35}, 0.67)],
)
def test_on_a_real_shop_the_same_fill_takes_less_stock_and_the_default_costs_least(
    files, least_savings, most_loss
):
    require(SHARED_DATA.exists(), "needs ../shared/data")
    tango_core.import_files(sorted(SHARED_DATA.glob(files)), shop="real")
    result = tango_core.open_shop("real").backtest(BacktestQuery())
    savings = {each.fill_rate_percent: each.less_stock_percent for each in result.savings}
    assert all(savings[fill] >= least for fill, least in least_savings.items()), savings
    assert result.policies[0].total_cost < min(each.total_cost for each in result.curves.rule)
    assert result.scores[0].coverage_percent == pytest.approx(95, abs=1) and result.pinball_ratio <= most_loss
    assert (
        result.replayed.end - result.replayed.start <= timedelta(364) and result.replayed.end < date.today()
    )
