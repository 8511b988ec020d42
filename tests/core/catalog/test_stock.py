"""One stock figure: the last count, plus deliveries, less sales since."""

from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tango_core
from tango_core import BadRequest, Product, StockCount
from tango_core.domain.errors import OutOfStock
from tango_core.domain.stock import Dated, Sale, stock_from
from tests.calls import ask
from tests.core.planning.shops import by_sku, day, forecasts, lines, planned, selling, stock
from tests.records import line, order, product, shop_with
from tests.support import tango_here


def counted(units, at, sku="A"):
    when = datetime.fromisoformat(at)
    return Product("table", when, sku=sku, title=sku, price=Decimal(10), stock=[StockCount(units, when)])


def simulate(quantity, sku="A"):
    items = [{"product_id": sku, "quantity": quantity}]
    return ask("simulate_order_placement", customer_name="Ada", items=items)


def everywhere():
    return {
        stock("A"),
        ask("get_shop_status")["stockUnits"],
        ask("inventory_report")["totals"]["stockUnits"],
        ask("get_low_stock_alerts", threshold=999)["alerts"][0]["currentStock"],
        ask("smart_restock_predictor", threshold=999)["recommendations"][0]["currentStock"],
        ask("check_availability", productId="A")["quantity"],
        planned()["A"]["stock"],
        tango_core.open_shop().product("A").product.stock,
    }


def test_every_tool_has_the_count_plus_deliveries_less_sales():
    shop_with(counted(100, day(-6)), *selling(A=10))
    assert everywhere() == {50}
    with pytest.raises(OutOfStock, match="50 are in stock"):
        simulate(80)
    ask("create_purchase_order", lines=lines(A=7))
    ask("receive_purchase_order", purchase_order_id="PO-0001")
    assert everywhere() == {57}
    ask("update_products", products=[{"sku": "A", "stock": 12}])
    assert everywhere() == {12}


@pytest.mark.parametrize(
    ("count_at", "placed_at", "left"),
    [
        ("2026-05-01T12:00", "2026-05-01T11:00", 10),
        ("2026-05-01T12:00", "2026-05-01T13:00", 9),
        ("2026-05-01T12:00", "2026-05-01", 10),
        ("2026-05-01", "2026-05-01T23:00", 10),
        ("2026-05-01", "2026-05-02", 9),
        ("2026-05-01T20:00+00:00", "2026-05-02T08:00+13:00", 10),
        ("2026-05-01T02:00+00:00", "2026-04-30T20:00-08:00", 9),
    ],
)
def test_a_sale_comes_off_only_if_it_is_surely_after_the_count(count_at, placed_at, left):
    shop_with(counted(10, count_at), order(1, placed_at))
    assert stock("A") == left


def test_cancelled_orders_take_no_stock_and_those_in_another_currency_do():
    shop_with(
        counted(10, "2026-05-01"),
        order(1, "2026-05-09", line("A", 1), currency="USD"),
        order(2, "2026-05-09", line("A", 2, 99), currency="EUR"),
        order(3, "2026-05-09", line("A", 4), status="cancelled"),
    )
    assert stock("A") == 7


def test_a_count_entered_now_holds_orders_from_a_clock_that_is_ahead():
    shop_with(product("A"), order(1, (datetime.now() + timedelta(hours=9)).isoformat()))
    ask("update_products", products=[{"sku": "A", "stock": 12}])
    assert stock("A") == 12


@pytest.mark.one_engine
def test_an_export_brings_the_same_stock_back(tmp_path):
    shop_with(counted(100, day(-6)), *selling(10, A=10))
    ask("create_purchase_order", lines=lines(A=7))
    ask("receive_purchase_order", purchase_order_id="PO-0001")
    tango_here("export", tmp_path / "out")
    for shop in ("mine", "other"):
        tango_here("import", tmp_path / "out", "--shop", shop)
        assert ask("get_shop_status", shop)["stockUnits"] == 57


_TIMES = st.datetimes(datetime(2026, 1, 1), datetime(2026, 1, 5)).map(lambda at: at.isoformat("T", "seconds"))


@pytest.mark.one_engine
@settings(max_examples=200, derandomize=True)
@given(_TIMES, st.integers(-3, 20), st.lists(st.tuples(_TIMES, st.integers(1, 5))))
def test_a_figure_taken_as_a_count_loses_no_sale_a_second_time(at, units, sold):
    sales = [Sale(time[:10], time, quantity) for time, quantity in sold]
    first = stock_from(Dated(at, 1, units), [], sales)
    assert min(units, 0) <= first.units <= units
    assert stock_from(Dated(first.until, 2, first.units), [], sales).units == first.units


def test_alerts_put_first_what_is_selling():
    shop_with(
        *(product(sku, stock=units) for sku, units in {"IDLE": 0, "OLD": 0, "SLOW": 1, "FAST": 4}.items()),
        *selling(200, FAST=3, SLOW=lambda ago: ago == 9, OLD=lambda ago: ago > 100),
    )
    alerts = ask("get_low_stock_alerts")["alerts"]
    assert [(each["sku"], each["unitsLast90Days"]) for each in alerts] == [
        ("FAST", 270),
        ("SLOW", 1),
        ("IDLE", 0),
        ("OLD", 0),
    ]


def test_a_product_without_a_price_has_the_last_one_paid_in_the_shops_currency():
    shop_with(
        product("A", None, stock=3),
        product("B", 7, stock=0),
        order(1, "2026-05-01", line("A", 1, 90), line("B", 1, 5), currency="USD"),
        order(2, "2026-05-02", line("A", 1, 88), currency="USD"),
        order(3, "2026-05-03", line("A", 1, 9000), currency="JPY"),
        order(4, "2026-05-04", line("A", 1, 1), status="cancelled"),
    )
    found = by_sku(ask("list_all_products", max_price=100)["products"])
    assert {sku: (row["price"], row.get("priceIsLastSold")) for sku, row in found.items()} == {
        "A": (88, True),
        "B": (7, None),
    }
    assert ask("check_availability", productId="A")["priceIsLastSold"]
    assert ask("inventory_report")["totals"]["valueAtRetail"] == 264


def by_weight():
    for ago in range(120, 0, -1):
        yield order(ago, f"{day(-ago)}T12:00", line("A", Decimal("0.25"), 20), line("MUG"))


def test_goods_sold_by_weight_are_exact_from_the_count_to_the_delivery():
    shop_with(counted(Decimal("2.1"), day(-5)), product("MUG", stock=3), *by_weight())
    ask("update_products", products=[{"sku": "A", "cost": 9}])
    assert stock("A") == 1.1 and ask("inventory_report")["totals"]["valueAtCost"] == 9.9
    brie, mug = (forecasts(days=21)[sku] for sku in ("A", "MUG"))
    assert brie["expectedUnits"] == pytest.approx(5.25, rel=0.02) and brie["unitsLast30Days"] == 7.5
    assert brie["upperUnits"] == pytest.approx(mug["upperUnits"] / 4, abs=0.25)
    plan = planned()
    # Its stock is gone before the delivery, which has to last a week.
    assert 1.75 < plan["A"]["quantity"] < 3.5 and plan["A"]["quantity"] % 1
    assert type(plan["MUG"]["quantity"]) is int
    assert by_sku(ask("plan_purchases", budget=10)["lines"])["A"]["quantity"] == 1.111

    made = ask("create_purchase_order", lines=lines(A=0.3))["purchaseOrder"]
    assert (made["units"], made["cost"]) == (0.3, 2.7)
    for part in (0.1, 0.2):
        received = ask("receive_purchase_order", purchase_order_id="PO-0001", lines=lines(A=part))
    assert (received["purchaseOrder"]["status"], stock("A")) == ("received", 1.4)
    placed = simulate(0.35)
    assert (placed["receipt"]["totalAmount"], placed["updatedStockLevels"][0]["newStock"]) == (3.5, 1.05)
    with pytest.raises(BadRequest, match="whole units"):
        simulate(0.5, "MUG")


@pytest.mark.one_engine
def test_the_terminal_takes_and_shows_fractions():
    shop_with(product("A"), *by_weight())
    assert "2.5" in tango_here("update", "A", "--stock", "2.5").stdout
    assert "2.5" in tango_here("plan").stdout
    assert "1.75" in tango_here("purchase", "create", "A=1.75").stdout
    assert ",1.75," in tango_here("purchase", "export", "PO-0001", "--format", "csv", "-o", "-").stdout
    tango_here("purchase", "receive", "PO-0001", "A=0.5")
    assert stock("A") == 3
    for bad in ("nan", "inf"):
        tango_here("update", "A", "--stock", bad, code=1)
