"""What DuckDB cannot check: periods, order, and what a report says beside its figures."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
import time_machine

from tango_core import BadRequest, Fulfilment, Refund, UnreadableFile
from tango_desktop.server.toolsets import tools_in
from tests.calls import ask, every_row, notes
from tests.examples import EXAMPLE_CALLS, SHOP_TOOLSETS
from tests.records import line, order, product, shop_with


def ten_a_day(first, last):
    days = range((date.fromisoformat(last) - date.fromisoformat(first)).days + 1)
    shop_with(*(order(day, str(date.fromisoformat(first) + timedelta(day))) for day in days))


def keys(**arguments):
    return [row["key"] for row in every_row("sales_report", "rows", **arguments)]


def where(field, op, *values):
    return [{"field": field, "op": op, "values": list(values)}]


def test_only_a_dimension_that_the_whole_shop_lacks_has_no_row():
    shop_with(order(1, "2024-01-05", discount_code="TEN"), order(2, "2024-02-05"))
    assert keys(group_by="discount_code", from_="2024-02-01") == [None]
    report = ask("sales_report", group_by="month", then_by="region")
    assert report["rows"] == [] and "a table with a `region` column" in notes(report)
    with pytest.raises(BadRequest, match="a table with a `region` column"):
        ask("find_orders", where=where("region", "not_in", "West"))


@pytest.mark.parametrize(
    "condition",
    [
        where("month", "in", "January 2024"),
        where("week", "in", "2024-01-10"),
        where("weekday", "not_in", "Sat"),
        where("margin", "gte", 1),
        where("markdowns", "lte", 1),
        where("orders", "gte", "1,000"),
    ],
)
def test_a_condition_that_cannot_be_tested_is_refused(condition):
    ten_a_day("2024-01-01", "2024-02-05")
    for tool, more in {"sales_report": {"group_by": "day"}, "find_orders": {}}.items():
        with pytest.raises(BadRequest):
            ask(tool, where=condition, **more)


def test_conditions_may_be_loosely_written():
    ten_a_day("2024-01-01", "2024-02-05")
    one = {"field": "Month", "op": "not in", "values": ["2024-01", "2019-01"]}
    assert ask("sales_report", where=one, measures="netSales")["totals"] == {"netSales": 50}
    assert keys(group_by="kind", where=where("kind", "not_in", "Gift card")) == ["goods"]


def test_long_conditions_leave_room_for_rows():
    ten_a_day("2024-01-01", "2024-04-01")
    others = where("product_family", "not_in", *(f"Discontinued {number}" for number in range(500)))
    assert len(keys(group_by="day", where=others)) == 92


def test_pairs_without_prices_go_by_units():
    shop_with(order(1, "2024-01-05", line("A", 1, None), line("B", 3, None), line("C", 2, None)))
    assert keys(group_by="product", then_by="month") == ["B", "C", "A"]


def test_an_unfinished_period_is_compared_like_for_like():
    ten_a_day("2024-10-01", "2024-12-09")
    with time_machine.travel(date(2024, 12, 20)):
        by_name = ask("sales_report", period="This month", compare="previous_period")
    by_dates = ask("sales_report", from_="2024-12-01", to="2025-01-01", compare="previous_period")
    for report in (by_name, by_dates):
        assert report["comparison"]["period"] == {
            "from": "2024-11-01",
            "to": "2024-11-10",
            "coverage": "full",
        }
        assert (report["totals"]["netSales"], report["comparison"]["changePercent"]["netSales"]) == (90, 0)
        assert "like for like" in notes(report)


def test_no_change_is_claimed_against_a_period_that_the_data_misses():
    ten_a_day("2023-12-20", "2024-12-31")
    report = ask("sales_report", from_="2024-01-01", compare="previous_year", group_by="month")
    assert report["comparison"]["change"] is None and "not a real change" in notes(report)
    assert not any("changePercent" in row for row in report["rows"])


def test_a_late_shipment_does_not_make_the_days_before_it_look_empty():
    ten_a_day("2024-10-01", "2024-11-30")
    shop_with(order("late", "2024-11-30", fulfilments=[Fulfilment("shipped", datetime(2025, 1, 10))]))
    report = ask("sales_report", from_="2024-12-01", to="2025-01-01", compare="previous_period")
    assert (report["period"]["coverage"], report["comparison"]["change"]) == ("none", None)
    assert keys(group_by="month") == ["2024-10", "2024-11"]
    assert ask("explain_sales_change")["change"] == 10


def test_a_leap_day_is_compared_with_the_last_of_february():
    ten_a_day("2023-02-01", "2024-03-05")
    report = ask("sales_report", from_="2024-02-29", to="2024-03-01", compare="previous_year")
    assert (report["comparison"]["period"]["from"], report["comparison"]["change"]) == ("2023-02-28", 0)


def test_a_shipment_in_an_impossible_year_is_refused():
    with pytest.raises(UnreadableFile, match="9999-12-31"):
        shop_with(order(1, "2024-11-30", fulfilments=[Fulfilment("shipped", datetime(9999, 12, 31))]))


def test_a_returned_unit_does_not_come_back_again_with_the_refund():
    shop_with(order(1, "2024-01-15", line("A", 3), line("A", -1), refunds=[Refund(Decimal(20))]))
    totals = ask("sales_report")["totals"]
    assert (totals["units"], totals["netSales"]) == (0, 0)


def test_cost_of_goods_in_trillions_is_exact():
    lines = [line("A", 1000, 900_000_000)] * 20
    shop_with(product("A", cost=600_000_000), *(order(n, "2024-01-15", one) for n, one in enumerate(lines)))
    assert ask("sales_report")["totals"]["costOfGoods"] == 12 * 10**12


def test_a_period_outside_the_data_says_so():
    ten_a_day("2024-10-01", "2024-10-09")
    for tool in (
        "sales_report",
        "analyze_sales_metrics",
        "get_revenue_for_period",
        "get_top_selling_products",
        "customer_report",
        "explain_sales_change",
        "find_orders",
    ):
        assert "outside the data, which runs from 2024-10-01" in notes(
            ask(tool, from_="2020-01-01", to="2021-01-01")
        )
    assert keys(from_="2020-01-01", to="2021-01-01", group_by="month") == []


def test_time_rows_are_filled_only_within_the_data():
    shop_with(order(1, "2024-01-15"), order(2, "2024-04-30"))
    rows = ask("sales_report", from_="2023-01-01", to="2025-01-01", group_by="month")["rows"]
    assert [(row["key"], row["netSales"], row.get("partial")) for row in rows] == [
        ("2024-01", 10, True),
        ("2024-02", 0, None),
        ("2024-03", 0, None),
        ("2024-04", 10, None),
    ]


def test_sorting_ties_and_what_is_never_ranked():
    lines = [
        line("B", 1, 20),
        line("A", 1, 20),
        line("C", 2, 10),
        line("D", 9, 1),
        line("P", 1, 99, "Postage"),
    ]
    shop_with(product("A", cost=1), product("C", cost=9), order(1, "2024-01-15", *lines))
    assert keys(group_by="product", limit=2) == ["C", "A", "B", "D", "P"]
    assert keys(group_by="product", order="asc") == ["D", "C", "A", "B", "P"]
    assert keys(group_by="product", sort_by="units")[:2] == ["D", "C"]
    assert keys(group_by="product", sort_by="margin")[:2] == ["A", "C"]
    assert keys(group_by="product", sort_by="margin", order="asc")[:2] == ["C", "A"]
    assert "2 more are tied" not in notes(ask("get_top_selling_products", limit=2))
    assert "1 more are tied" in notes(ask("get_top_selling_products", limit=3))


def test_margin_covers_only_products_with_a_cost():
    shop_with(product("A", cost=4), order(1, "2024-01-15", line("A", 3, 10), line("B", 2, 50)))
    report = ask("sales_report")
    assert [report["totals"][name] for name in ("margin", "marginPercent", "costCoveragePercent")] == [
        18,
        60,
        60,
    ]
    assert "Cost is missing for 40.0%" in notes(report)


def test_orders_without_prices_have_unknown_sales():
    shop_with(product("A", cost=4), order(1, "2024-01-15", line("A", 3, None)))
    totals = ask("sales_report")["totals"]
    assert (totals["orders"], totals["units"], totals["netSales"], totals.get("margin")) == (1, 3, None, None)
    with pytest.raises(BadRequest, match="no prices"):
        ask("explain_sales_change")


def test_a_missing_export_is_noticed():
    shop_with(
        *(order(f"{month}{day}", f"2024-{month:02}-{day:02}") for month in (1, 3) for day in range(1, 32))
    )
    assert ask("get_shop_status")["gaps"] == [{"firstDay": "2024-02-01", "lastDay": "2024-02-29", "days": 29}]
    assert "no order at all from 2024-02-01" in notes(ask("sales_report", from_="2024-02-10"))
    assert "no order at all" not in notes(ask("sales_report", from_="2024-03-01"))


@pytest.mark.parametrize(
    ("later", "part"),
    [
        ([[line("A", 2, 10)]] * 2, "orders"),
        ([[line("A", 4, 10)]], "basketSize"),
        ([[line("A", 2, 20)]], "price"),
    ],
)
def test_a_change_with_one_cause_is_put_down_to_it(later, part):
    february = [order(f"F{number}", "2024-02-29", *lines) for number, lines in enumerate(later)]
    shop_with(order(1, "2024-01-01", line("A", 2, 10)), *february)
    change = ask("explain_sales_change", from_="2024-02-01", to="2024-03-01")
    assert {name: size for name, size in change["parts"].items() if size} == {part: 20}
    assert (change["changePercent"], change["priceParts"]["productMix"]) == (100, 0)


def test_a_dearer_mix_is_not_a_price_rise():
    shop_with(order(1, "2024-01-01", line("A", 1, 10)), order(2, "2024-06-01", line("B", 1, 30)))
    change = ask(
        "explain_sales_change", from_="2024-06-01", compare_from="2024-01-01", compare_to="2024-01-02"
    )
    assert change["priceParts"] == {"sameProducts": 0, "productMix": 20}


def test_pairs_can_be_narrowed_to_one_product():
    baskets = ["AB"] * 3 + ["BC"] * 2 + ["CD"]
    shop_with(*(order(number, "2024-01-01", *map(line, skus)) for number, skus in enumerate(baskets)))
    [pair] = ask("customer_report", section="bought_together", bought_with="c")["boughtTogether"]
    assert (pair["orders"], [(each["productId"], each["orders"]) for each in pair["products"]]) == (
        2,
        [("B", 5), ("C", 3)],
    )


@pytest.mark.parametrize(
    "arguments",
    [
        {"period": "last_month", "from_": "2024-01-01"},
        {"compare": "previous_year"},
        {"sort_by": "units"},
        {"group_by": "product", "sort_by": "change"},
        {"group_by": "product", "sort_by": "date"},
        {"group_by": "product", "sort_by": "margin"},
        {"product": "unknown"},
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(arguments):
    shop_with(order(1, "2024-01-01"))
    with pytest.raises(BadRequest):
        ask("sales_report", **arguments)


@pytest.mark.parametrize("records", [[], [product("A")], [order(1, "2024-01-01", line("A", -1))]])
def test_every_question_has_an_answer_in_a_nearly_empty_shop(records):
    shop_with(*records)
    for tool in tools_in(SHOP_TOOLSETS):
        if tool.effect != "reads" or {"sku", "order_id", "productId"} & EXAMPLE_CALLS[tool.name].keys():
            continue
        assert notes(ask(tool.name, **EXAMPLE_CALLS[tool.name])), tool.name
        if "start" in tool.arguments.model_fields:
            for start, end in [
                ("1900-01-01", "1900-01-02"),
                ("1900-01-01", "2999-12-31"),
                ("2999-12-30", "2999-12-31"),
            ]:
                assert notes(ask(tool.name, from_=start, to=end))
    for group_by in ("day", "year", "product", "category", "country", "customer"):
        report = ask("sales_report", group_by=group_by, from_="1900-01-01", compare="previous_period")
        assert report["totals"]["orders"] == 0
