import pytest

import tango_core
from tango_core.planning.models.forecast import ForecastQuery
from tango_core.planning.models.plan import PlanQuery
from tango_core.planning.models.products import ProductSearch
from tests.records import line, order, product, shop_with


def test_products_are_sorted_and_filtered_with_unknowns_last():
    shop = shop_with(
        product("A", stock=9, cost=1),
        product("B", stock=0),
        product("C"),
        order(1, "2026-01-01", line("A", 50)),
        order(2, "2026-03-01", line("A"), line("B", 3), line("C", 2)),
    )

    def skus(**arguments):
        return "".join(each.sku for each in shop.browse_products(ProductSearch(**arguments)).products)

    assert (skus(), skus(sort_by="stock"), skus(sort_by="stock", descending=True)) == ("BCA", "BAC", "ABC")
    assert [skus(only=name) for name in ("low_stock", "stock_unknown", "no_cost")] == ["B", "C", "BC"]
    assert (shop.product("A").product.units, shop.product("A").product.net_sales) == (1, 10)


def test_a_products_outlook_agrees_with_the_plan_and_the_forecast():
    shop = tango_core.open_shop()
    for planned in shop.plan_purchases(PlanQuery()).lines[:3]:
        outlook = shop.product_outlook(planned.product_id)
        assert (outlook.runs_out_on, outlook.quantity) == (planned.runs_out_on, planned.quantity)
        [forecast] = (
            tango_core.open_shop().forecast_demand(ForecastQuery(sku=planned.product_id, days=21)).forecasts
        )
        third_week = outlook.demand[2]
        assert (third_week.expected, third_week.high) == pytest.approx(
            (forecast.expected_units, forecast.upper_units)
        )


def test_a_kept_shop_forecasts_afresh_after_a_change():
    kept = shop_with(product("A", stock=5), *(order(day, f"2026-03-{day:02}") for day in range(1, 20)))
    before = kept.plan_purchases(PlanQuery())
    shop_with(*(order(day, f"2026-03-{day:02}", line("A", 4)) for day in range(1, 20)))
    assert (
        before.lines
        != kept.plan_purchases(PlanQuery()).lines
        == tango_core.open_shop().plan_purchases(PlanQuery()).lines
    )
