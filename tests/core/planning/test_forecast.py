from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tango_core
from tango_core import BadRequest, Product, StockCount
from tango_core.domain.periods import day_number
from tango_core.planning.models.forecast import BacktestQuery
from tango_core.planning.past import Past
from tests.calls import ask, notes
from tests.core.planning.shops import day, fitted, forecasts, selling
from tests.records import product, shop_with


def test_every_product_has_a_forecast_and_a_steady_one_keeps_its_pace():
    shop_with(product("NEVER"), *selling(A=3, GONE=lambda ago: ago > 100))
    found = forecasts(days=21)
    assert found["A"]["expectedUnits"] == pytest.approx(63, rel=0.05)
    assert (found["A"]["unitsLast30Days"], found["A"]["basis"]) == (90, "history")
    assert [found["NEVER"][name] for name in ("expectedUnits", "upperUnits", "basis")] == [0, 0, "no_sales"]
    assert found["GONE"]["basis"] == "dead"


def test_a_one_off_bulk_order_is_set_aside_but_regular_ones_are_demand():
    shop_with(
        *selling(ONCE=lambda ago: 500 if ago == 5 else 2, OFTEN=lambda ago: 200 if ago % 14 == 5 else 2)
    )
    found = forecasts(days=28)
    assert found["ONCE"]["expectedUnits"] == pytest.approx(56, rel=0.15) and found["ONCE"]["upperUnits"] < 150
    assert found["OFTEN"]["expectedUnits"] == pytest.approx(452, rel=0.2)
    assert "one-off bulk orders: 496 units" in str(forecasts(sku="ONCE")["ONCE"]["detail"]["method"])


def test_a_sold_out_best_seller_keeps_its_pace_and_the_inference_is_labelled():
    shop_with(product("BEST", stock=0), *selling(A=1, BEST=lambda ago: 10 * (ago > 35)))
    best = forecasts(sku="BEST", days=7)["BEST"]
    assert (best["basis"], best["unitsLast30Days"]) == ("out_of_stock", 0)
    assert best["expectedUnits"] == pytest.approx(70, rel=0.05)
    assert sum(week.get("daysOutOfStockInferred", 0) for week in best["detail"]["history"]) == 35


def test_restocking_a_sold_out_product_does_not_forget_its_pace():
    shop_with(product("BEST", stock=0), *selling(A=1, BEST=lambda ago: 10 * (ago > 40)))
    ask("update_products", products=[{"sku": "BEST", "stock": 50}])
    assert forecasts(days=7)["BEST"]["expectedUnits"] == pytest.approx(70, rel=0.05)


def test_a_count_of_nothing_keeps_a_long_stock_out_from_reading_as_dead():
    at = datetime.fromisoformat(day(-30))
    empty = Product("table", at, sku="BEST", title="Best", stock=[StockCount(0, at)])
    shop_with(empty, *selling(250, A=1, BEST=lambda ago: 10 * (ago > 110)))
    best = forecasts(days=7)["BEST"]
    assert best["basis"] == "out_of_stock" and best["expectedUnits"] == pytest.approx(70, rel=0.05)


@pytest.mark.parametrize("bulk_days", [(3, 4), (7, 8)])
def test_a_bulk_order_in_two_parts_is_a_one_off(bulk_days):
    shop_with(*selling(200, A=lambda ago: 300 if ago in bulk_days else 1))
    assert forecasts(days=28)["A"]["expectedUnits"] == pytest.approx(28, rel=0.3)


def test_the_same_silence_with_stock_on_the_shelf_is_falling_demand():
    shop_with(product("WAS", stock=50), *selling(A=1, WAS=lambda ago: 10 * (ago > 35)))
    assert forecasts(days=7)["WAS"]["expectedUnits"] < 35


def test_days_that_counts_show_as_sold_out_are_left_out():
    for ago, units in ((61, 0), (10, 40)):
        at = datetime.fromisoformat(day(-ago))
        shop_with(Product("table", at, sku="B", title="B", stock=[StockCount(units, at)]))
    shop_with(*selling(200, A=1, B=lambda ago: ago % 10 == 1 and not 10 < ago < 61))
    slow = forecasts(sku="B")["B"]
    assert sum(week.get("daysOutOfStock", 0) for week in slow["detail"]["history"]) == 50
    assert slow["expectedUnits"] == pytest.approx(3, rel=0.25)


def test_a_new_product_is_not_diluted_by_the_days_before_it():
    shop_with(*selling(A=1, NEW=lambda ago: 5 * (ago <= 8)))
    new = forecasts(days=7)["NEW"]
    assert new["basis"] == "new_product" and new["expectedUnits"] == pytest.approx(35, rel=0.2)


def test_weekdays_shape_a_short_horizon():
    shop_with(*selling(180, A=1, SOON=lambda ago: 7 * (ago % 7 == 0), LATER=lambda ago: 7 * (ago % 7 == 3)))
    found = forecasts(days=2)
    assert found["SOON"]["expectedUnits"] > 3 * found["LATER"]["expectedUnits"]
    assert [row["expectedUnits"] for row in forecasts(days=7).values()] == pytest.approx([7, 7, 7], rel=0.1)


def test_a_yearly_season_is_foreseen_and_lent_to_a_newer_product_of_the_category():
    def in_season(ago):
        return ago > 300 and -ago % 364 < 28

    shop_with(
        *(product(sku, category="gifts") for sku in ("OLD", "NEWER")),
        product("PLAIN", category="tools"),
        *selling(
            800, OLD=lambda ago: 12 if in_season(ago) else 3, NEWER=lambda ago: 3 * (ago < 150), PLAIN=3
        ),
    )
    daily = {sku: row["expectedUnits"] / 28 for sku, row in forecasts(days=28).items()}
    assert daily["OLD"] > 8 and daily["NEWER"] > 6 and daily["PLAIN"] < 4


def test_a_season_that_starts_five_months_on_is_not_spread_over_the_months_before():
    shop_with(*selling(900, A=1, SUMMER=lambda ago: 10 * (150 <= -ago % 364 < 240)))
    assert (
        forecasts(days=119)["SUMMER"]["expectedUnits"]
        < 40
        < 200
        < forecasts(days=182)["SUMMER"]["expectedUnits"]
    )


def test_a_product_out_of_season_is_not_dead_when_its_season_is_near():
    shop_with(product("TREE", stock=0), *selling(800, A=1, TREE=lambda ago: 4 * (7 <= -ago % 364 < 35)))
    tree = forecasts(days=42)["TREE"]
    assert tree["basis"] == "returning_season" and tree["expectedUnits"] == pytest.approx(112, rel=0.2)


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_the_upper_level_covers_lumpy_demand_as_often_as_it_says(level):
    random = np.random.default_rng(1)
    daily = random.poisson(random.lognormal(-1, 0.7, (1500, 1)), (1500, 321)) * random.geometric(
        0.2, (1500, 321)
    )
    forecast, sold = fitted(daily[:, :300], 21), daily[:, 300:].sum(axis=1)
    assert (sold <= forecast.upper(21, level)).mean() == pytest.approx(level, abs=0.025)
    assert forecast.expected(21).sum() == pytest.approx(sold.sum(), rel=0.05)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 950), st.sampled_from([0.002, 0.1, 3]), st.integers(1, 364))
def test_a_forecast_is_finite_and_grows_with_the_horizon_and_the_level(seed, past, rate, days):
    random = np.random.default_rng(seed)
    daily = random.poisson(rate, (4, past)) * random.choice([1, 10**6], (4, past), p=[0.99, 0.01])
    forecast = fitted(daily, 365)
    assert np.isfinite([forecast.expected(days), forecast.upper(days, 0.999)]).all()
    assert (forecast.expected(days + 1) >= forecast.expected(days)).all() and forecast.expected(
        days
    ).min() >= 0
    assert (forecast.upper(days, 0.99) >= forecast.upper(days, 0.8)).all()


def test_a_short_history_is_declared():
    shop_with(*selling(10, A=2))
    assert "only 10 days" in notes(ask("forecast_demand"))
    with pytest.raises(BadRequest, match="at least 51 days"):
        tango_core.open_shop().backtest(BacktestQuery())


def test_a_backtest_forecasts_as_a_shop_that_ended_on_the_origin_would():
    orders = list(selling(150, A=lambda ago: 50 if ago <= 21 else ago % 3, B=1))
    shop_with(*orders[:-21], name="then")
    then = ask("forecast_demand", "then", days=21, sku="A")["forecasts"][0]
    shop = shop_with(*orders, name="now")
    with shop._database.reading() as connection:
        replayed = Past(shop._snapshot(connection), 21).forecast(day_number(date.today() - timedelta(21)))
    assert round(replayed.expected(21)[1], 2) == then["expectedUnits"] < 30


def test_a_backtest_scores_the_rule_and_replays_each_policy():
    result = shop_with(*selling(120, A=2)).backtest(BacktestQuery())
    tango, rule = result.scores
    assert (len(result.origins), result.cases, str(result.origins[-1])) == (4, 4, day(-21))
    assert (rule.mean_absolute_error, rule.coverage_percent, rule.pinball_loss) == (0, 100, 0.7)
    assert tango.mean_absolute_error < 1
    default, _, _, usual, when_low, _ = result.policies
    assert default.fill_rate_percent == usual.fill_rate_percent == 100 and when_low.fill_rate_percent < 80
    # A unit sells for 10, so it is taken to cost 5 and earn 5.
    days = (result.replayed.end - result.replayed.start).days
    assert usual.average_stock_value == pytest.approx(5 * usual.average_stock_units, rel=0.01)
    assert usual.holding_cost == pytest.approx(usual.average_stock_value * 0.25 * days / 365, rel=0.01)
    assert when_low.lost_margin == pytest.approx(10 * days * (1 - when_low.fill_rate_percent / 100), rel=0.01)
