"""The Restock screen beyond a plain buy list: size grids, terms, the calendar and the other lists."""

import pytest

from tango_core.planning.models.purchases import PurchaseQuery
from tests.calls import ask
from tests.core.planning.shops import CURVE, day, sizes, sizes_selling
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.records import line, order, product, shop_with

pytestmark = pytest.mark.anyio


async def test_a_style_is_one_row_whose_sizes_are_edited_and_ordered():
    shop = shop_with(
        *sizes("Tee", S=900, M=0, L=0, XL=900), *sizes_selling("Tee", lambda _, size: CURVE[size])
    )
    planned = {line["size"]: line["quantity"] for line in ask("plan_purchases", "mine")["lines"]}
    async with dashboard("restock", SMALL, "mine") as merchant:
        assert "Sold out in M, L" in merchant.text and "Stock  900" in merchant.text
        await merchant.press("e")
        await merchant.submit(**{"size-0": 7, "size-2": 0})
        await merchant.press("c")
        await merchant.submit()
        await merchant.press("escape", "left", "left")
        assert "M, L" in merchant.text and "70.0%" in merchant.text
    [saved] = shop.purchase_orders(PurchaseQuery(purchase_order_id="1")).purchase_orders
    assert {each.sku: each.quantity for each in saved.lines} == {"Tee-S": 7, "Tee-M": planned["M"]}


async def test_terms_promotions_and_the_holding_cost_are_entered(demo):
    async with dashboard("restock") as merchant:
        supplier = merchant.row.supplier
        await merchant.press("m")
        await merchant.submit(min_order_value=2500)
        assert "2,500.00 USD" in merchant.text
        await merchant.press("left", "p")
        await merchant.submit(first=day(20), last=day(22), discount_percent=25)
        await merchant.press("o")
        await merchant.submit(supplier=supplier, first=day(30), last=day(30))
        await merchant.press("h")
        await merchant.submit(holding_cost_percent=40)
        assert "costs 40% a year" in merchant.text
        assert [each.days.end.isoformat() for each in demo.plan_settings().events] == [day(31), day(23)]
        await merchant.press("d")
        await merchant.submit()
        assert len(demo.plan_settings().events) == 1


async def test_cash_and_overstock_agree_with_the_tool():
    plan = ask("plan_purchases")
    async with dashboard("restock") as merchant:
        await merchant.press("right", "right", "right")
        assert all(f"${month['cost']:,.2f}" in merchant.text for month in plan["cash"][:3])
        await merchant.press("right")
        assert f"{plan['overstockTotals']['tiedUp']:,.2f} USD tied up" in merchant.text


async def test_a_products_own_advice_warns_of_old_data_as_the_buy_list_does():
    shop_with(product("MUG", stock=1), *(order(at, day(-at), line("MUG")) for at in range(100, 130)))
    async with dashboard("products", SMALL) as merchant:
        await merchant.press("enter")
        assert "buy " in merchant.text and "• Do not order from this." in merchant.text
