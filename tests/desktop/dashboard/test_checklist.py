"""Filling in what is missing, each checked in the shop afterwards."""

import pytest

from tango_core.planning.models.plan import PlanQuery
from tests.calls import ask
from tests.core.checklist.shops import shop_with_gaps
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.records import line, order, product, shop_with

pytestmark = pytest.mark.anyio


async def choose(merchant, name):
    await merchant.press("home")
    while merchant.row.name != name:
        before = merchant.row
        await merchant.press("down")
        assert merchant.row != before, name
    await merchant.press("enter")


async def test_a_styles_cost_is_entered_once_and_taken_back():
    shop = shop_with_gaps()

    def costs():
        return [shop.product(sku).product.cost for sku in ("J30", "J32", "J34")]

    async with dashboard("products", SMALL) as merchant:
        await merchant.press("w")
        assert "45% of sales have a cost" in merchant.text
        await choose(merchant, "Jeans")
        await merchant.submit()
        assert merchant.outcome == "Enter a number, or cancel."
        await merchant.submit(**{"cost": 40, "size-2": 44})
        assert costs() == [40, 40, 44]
        assert "95% of sales have a cost" in merchant.text and "Jeans" not in merchant.text
        await merchant.press("u")
        await merchant.submit()
        assert costs() == [None] * 3 and "Jeans" in merchant.text
        await merchant.press("escape")
        assert merchant.app.screen.SECTION == "products"


async def test_estimates_make_the_profit_known():
    shop_with_gaps()
    async with dashboard("data", SMALL) as merchant:
        await merchant.click("What is missing")
        await merchant.press("enter")
        await merchant.submit(percent=40)
        await merchant.press("enter")
        await merchant.submit()
        assert "or 0 if there is no such cost" in merchant.outcome
        await merchant.submit(percent=2, per_order=0.5)
        assert "a rule estimates the rest" in merchant.text and "Fees ✓" in merchant.text
    totals = ask("profit_report", period="last_12_months")["totals"]
    assert (totals["costOfGoods"], totals["fees"]) == (120 + 60 + 0.4 * 550, 21)


async def test_rent_is_estimated_only_for_the_months_that_have_none():
    shop_with(*(order(month, f"2026-0{month}-15", line("A")) for month in (1, 2, 3)), product("A", cost=1))
    ask("set_costs", rules=[{"category": "other", "name": "rent", "per_month": 500, "from": "2026-02-01"}])
    async with dashboard("data", SMALL) as merchant:
        await merchant.click("What is missing")
        await choose(merchant, "Rent and other expenses")
        assert "the days that have none" in merchant.text
        await merchant.submit(per_month=400)
    rents = [
        ask("profit_report", from_=f"2026-0{month}-01", to=f"2026-0{month + 1}-01")["totals"]["otherExpenses"]
        for month in (1, 2)
    ]
    assert rents == [400, 500]


async def test_a_count_and_lead_times_reach_the_buy_list():
    shop = shop_with_gaps()
    async with dashboard("restock", SMALL) as merchant:
        await merchant.press("w")
        await choose(merchant, "Cap")
        await merchant.submit(**{"size-0": 0})
        await choose(merchant, "Mill")
        await merchant.submit(lead_time_days=60)
        await choose(merchant, "One for every supplier without one")
        assert "For 1 supplier and 2 products with no supplier." in merchant.text
        await merchant.submit(lead_time_days=21)
        assert "Stock ✓  Lead time ✓" in merchant.text
    days = {line.sku: line.lead_time_days for line in shop.plan_purchases(PlanQuery()).lines}
    assert days.items() >= {"J32": 60, "MUG": 21, "CAP": 21}.items()


async def test_an_unknown_profit_points_to_the_checklist_and_cuts_no_date():
    shop_with_gaps()
    async with dashboard("profit", SMALL) as merchant:
        headline = next(text for text in merchant.lines if "Net profit unknown" in text)
        assert headline.strip() == "Net profit unknown  w shows what is missing  13 Feb – 14 Mar 2026"
