"""Gift cards, fees and exchanges, and what a change is measured on."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from tango_core import Refund
from tango_core.domain.records import VOID_STATUSES
from tests.calls import ask, notes
from tests.records import line, order, product, shop_with
from tests.support import tango_here

CARD = line("GIFT", 1, 50, "Gift card")
PROTECTION = line("PROT", 1, 5, "Package protection")
MARCH = {"from_": "2024-03-01", "to": "2024-04-01"}


def totals(*names, **arguments):
    found = ask("sales_report", **arguments)["totals"]
    return [found[name] for name in names]


def daily(*extra, last="2024-03-31", refunded=()):
    """An order of 100 on each day of 2024 up to `last`. Those on the `refunded` days came back, undated."""
    first = date(2024, 1, 1)
    days = [str(first + timedelta(n)) for n in range((date.fromisoformat(last) - first).days + 1)]
    back = {"refunds": [Refund(Decimal(100))]}
    shop_with(
        *(order(day, day, line("A", 1, 100), **(back if day in refunded else {})) for day in days), *extra
    )


def test_a_gift_card_takes_no_share_of_shipping_or_tax_and_is_in_no_average():
    charges = {"shipping": Decimal(6), "tax": Decimal(4)}
    shop_with(order(1, "2024-03-01", CARD, line("A", 2, 20), **charges), order(2, "2024-03-02", CARD))
    assert totals("orders", "units", "totalSales", "giftCardSales", "averageOrderValue") == [
        2,
        2,
        50,
        100,
        40,
    ]
    rows = ask("sales_report", group_by="product")["rows"]
    assert [(row["key"], row["totalSales"], row["giftCardSales"], row.get("quantity")) for row in rows] == [
        ("A", 50, 0, None),
        ("GIFT", 0, 100, 2),
    ]
    assert ask("explain_sales_change", **MARCH)["current"]["basketSize"] == 2
    assert ask("analyze_sales_metrics")["giftCardSales"] == 100


def test_a_gift_card_spent_as_a_line_is_no_return():
    shop_with(
        order(1, "2024-03-01", CARD),
        order(2, "2024-03-02", line("A", 1, 80), line("GIFT", 1, -50, "Gift card")),
    )
    assert totals("netSales", "returns", "giftCardSales") == [80, 0, 0]


def test_a_category_of_gift_cards_is_not_ranked():
    listed = product("GIFT", kind="gift_card", category="Cards"), product("A", category="Mugs")
    shop_with(*listed, order(1, "2024-03-01", CARD), order(2, "2024-03-01", CARD, line("A")))
    rows = ask("sales_report", group_by="category", sort_by="orders")["rows"]
    assert [row["key"] for row in rows] == ["Mugs", "Cards"]


def test_figures_follow_a_kind_as_it_is_corrected_and_undone():
    shop = shop_with(order(1, "2024-03-01", CARD))
    shop.set_kind("GIFT", "goods")
    assert totals("units", "netSales", "giftCardSales") == [1, 50, 0]
    shop.undo()
    assert totals("units", "netSales", "giftCardSales") == [0, 0, 50]


def test_a_fee_is_a_return_only_within_the_order_that_sold_it():
    refunded = order(1, "2024-03-01", line("A"), PROTECTION, refunds=[Refund(Decimal(15))])
    shop_with(refunded, order("C2", "2024-03-02", line("BANK", -1, 30, "Bank charges"), line("A", -1)))
    assert totals("grossSales", "returns", "adjustments", "totalSales") == [15, 25, -30, -40]


def test_fees_make_no_basket_larger():
    shop_with(order(1, "2024-02-01", line("A", 2)), order(2, "2024-03-31", line("A", 2), PROTECTION))
    change = ask("explain_sales_change", **MARCH)
    assert [change["current"][name] for name in ("basketSize", "averagePrice", "fees")] == [2, 10, 5]
    assert (change["parts"]["basketSize"], change["priceParts"]["sameProducts"], change["feesInMix"]) == (
        0,
        0,
        5,
    )


def test_fractions_are_exact_in_every_form():
    weights = (Decimal("0.1"), Decimal("0.2"), Decimal("1.125"))
    shop_with(*(order(n, f"2024-03-0{n}", line("A", each, 8)) for n, each in enumerate(weights, 1)))
    assert totals("units", to="2024-03-03", group_by="day") == [0.3]
    assert ask("analyze_sales_metrics")["trend"]["recent"]["units"] == 1.425
    assert ask("explain_sales_change", **MARCH)["current"]["averagePrice"] == 8
    assert " 0.3\n" in tango_here("report", "--to", "2024-03-03").stdout
    assert "\n3,1.425," in tango_here("report", "--csv").stdout


def test_a_recent_period_is_compared_before_returns():
    daily(refunded=["2024-01-10", "2024-01-11", "2024-03-20"])
    january = {"compare_from": "2024-01-01", "compare_to": "2024-02-01"}
    change = ask("explain_sales_change", **MARCH, **january)
    assert (change["measuredOn"], change["change"], change["parts"]["returns"]) == (
        "sales_before_returns",
        0,
        0,
    )
    assert (change["current"]["netSales"], change["previous"]["netSales"]) == (3000, 2900)

    report = ask("sales_report", from_="2024-03-25", compare="previous_period", group_by="product")
    comparison, [row] = report["comparison"], report["rows"]
    assert (comparison["totals"]["netSales"], comparison["change"], row["change"]) == (600, 0, 0)
    assert set(comparison["changePercent"].values()) == {0}
    assert comparison["measuredOn"] == row["measuredOn"] == "sales_before_returns"
    assert "before returns, on 700.00 USD against 700.00 USD" in notes(report)
    assert (
        "before returns"
        in tango_here("report", "--from", "2024-03-25", "--compare", "previous_period").stdout
    )

    trend = ask("analyze_sales_metrics")["trend"]
    assert (trend["previous"]["revenue"], trend["revenueChangePercent"], trend["unitsChangePercent"]) == (
        600,
        0,
        0,
    )


def test_a_period_that_has_had_its_returns_is_compared_on_net_sales():
    daily(last="2024-06-30", refunded=["2024-03-20"])
    comparison = ask("sales_report", **MARCH, compare="previous_period")["comparison"]
    assert (comparison["measuredOn"], comparison["change"]) == ("net_sales", 100)
    rows = ask("sales_report", from_="2024-04-01", compare="previous_period", group_by="month")["rows"]
    assert [row.get("measuredOn") for row in rows] == [None, "sales_before_returns", "sales_before_returns"]


def test_one_order_that_makes_a_change_is_named():
    daily(order("BIG", "2024-03-15", line("B", 50, 100)), last="2024-04-30")
    rise = notes(ask("sales_report", **MARCH, compare="previous_period"))
    assert "most of the change: BIG, with 5,000.00 USD in the period. Without it the change is +6.9%" in rise
    assert "BIG, with 5,000.00 USD in the period compared with" in notes(ask("explain_sales_change"))


def test_an_order_that_was_credited_again_is_not_named():
    daily(order("BIG", "2024-03-15", line("B", 50, 100)), order("C1", "2024-03-15", line("B", -50, 100)))
    assert "One order" not in notes(ask("explain_sales_change", **MARCH))


def test_free_orders_that_make_a_change_are_named():
    daily(*(order(f"F{n}", "2024-03-15", line("A", 1, 0), total=Decimal(0)) for n in range(20)))
    assert (
        "Free orders make most of the change in orders and in units sold. There were 20 against 0"
        in notes(ask("sales_report", **MARCH, compare="previous_period"))
    )


def test_what_is_given_in_exchange_sells_on_its_own_day_and_has_a_line_of_its_own():
    later = datetime(2024, 3, 5)
    back = replace(line("A", -1, 10), returned_at=later)
    given = replace(line("B", 1, 30), returned_at=later, stated=(Decimal(30), Decimal(0), Decimal(0)))
    shop_with(order(1, "2024-02-01", line("A", 2, 10), back, given, shipping=Decimal(4)))
    assert totals("orders", "units", "grossSales", "returns", "shipping", **MARCH) == [0, 0, 30, 10, 0]
    assert ask("explain_sales_change", **MARCH)["current"]["unitsSold"] == 1

    sums = [{"function": "sum", "field": name, "name": name} for name in ("units", "net_sales")]
    lines = ask("filter_init", table="order_lines")["filterId"]
    rows = ask("filter_execute", filter_id=lines, group_by=["sku"], aggregates=sums)["rows"]
    assert rows == [{"sku": "A", "units": 1, "net_sales": 10}, {"sku": "B", "units": 1, "net_sales": 30}]


@pytest.mark.parametrize("status", VOID_STATUSES)
def test_a_void_order_is_in_no_figure(status):
    shop_with(order(1, "2024-03-01"), order(2, "2024-03-01", CARD, line("A"), status=status))
    assert totals("orders", "totalSales", "giftCardSales") == [1, 10, 0]
    orders = ask("filter_init", table="orders")["filterId"]
    rows = ask("filter_execute", filter_id=orders, columns=["order_id", "counted", "gift_card_sales"])["rows"]
    assert {"order_id": "2", "counted": False, "gift_card_sales": None} in rows
