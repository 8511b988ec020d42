"""Orders in another currency count: at the source's rate, else the ECB's, else the merchant's."""

import random
from datetime import date, datetime
from decimal import Decimal

import pytest

import tango_core
from tango_core import BadRequest, Refund
from tests.calls import ask, notes
from tests.records import line, order, shop_with
from tests.support import tango_here

DOLLARS = [order(f"d{n}", "2024-01-02", line("A", 1, 10)) for n in range(3)]


def by_currency(**arguments):
    reply = ask("sales_report", group_by="currency", **arguments)
    return {row["key"]: row["netSales"] for row in reply["rows"]}


def test_the_ecbs_rate_of_the_day_or_of_the_last_working_day():
    # The ECB published 1.0956 for Tuesday the 2nd and 1.0921 for Friday the 5th.
    shop_with(
        *DOLLARS,
        order(1, "2024-01-02", line("A", 1, 100), currency="EUR"),
        order(2, "2024-01-07", line("A", 2, 100), currency="EUR"),
    )
    assert by_currency() == {"EUR": 109.56 + 218.42, "USD": 30}
    assert ask("sales_report")["totals"]["units"] == 6
    details = ask("find_orders", order_id="1")["orders"][0]
    assert (details["totalAmount"], details["currency"]) == (100, "EUR")


def test_a_stated_rate_comes_first_and_a_refund_is_at_its_orders():
    refund = Refund(Decimal(100), datetime(2024, 6, 3))
    shop_with(
        *DOLLARS,
        order(1, "2024-01-02", line("A", 1, 100), currency="EUR", rate=(1.2, "USD"), refunds=[refund]),
    )
    assert (by_currency(to="2024-02-01")["EUR"], by_currency(from_="2024-02-01")["EUR"]) == (120, -120)


def test_minor_units_differ():
    shop_with(*DOLLARS, order(1, "2024-01-02", line("A", 1, 15568), currency="JPY"))
    assert by_currency()["JPY"] == 109.56


def test_what_has_no_rate_is_declared_until_the_merchant_gives_one():
    dirhams = [
        order(n, day, line("A", 1, 100), currency="AED") for n, day in enumerate(["2024-01-02", "2024-03-02"])
    ]
    shop = shop_with(*DOLLARS, *dirhams, order(9, "2024-01-02", line("A", 1, 100), currency="EUR"))
    assert "2 orders in AED" in notes(ask("sales_report"))
    tango_here("shop", "rate", "AED", "0.27")
    shop.give_rate("aed", 0.28, date(2024, 3, 1))
    shop.give_rate("EUR", 2)
    assert by_currency() == {"EUR": 109.56, "AED": 55, "USD": 30}
    assert "Left out" not in notes(ask("sales_report"))
    for _ in range(3):
        shop.undo()
    assert not by_currency().get("AED")
    with pytest.raises(BadRequest, match="no rate"):
        shop.give_rate("AED", -1)


def test_an_export_keeps_the_rates(tmp_path):
    shop = shop_with(*DOLLARS, order(1, "2024-01-02", line("A", 1, 100), currency="AED"))
    shop.give_rate("AED", 0.27)
    tango_core.import_files([shop.export(tmp_path / "out", "csv").path], shop="again")
    assert by_currency(shop="again") == {"USD": 30, "AED": 27}


def test_converted_figures_add_up_and_each_total_is_within_a_cent():
    chance = random.Random(1)

    def money():
        return Decimal(chance.randrange(1, 9999)) / 100

    foreign = [
        order(
            n,
            f"2024-02-{n + 1:02}",
            *(line(sku, chance.randint(1, 3), money()) for sku in "ABC"),
            currency="EUR",
            rate=(chance.uniform(0.5, 2), "USD"),
            shipping=money(),
            tax=money(),
            discount=Decimal("0.01"),
        )
        for n in range(25)
    ]
    shop_with(*(order(f"d{n}", "2024-01-02") for n in range(30)), *foreign)
    reply = ask("sales_report", group_by="day", from_="2024-02-01", limit=50)
    for each, row in zip(foreign, reply["rows"], strict=True):
        total = sum(x.quantity * x.unit_price for x in each.lines) + each.shipping + each.tax - each.discount
        assert abs(row["totalSales"] - float(total) * each.rate[0]) <= 0.005001
    by_product = ask("sales_report", group_by="product", from_="2024-02-01")["rows"]
    assert round(sum(row["netSales"] for row in by_product), 2) == reply["totals"]["netSales"]
