"""What a command says first is true of the whole shop, however few rows follow."""

import re

import pytest

from tests.core.planning.shops import selling, sizes, sizes_selling
from tests.records import line, order, product, shop_with
from tests.support import tango_here, tango_json


def lead(*arguments):
    return " ".join(tango_here(*arguments).stdout.split("\n\n")[0].split())


def rows(*arguments):
    return [" ".join(each.split()) for each in tango_here(*arguments).stdout.splitlines()]


@pytest.fixture
def two_months():
    shop_with(
        product("A", cost=4),
        order(1, "2025-01-01", line("A", 1, 100, "Mug"), customer="ada", country="DE"),
        order(2, "2025-01-31", line("A", 1, 100, "Mug"), customer="bo", country="FR"),
        order(3, "2025-02-01", line("A", 2, 100, "Mug"), customer="ada", country="DE"),
        order(4, "2025-02-28", line("B", 1, 100, "Pen"), customer="cy", country="FR"),
    )


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (
            "--group-by country",
            "Net sales were $500.00 from 4 orders. The top country is Germany, with $300.00.",
        ),
        ("--country FR", "Net sales were $200.00 from 2 orders. mine · all time · country: "),
        ("--from 2025-02-01", "Net sales were $300.00 from 2 orders. mine · from 1 Feb 2025"),
        (
            "--from 2025-02-01 --to 2025-03-01 --compare previous_period",
            "Net sales were $300.00 from 2 orders, up 50.0% on the period before",
        ),
        ("--from 2026-01-01", "Tango has no orders for these days."),
        ("--measures units,customers", "In all: units 5; customers 3."),
        (
            "profit",
            "Profit is unknown. Net sales were $500.00, and 20% of that is from goods without a cost.",
        ),
        (
            "profit --product A",
            "Net profit was $384.00 on net sales of $400.00, before costs that belong to no order, such as "
            "rent, and the costs that Tango lacks: shipping cost, fees, ad spend, other expenses.",
        ),
        ("change --from 2025-01-01 --to 2025-02-01", "Tango cannot tell what changed"),
        ("customers", "3 customers ordered, 1 of them (33.3%) more than once."),
    ],
)
def test_a_report_leads_with_its_answer(two_months, command, said):
    assert lead("report", *command.split()).startswith(said)


def test_a_dearer_mix_is_not_called_a_rise_in_prices():
    shop_with(
        order(1, "2025-01-01", line("A", 1, 10)),
        order(2, "2025-01-02", line("A", 1, 10)),
        order(3, "2025-01-02", line("A", 1, 10)),
        order(4, "2025-01-03", line("A", 1, 9)),
        order(5, "2025-01-04", line("B", 1, 41)),
    )
    command = "report", "change", "--from", "2025-01-03", "--to", "2025-01-05"
    assert {"from the same products' prices -1.00", "from the mix of products 31.00"} <= set(rows(*command))
    assert lead(*command).startswith(
        "Net sales rose by $20.00 (66.7%). The main cause was the mix of products (+$31.00), "
        "partly offset by the number of orders (-$10.00)."
    )


def test_the_status_accounts_for_every_order_and_counts_each_product_once():
    shop_with(
        order(1, "2025-01-01", line("A")),
        order(2, "2025-01-02", line("B"), status="cancelled"),
        order(3, "2025-01-03", line("A", -1)),
    )
    assert {
        "Orders 1 counted as sales, 1 cancelled, 1 of other kinds, such as credit notes",
        "Products 2",
    } <= set(rows("status"))


def test_the_kinds_of_buyer_add_up_to_net_sales():
    shop_with(
        order(1, "2025-01-01", line("A", 1, 100), customer="ada"),
        order(2, "2025-01-02", line("A", -1, 30), customer="bo"),
        order(3, "2025-01-03", line("A", 1, 50)),
    )
    printed = " ".join(rows("report", "customers")).partition("Who buys")[2].partition("Best")[0]
    assert re.findall(r"-?\d+\.00", printed) == ["100.00", "-30.00", "50.00"]


def test_an_unknown_profit_among_known_ones_says_so(two_months):
    assert "Pen 100.00 unknown unknown" in " ".join(rows("report", "profit", "--group-by", "product"))


def test_broken_size_runs_come_first_and_whole():
    shop_with(*sizes("Tee", S=0, M=900), *sizes_selling("Tee", lambda _, size: size in "SM"))
    table = tango_here("report", "inventory", "--show", "broken").stdout.split("\n\n")[1]
    assert "Style Lacks Of demand In stock Sold" in " ".join(table.split()) and "50.0%" in table


def test_without_stock_counts_the_plan_says_that_first():
    shop_with(order(1, "2020-01-01"))
    assert lead("plan").startswith("There is no buy list without stock counts.")


def test_a_page_of_groups_names_no_leader(two_months):
    assert "top" not in lead("report", "--group-by", "country", "--order", "asc", "--limit", 1)


def test_customers_get_bars_and_a_shaded_grid(two_months):
    printed = rows("report", "customers")
    assert {"Ordered once 2 " + "█" * 16, "Ordered again 1 " + "█" * 8} <= set(printed)
    assert "Customer ada 2 300.00 " + "█" * 16 in printed
    assert {"2025-01 2 50█ 50.0% 400.00", "2025-02 1 0.0% 100.00"} <= set(printed)


def test_a_long_list_is_cut_and_a_list_of_days_keeps_the_latest():
    shop_with(
        *(order(n, f"2025-{n // 28 + 1:02}-{n % 28 + 1:02}", line(f"S{n}", 1, n + 1)) for n in range(56))
    )
    by_product, by_day = (tango_here("report", "--group-by", each).stdout for each in ("product", "day"))
    assert "The first 20 of 56. --all" in by_product and "S55" in by_product and "S35" not in by_product
    assert "The latest 31 of 59. --all" in by_day and "2025-02-28" in by_day and "\n2025-01-02" not in by_day
    assert tango_here("report", "--group-by", "product", "--all").stdout.count("Article S") == 56 + 1


def test_a_cut_plan_shows_the_most_urgent_and_counts_them_all():
    shop_with(
        *(product(f"S{n}", stock=0, cost=2 if n else None, supplier=f"Maker {n % 3}") for n in range(15)),
        *selling(**{f"S{n}": n + 1 for n in range(15)}),
    )
    totals, printed = tango_json("plan", "--json")["totals"], tango_here("plan").stdout
    said = f"Order {totals['units']:,} units of 15 products from 3 suppliers "
    said += f"for at least ${totals['cost']:,.2f}."
    assert lead("plan").startswith(said) and lead("plan", "--limit", 1).startswith(said)
    assert "(S14)" in printed and "(S0)" not in printed and "The first 8 of 15. --all" in printed
    assert tango_here("plan", "--all").stdout.count("Article S") >= 15


def test_a_column_that_was_asked_for_is_never_dropped(monkeypatch):
    shop_with(order(1, "2025-01-01", line("A", 1, 1_234_567)))
    monkeypatch.setenv("COLUMNS", "60")
    asked = "gross_sales,net_sales,total_sales,average_order_value,average_price,margin"
    by_product = tango_here("report", "--group-by", "product", "--measures", asked).stdout
    table = by_product[by_product.index("By product") : by_product.index("Totals")]
    assert table.count("1,234,567.00") == 5 and "unknown" in table and "continued" in table


def test_a_margin_on_some_of_the_units_says_so(two_months):
    assert lead("report", "--measures", "margin").startswith(
        "In all: margin $384.00. Costs and margin cover only 80% of the units."
    )


def test_a_profit_says_what_it_leaves_out(two_months):
    tango_here("cost", "goods", "--percent", "50")
    assert "before the costs that Tango lacks: " in lead("report", "profit", "--measures", "net_profit")


def test_a_cost_that_only_one_period_has_is_no_cause_of_a_change(two_months):
    tango_here("cost", "goods", "--percent", "50")
    tango_here("cost", "rent", "--per-month", "2000", "--from", "2025-02-01")
    said = lead("report", "change", "--from", "2025-02-01", "--to", "2025-03-01", "--measure", "net_profit")
    assert said.startswith("Net profit rose by $50.00, leaving out what is known in only one of the periods")
