from dataclasses import replace
from datetime import datetime

import pytest

from tango_core import Product, StockCount
from tango_core.domain.records import AMAZON_STOCK, AT_AMAZON
from tests.calls import ask, notes
from tests.core.planning.shops import day, forecasts, planned, stock
from tests.records import line, order, shop_with


def stocked(origin="table", ago=0, **places):
    then = datetime.fromisoformat(day(-ago)) if ago else datetime.now()
    counts = [StockCount(units, then, place.strip("_")) for place, units in places.items()]
    return Product(origin, then, sku="A", title="Article A", stock=counts)


def selling(places):
    for ago in range(120, 0, -1):
        for place, units in places.items():
            yield order(f"{place}{ago}", f"{day(-ago)}T23:59", line("A", units), location=place)


def test_a_transfer_comes_before_a_purchase():
    shop_with(stocked(Warehouse=600, Store=5), *selling({"": 6, "STORE": 4}))
    plan = ask("plan_purchases")
    [move] = plan["transfers"]
    assert (move["fromLocation"], move["toLocation"], plan["lines"]) == ("Warehouse", "Store", [])
    assert 84 - 5 <= move["quantity"] < 130
    places = [(x["location"], x["stock"], x["expectedUnits"]) for x in forecasts(days=10)["A"]["locations"]]
    assert places == [
        ("Warehouse", 600, pytest.approx(60, rel=0.02)),
        ("Store", 5, pytest.approx(40, rel=0.02)),
    ]
    assert [x["location"] for x in plan["locations"]] == ["Warehouse", "Store"]


def test_scarce_stock_is_shared_by_demand_and_the_rest_is_bought():
    shop_with(stocked(Warehouse=100, Store=0), *selling({"": 6, "Store": 4}))
    plan = ask("plan_purchases")
    assert plan["transfers"][0]["quantity"] == 40 and plan["lines"][0]["quantity"] >= 70


def test_sales_since_the_count_come_off_where_they_were_made():
    shop_with(stocked(ago=6, Warehouse=600, Store=50), *selling({"": 6, "Store": 4}))
    assert [x["stock"] for x in forecasts()["A"]["locations"]] == [570, 30] and stock("A") == 600


@pytest.mark.parametrize(("north_sold", "north"), [(range(1, 22), 120), (range(61, 121), 0)])
def test_a_new_or_sold_out_location_is_judged_by_the_days_that_it_could_sell(north_sold, north):
    in_the_north = (order(ago, f"{day(-ago)}T23:59", line("A", 10), location="North") for ago in north_sold)
    shop_with(stocked(North=north, South=500), *selling({"South": 5}), *in_the_north)
    expected = {x["location"]: x["expectedUnits"] for x in forecasts()["A"]["locations"]}
    assert expected["North"] == pytest.approx(2 * expected["South"], rel=0.05)
    assert ask("plan_purchases")["transfers"][0]["toLocation"] == "North"


def test_a_product_counted_in_one_of_several_locations_is_moved_too():
    other = Product(
        "table", datetime.now(), sku="B", title="B", stock=[StockCount(1, datetime.now(), "Store")]
    )
    shop_with(stocked(Warehouse=600), other, *selling({"": 6, "Store": 4}))
    assert ask("plan_purchases")["transfers"][0]["toLocation"] == "Store"
    ask("update_products", products=[{"sku": "A", "stock": 100}])
    shop_with(replace(other, sku="C", title="C", stock=[StockCount(1, datetime.now(), "Warehouse")]))
    assert "their count names none: Article A" in notes(ask("plan_purchases"))


def test_a_delivery_goes_where_orders_ship_from_if_all_name_a_location():
    shop_with(stocked(Overflow=900, Warehouse=10), *selling({"Warehouse": 6}))
    ask("create_purchase_order", lines=[{"sku": "A", "quantity": 40}])
    ask("receive_purchase_order", purchase_order_id="1")
    assert [x["stock"] for x in forecasts()["A"]["locations"]] == [900, 50]


def test_nothing_is_moved_where_no_order_names_a_location():
    shop_with(stocked(North=600, South=0), *selling({"": 6}))
    assert "transfers" not in ask("plan_purchases")
    assert [x["expectedUnits"] for x in forecasts()["A"]["locations"]] == [None, None]


def test_amazon_is_sent_stock_but_its_surplus_serves_no_other_order():
    shop_with(stocked(_=900), stocked(AMAZON_STOCK, _=0), *selling({"": 5, AT_AMAZON: 5}))
    [move] = ask("plan_purchases")["transfers"]
    assert (move["fromLocation"], move["toLocation"]) == ("Own stock", AT_AMAZON)
    shop_with(stocked(_=0), stocked(AMAZON_STOCK, _=900), *selling({"": 5, AT_AMAZON: 5}), name="other")
    plan = ask("plan_purchases", "other")
    assert "transfers" not in plan and 35 <= plan["lines"][0]["quantity"] < 160
    assert not planned()
