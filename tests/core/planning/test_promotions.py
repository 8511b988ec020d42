import pytest

from tango_core import BadRequest
from tests.calls import ask, notes
from tests.core.planning.shops import day, forecasts, on_sale, planned, selling
from tests.records import line, order, product, shop_with


def promotion(start, end, **more):
    return ask("set_planning", promotion={"from": day(start), "to": day(end), **more})


@pytest.mark.parametrize("during", [range(1, 8), range(4, 11), range(10, 31), range(4, 46)])
def test_a_sale_does_not_become_the_normal_pace(during):
    shop_with(product("A", stock=110, cost=4), *on_sale("A", 120, 5, during, 50))
    found = forecasts(sku="A", days=21)["A"]
    assert found["expectedUnits"] == pytest.approx(105, rel=0.05) and planned()["A"]["quantity"] < 60
    weeks = found["detail"]["history"]
    assert sum(week["units"] for week in weeks) == 600 + 45 * len(during)
    assert sum(week.get("promotionUnits", 0) for week in weeks) == pytest.approx(45 * len(during), abs=1)


def test_a_sale_is_found_from_discounts_too():
    def day_of_orders(ago):
        for number in range(50 if ago <= 7 else 5):
            yield order(f"{ago}-{number}", f"{day(-ago)}T23:59", line("A"), discount=4 * (ago <= 7))

    shop_with(*(each for ago in range(1, 90) for each in day_of_orders(ago)))
    assert forecasts(days=21)["A"]["expectedUnits"] == pytest.approx(105, rel=0.05)


@pytest.mark.parametrize(("during", "price"), [(range(1, 61), 6), (range(1, 61), 8), (range(1, 29), 10)])
def test_a_lasting_price_cut_or_a_rise_at_the_usual_price_is_the_new_pace(during, price):
    shop_with(*on_sale("A", 160, 5, during, 20, price))
    assert forecasts(days=7)["A"]["expectedUnits"] > 85


def test_a_sale_across_the_shop_is_set_aside_for_its_slow_sellers():
    def orders(ago):
        for number in range(40):
            if (ago + number) % (2 if ago <= 6 else 10) == 0:
                yield order(
                    f"{ago}-{number}", f"{day(-ago)}T23:59", line(f"S{number}", 1, 7 if ago <= 6 else 10)
                )

    shop_with(*(each for ago in range(1, 150) for each in orders(ago)))
    assert sum(x["expectedUnits"] for x in forecasts(days=10, limit=40).values()) == pytest.approx(
        40, rel=0.15
    )


def test_a_coming_promotion_is_bought_for_and_one_after_the_horizon_is_not_yet():
    shop_with(product("A", stock=200, category="Mugs"), product("B", stock=200), *selling(A=5, B=5))
    promotion(40, 47, lift=4)
    assert not planned()
    entered = promotion(14, 21, lift=4, category="mugs")
    [(sku, line)] = planned().items()
    assert (sku, line["expectedUnits"]) == ("A", pytest.approx(210, rel=0.02)) and line["quantity"] > 10
    assert "a promotion adds about 105" in line["reason"] and "4.0 times" in notes(ask("plan_purchases"))
    assert forecasts(days=21)["A"]["expectedUnits"] == line["expectedUnits"]

    assert promotion(14, 21, lift=4, category="Mugs")["changeId"] is None
    [number] = [each["number"] for each in entered["events"] if each["about"] == "Mugs"]
    ask("set_planning", remove=number)
    assert not planned()
    assert promotion(70, 71, lift=2)["events"][0]["number"] > number


def test_a_promotions_sales_are_valued_at_its_price_and_its_lift_has_an_end():
    shop_with(product("A", stock=140, cost=7), *selling(A=10))
    promotion(14, 21, discount_percent=90)
    line = planned()["A"]
    assert line["quantity"] == 0 and "promotional price does not exceed" in line["reason"]
    assert line["expectedUnits"] == pytest.approx(140 + 6 * 70, rel=0.02) and line["salesAtRisk"] < 1500
    assert ask("plan_purchases")["cash"][-2]["units"] > 0


def test_overlapping_promotions_do_not_multiply():
    shop_with(*selling(A=10))
    promotion(0, 10, lift=2)
    promotion(5, 10, lift=3, sku="A")
    assert forecasts(days=10)["A"]["expectedUnits"] == pytest.approx(5 * 20 + 5 * 30, rel=0.02)


def test_a_discounts_lift_leans_on_the_shops_past_promotions():
    lifts = {}
    for name, promoted in {"none": 5, "strong": 50}.items():
        shop_with(*on_sale("A", 120, 5, range(40, 47), promoted), name=name)
        ask("set_planning", name, promotion={"from": day(0), "to": day(7), "discount_percent": 40})
        lifts[name] = ask("forecast_demand", name, days=7)["forecasts"][0]["expectedUnits"] / 35
    assert lifts["none"] == pytest.approx(3.6, rel=0.03) and 4 < lifts["strong"] < 10


def test_an_entered_promotion_without_a_discount_is_set_aside_once_it_is_past():
    shop_with(*on_sale("A", 120, 5, range(1, 8), 50, price=10))
    promotion(-7, 0, lift=5)
    assert forecasts(days=21)["A"]["expectedUnits"] == pytest.approx(105, rel=0.05)


def test_last_years_sale_is_recalled_when_its_days_come_round():
    shop_with(product("A", stock=10), *on_sale("A", 500, 5, range(350, 357), 50))
    assert "A year ago, a sale" in notes(ask("plan_purchases"))


@pytest.mark.parametrize(
    ("start", "end", "more", "advice"),
    [
        (0, 5, {}, "discount_percent"),
        (5, 0, {"lift": 2}, "`to`"),
        (0, 400, {"lift": 2}, "at most 120 days"),
        (0, 5, {"discount_percent": 0.4}, "in percent: 40"),
        (0, 5, {"lift": 2, "category": "Hats"}, "no category 'Hats'"),
        (0, 5, {"lift": 2, "sku": "NOPE"}, "No product"),
    ],
)
def test_a_promotion_that_cannot_be_right_is_refused(start, end, more, advice):
    shop_with(*selling(A=1))
    with pytest.raises(BadRequest, match=advice):
        promotion(start, end, **more)
    assert not ask("set_planning")["events"]
