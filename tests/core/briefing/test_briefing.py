"""What the briefing says, and that its figures are the other questions' own."""

from dataclasses import replace
from datetime import timedelta

import pytest

import tango_core
from tango_core.fulfillment.models import FlaggedQuery
from tango_core.planning.models.forecast import ForecastQuery
from tango_core.planning.models.plan import PlanQuery
from tango_core.sales.models import SalesReportQuery
from tests.core.briefing.steady import RANGE, TODAY, briefed, kinds, steady_orders
from tests.records import line, order, product, shop_with

YESTERDAY = TODAY - timedelta(1)


def stocked(**stock):
    return [product(sku, price, stock.get(sku, 5_000), price / 2) for sku, (_, price) in RANGE.items()]


def regular(days=70, ends=1):
    return [
        order(f"{ago}-{n}", f"{TODAY - timedelta(ago)}T12:00", line("MUG", 2, 20))
        for ago in range(ends, days + ends)
        for n in range(5)
    ]


def test_a_quiet_day_says_so():
    briefing = briefed(*regular(), *stocked())
    assert briefing.is_quiet and briefing.items == []
    assert briefing.headline == "A quiet day: sales are as usual, and nothing needs you."
    assert (briefing.day.title, briefing.day.last_day) == ("Yesterday", YESTERDAY)
    assert briefing.day.summary == (
        "200.00 USD from 5 orders, against 200 USD expected: within the usual range."
    )
    assert (briefing.week.sales, briefing.week.expected, len(briefing.days)) == (1_400, 1_400, 28)


def test_items_are_ranked_by_money_and_have_the_figures_of_the_plan_and_the_queue():
    waiting = order("W1", f"{TODAY - timedelta(6)}T12:00", line("VASE", 1, 50), status="pending")
    shop = shop_with(*steady_orders(70), waiting, *stocked(MUG=3))
    briefing, plan = shop.briefing(), shop.plan_purchases(PlanQuery())
    assert kinds(briefing) == ["order", "stuck_orders"] and not briefing.is_quiet
    buy, stuck = briefing.items
    assert (buy.title, buy.money_at_stake) == ("1 product to order today", plan.totals.sales_at_risk)
    assert buy.detail == f"{plan.totals.units} units for {plan.totals.cost:,.2f} USD, of Article MUG."
    assert stuck.money_at_stake == shop.flagged_orders(FlaggedQuery()).money_at_risk == 50
    assert (buy.how, stuck.how) == ("`plan_purchases`", "`list_flagged_orders`")
    week = shop.sales_report(SalesReportQuery(start=TODAY - timedelta(7), end=TODAY)).totals
    assert (briefing.week.sales, briefing.week.orders) == (week.gross_sales - week.discounts, week.orders)


def test_a_day_that_is_not_over_is_not_judged():
    briefing = briefed(*regular(), order("early", f"{TODAY}T00:01"))
    assert (briefing.day.last_day, briefing.day.verdict) == (YESTERDAY, "as_expected")


def test_stale_data_is_an_item_with_what_is_missing_and_no_fall_in_sales():
    briefing = briefed(*regular(ends=6))
    [item] = briefing.items
    assert (item.title, item.money_at_stake) == ("The data is 6 days old", 5 * 200)
    assert briefing.headline == "The data is 6 days old, so this is not today's news."
    assert briefing.day.title != "Yesterday" and briefing.week.verdict == "as_expected"


@pytest.mark.parametrize(("ago", "quantity"), [(1, -1), (-60, 1)])
def test_a_late_credit_note_or_a_date_in_the_future_does_not_freshen_the_data(ago, quantity):
    stray = order("stray", f"{TODAY - timedelta(ago)}T12:00", line("MUG", quantity, 20))
    shop = shop_with(*regular(ends=10), stray)
    assert [item.title for item in shop.briefing().items] == ["The data is 10 days old"]
    [mug] = shop.forecast_demand(ForecastQuery(days=30)).forecasts
    assert mug.expected_units == pytest.approx(300, rel=0.05)


def test_a_day_that_the_data_lacks_is_not_called_quiet_unless_the_shop_is_closed_on_it():
    assert briefed(*regular(ends=2)).headline.startswith("The data has no order of yesterday")
    weekdays = [each for each in regular() if (TODAY - each.placed_at.date()).days % 7 not in (1, 2)]
    assert briefed(*weekdays, name="closed").headline.startswith("A quiet day")
    morning = briefed(*regular(ends=2), order("early", f"{YESTERDAY}T09:00"), name="cut")
    assert morning.headline.startswith("The data ends early yesterday")


def test_nothing_is_to_be_ordered_from_data_that_is_months_old_whatever_the_stock_count():
    briefing = briefed(*regular(ends=200), *stocked(MUG=0))
    assert kinds(briefing) == ["stale_data"] and briefing.items[0].money_at_stake is None
    assert "too long ago to order from" in briefing.items[0].detail


def test_a_young_shop_is_told_what_could_not_be_checked():
    briefing = briefed(*regular(10))
    assert briefing.day.verdict is briefing.day.expected is None and "as usual" not in briefing.headline
    assert briefing.notes[0].startswith("Not checked: whether sales are usual")
    assert "what to order, as no stock is known" in briefing.notes[0]


def test_orders_without_prices_are_judged_by_their_number():
    briefing = briefed(*(replace(each, lines=[line("MUG", 2, None)]) for each in regular()))
    assert (briefing.judged_on, briefing.day.sales, briefing.week.expected) == ("orders", None, 35)


@pytest.mark.parametrize("records", [[], [order(1, f"{TODAY}T00:01")]])
def test_a_shop_without_a_whole_day_is_not_called_quiet(records):
    briefing = briefed(product("A", stock=5), *records)
    assert not briefing.is_quiet and briefing.day is None


@pytest.mark.one_engine
def test_the_demo_has_something_to_say():
    assert {"order", "stuck_orders"} <= set(kinds(tango_core.open_shop().briefing()))
