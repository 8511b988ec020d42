from datetime import datetime

import pytest

import tango_core
from tango_core import BadRequest, Product, StockCount, UnreadableFile
from tango_core.shops.shop_list import copy_shop
from tests.calls import ask, notes
from tests.core.planning.shops import by_sku, day, forecasts, lines, planned, selling, stock
from tests.records import product, shop_with

TABLE = "bundle_sku,component_sku,quantity\nKIT,MUG,2\nKIT,TEA,1\n"


@pytest.fixture
def bundles(tmp_path):
    shop_with(
        product("KIT", 30, stock=99, cost=1),
        product("MUG", stock=51, cost=4),
        product("TEA", stock=400, cost=3),
        *selling(KIT=3, MUG=1),
    )

    def imported(text=TABLE):
        (tmp_path / "bundles.csv").write_text(text)
        return tango_core.import_files([tmp_path / "bundles.csv"], shop="mine")

    return imported


def test_a_bundles_sales_are_its_components_demand(bundles):
    bundles()
    found = forecasts(days=10)
    assert [found[sku]["expectedUnits"] for sku in ("KIT", "MUG", "TEA")] == pytest.approx(
        [30, 70, 30], rel=0.02
    )
    assert found["MUG"]["unitsLast30Days"] == 210 and list(planned()) == ["MUG"]
    ask("set_planning", promotion={"from": day(0), "to": day(10), "lift": 2, "sku": "KIT"})
    assert forecasts(days=10)["MUG"]["expectedUnits"] == pytest.approx(130, rel=0.02)


def test_its_stock_and_cost_are_its_components_and_nothing_is_valued_twice(bundles):
    bundles()
    assert stock("KIT") == 25
    assert ask("sales_report", product="KIT")["totals"]["costOfGoods"] == 360 * 11
    report = ask("inventory_report")
    assert report["totals"]["valueAtCost"] == 51 * 4 + 400 * 3 and report["deadStock"]["products"] == 0
    assert by_sku(report["rows"])["TEA"]["unitsSold"] == 270
    assert report["totals"]["netSales"] == 90 * 40
    ask("undo_change", change_id=tango_core.open_shop("mine").journal(1).changes[0].id)
    assert stock("KIT") == 99


def test_bundles_sold_since_a_count_come_off_their_components(bundles):
    then = datetime.fromisoformat(day(-6))
    shop_with(Product("table", then, sku="JAR", title="Jar", stock=[StockCount(100, then)]))
    bundles("Bundle SKU;Component SKU;Qty\n\nkit;jar;0,5\n")
    assert (stock("JAR"), stock("KIT")) == (92.5, 185)


def test_bundles_may_hold_bundles_and_a_later_table_replaces_their_components(bundles):
    shop_with(product("HAMPER"))
    bundles(TABLE + "HAMPER,KIT,2\nHAMPER,MUG,1\n")
    assert stock("HAMPER") == 10
    bundles("bundle_sku,component_sku,quantity\nKIT,TEA,100\n")
    assert (stock("KIT"), stock("HAMPER")) == (4, 2)


def test_a_sold_out_or_new_bundle_is_demand_for_all_its_components():
    shop_with(
        *(product(sku, stock=units, cost=4) for sku, units in {"MUG": 900, "TEA": 0, "CARD": 0}.items()),
        product("NEW", 30),
        *selling(MUG=1, KIT=lambda ago: 5 * (ago > 50)),
    )
    ask("update_products", products=[{"sku": "KIT", "components": lines(MUG=2, TEA=1)}])
    assert forecasts(days=10)["MUG"]["expectedUnits"] == pytest.approx(110, rel=0.1)
    card = {"sku": "CARD", "price": 4}
    ask("update_products", products=[{"sku": "NEW", "components": lines(CARD=3), "sells_like": "MUG"}, card])
    # It earns nothing alone, but its bundle does.
    assert planned()["CARD"]["quantity"] >= 21


def test_an_export_keeps_bundles(bundles, tmp_path):
    bundles()
    tango_core.open_shop("mine").export(tmp_path / "out", "csv")
    tango_core.import_files([tmp_path / "out"], shop="copy")
    assert ask("inventory_report", "copy")["totals"] == ask("inventory_report", "mine")["totals"]


def test_the_merchant_can_enter_one_but_not_its_stock_or_a_circle(bundles):
    [*edits] = ask("update_products", products=[{"sku": "KIT", "components": lines(MUG=3)}])["edits"]
    assert stock("KIT") == 17 and edits[-1]["after"] == "3 × Article MUG"
    for update, advice in [
        ({"sku": "KIT", "stock": 5}, "is a bundle"),
        ({"sku": "MUG", "components": lines(KIT=1)}, "holds itself"),
    ]:
        with pytest.raises(BadRequest, match=advice):
            ask("update_products", products=[update])
    assert stock("KIT") == 17


def test_a_simulated_order_of_a_bundle_takes_its_components(bundles):
    bundles()
    copy_shop("mine", "box", sandbox=True)
    ask("simulate_order_placement", "box", customer_name="Ada", items=[{"product_id": "KIT", "quantity": 5}])
    stocks = {x["sku"]: x["inventoryCount"] for x in ask("list_all_products", "box")["products"]}
    assert stocks == {"KIT": 20, "MUG": 41, "TEA": 395}


def test_an_unknown_component_is_named(bundles):
    assert "no single product is TAE" in notes(bundles(TABLE.replace("TEA", "TAE")).model_dump())
    assert "no single product is TAE" in notes(ask("plan_purchases"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (TABLE + "KIT,KIT,1\n", "cannot hold itself"),
        (TABLE + "KIT,MUG,3\n", "another"),
        (TABLE + "KIT,JAR,\n", "how many"),
        ("bundle_sku,component_sku\nKIT,MUG\n", "Add a quantity"),
    ],
)
def test_a_table_that_cannot_be_right_is_refused(bundles, text, advice):
    with pytest.raises(UnreadableFile, match=advice):
        bundles(text)
