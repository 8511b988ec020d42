"""What a filter says, and what it refuses."""

import json
import re
from datetime import datetime
from decimal import Decimal

import pytest

from tango_core import Buyer, Refund, RefundedLine
from tango_core.shops.registry import use_shop
from tango_core.shops.settings import change_settings
from tango_core.workspace.filters.tables import SHOP_TABLES
from tests.calls import ask, notes
from tests.core.workspace.steps import column, filtered, refusal, rows, sums, where
from tests.records import line, order, product, shop_with

pytestmark = pytest.mark.one_engine


@pytest.fixture(autouse=True)
def shop():
    zoe = Buyer(name="Zoë", email="zoe@example.com", country="DE")
    shop_with(
        product("A", 19.99, stock=0, category="Café"),
        product("B", 0.1, stock=7, category="cafe"),
        product("C", 5, title="100% '; DROP TABLE orders; --"),
        order("#999", "2025-01-05", line("A", 1, 19.99), buyer=zoe),
        order("#1000", "2025-01-06", line("B", 3, 0.1), country="FR"),
        order("#1001", "2025-01-31", line("A", 5, 19.99), status="cancelled"),
        order("#1002", "2025-02-01", line("A", 1, 30), currency="AED"),
        order("#1003", "2025-02-02", line("C", 2, None)),
    )


def test_values_are_only_ever_compared():
    assert column("sku", "products", where("name", "contains", "'; drop table")) == ["C"]
    assert column("sku", "products", where("name", "contains", "%")) == ["C"]
    assert column("sku", "products", where("name", "starts_with", "_")) == []
    for field in ("name; DROP TABLE orders", "label_search", "email"):
        assert "has no field" in refusal(
            "filter_add", filter_id=filtered("orders"), condition=where(field, value="x")
        )


def test_spellings_that_mean_the_same():
    assert column("sku", "products", where("Category", "Not Equals", "CAFE")) == ["C"]
    assert column("order_id", "orders", where("orderId", "in", '["999", 1000]')) == ["#999", "#1000"]
    assert column("order_id", "orders", where("country", value="deutschland")) == ["#999"]
    assert column("order_id", "orders", where("net_sales", value="0.3")) == ["#1000"]
    assert rows("products", group_by=["category"]) == [
        {"category": "Café", "count": 2},
        {"category": None, "count": 1},
    ]


def test_unknown_stock_is_never_zero():
    reply = ask("filter_execute", filter_id=filtered("products", where("stock", "less_than", 5)))
    assert [row["sku"] for row in reply["rows"]] == [
        "A"
    ] and "only because `stock` is unknown there: 1 row" in notes(reply)
    assert column("sku", "products", where("stock", "not_equals", 0)) == ["B"]
    decided = filtered("products", where("stock", "less_than", 5), where("category", value="cafe"))
    assert "unknown" not in notes(ask("filter_inspect", filter_id=decided))
    assert rows("products", where("stock", "is_null"), aggregates=sums("stock", "net_sales")) == [
        {"stock": None, "net_sales": None}
    ]


def test_sums_leave_out_what_the_reports_do_and_say_so():
    reply = ask(
        "filter_execute",
        filter_id=filtered("orders"),
        aggregates=[*sums("net_sales", "units"), {"function": "count"}],
    )
    assert reply["rows"] == [{"net_sales": 20.29, "units": 6, "count": 5}]
    for words in (
        "1 document that no report counts",
        "1 order in AED",
        "No prices are known for 1",
    ):
        assert words in notes(reply)
    assert column("order_total", "orders", where("status", value="cancelled")) == [99.95]
    for left_out in (where("status", value="cancelled"), where("currency", value="AED")):
        assert rows("orders", left_out, aggregates=sums("net_sales")) == [{"net_sales": None}]


def test_dates_group_by_their_first_day_and_between_includes_both_ends():
    def counts(grain):
        return [tuple(row.values()) for row in rows("orders", group_by=[f"date:{grain}"])]

    assert counts("week") == [("2024-12-30", 1), ("2025-01-06", 1), ("2025-01-27", 3)]
    assert (counts("month"), counts("year")) == ([("2025-01-01", 3), ("2025-02-01", 2)], [("2025-01-01", 5)])
    assert column("order_id", "orders", where("date", "between", ["2025-01-06", "2025-01-31"])) == [
        "#1000",
        "#1001",
    ]


def test_no_match_is_a_success_that_names_the_likely_cause():
    tip = filtered("orders", where("status", value="canceled"))
    reply = ask("filter_execute", filter_id=tip)
    assert (reply["count"], reply["totalMatches"]) == (0, 0)
    assert "No row has the status 'canceled'. It can be: " in notes(reply) and "cancelled" in notes(reply)
    assert ask("filter_execute", filter_id=tip, aggregates=sums("net_sales"))["rows"] == [{"net_sales": 0}]
    assert ask("filter_execute", filter_id=tip, group_by=["status"])["rows"] == []


def test_a_period_outside_the_data_is_not_passed_off_as_no_sales():
    reply = ask(
        "filter_execute",
        filter_id=filtered("order_lines", where("date", "greater_than", "2025-06-01")),
        aggregates=sums("net_sales"),
    )
    assert "outside the data, which runs from 2025-01-05 to 2025-02-02" in notes(reply)
    for conditions, is_partial in (
        ([where("date", "between", ["2025-01-05", "2025-01-31"])], False),
        ([where("date", "greater_than", "2025-01-03"), where("date", "less_than", "2025-02-01")], True),
        ([[where("date", value="2025-01-06"), where("date", "between", ["2025-02-01", "2025-03-01"])]], True),
    ):
        assert (
            "only partly" in notes(ask("filter_inspect", filter_id=filtered("orders", *conditions)))
        ) == is_partial


def test_a_part_of_a_month_is_marked():
    reply = ask("filter_execute", filter_id=filtered("orders"), group_by=["date:month"])
    assert "month of 2025-01-01 is partial: it is counted from 2025-01-05" in notes(reply)
    assert "month of 2025-02-01 is partial: it is counted up to 2025-02-02" in notes(reply)
    whole_weeks = filtered("orders", where("date", "between", ["2025-01-06", "2025-01-26"]))
    assert "is partial" not in notes(ask("filter_execute", filter_id=whole_weeks, group_by=["date:week"]))
    assert ask("filter_inspect", filter_id=whole_weeks).items() >= {"matchCount": 1, "totalRows": 5}.items()
    assert rows("orders", group_by=["date:quarter"]) == [{"date:quarter": "2025-01-01", "count": 5}]


def test_a_filter_that_parts_sales_from_credit_notes_says_so():
    shop_with(
        order("1", "2025-01-05", line("A", 9)),
        order("2", "2025-01-05", line("B", 2)),
        order("C1", "2025-01-06", line("A", -4), line("B", -1)),
        name="table",
    )

    def net(*conditions):
        reply = ask(
            "filter_execute", filter_id=filtered("order_lines", *conditions), aggregates=sums("net_sales")
        )
        return reply["rows"][0]["net_sales"], re.findall(
            r"(leave out|include) credit notes with returns of (\d+)", notes(reply)
        )

    use_shop("table")
    assert net() == net(where("status", "not_equals", "cancelled")) == (60, [])
    assert (
        net(where("counted", value=True))
        == net(where("net_sales", "greater_than", 5))
        == (110, [("leave out", "50")])
    )
    assert net(where("counted", value=True), where("sku", value="B")) == (20, [("leave out", "10")])
    assert net(where("counted", value=True), where("date", value="2025-01-05")) == (110, [])
    assert net(where("quantity", "less_than", 5)) == (-30, [("include", "50")])
    assert rows("orders", aggregates=sums("counted")) == [{"counted": 2}]


def test_separate_periods_get_notes_of_their_own():
    def said(*spans, **arguments):
        tip = filtered("orders", [where("date", "between", list(span)) for span in spans])
        return notes(ask("filter_execute", filter_id=tip, **arguments))

    outside = said(("2024-01-01", "2024-01-31"), ("2026-01-01", "2026-01-31"))
    assert outside.count("Zero here means no data") == 2 and "partly" not in outside
    assert "counted up to 2025-01-10" in said(
        ("2025-01-01", "2025-01-10"), ("2025-02-01", "2025-02-28"), group_by=["date:month"]
    )
    never = filtered("orders", where("date", "less_than", "2025-01-06"), where("date", value="2025-01-06"))
    assert "No day meets" in notes(ask("filter_inspect", filter_id=never))


def test_a_refund_goes_to_the_line_that_was_paid_for():
    refund = Refund(Decimal(50), datetime(2025, 1, 9), lines=[RefundedLine(1, 1, Decimal(50))])
    shop_with(
        order("#2000", "2025-01-08", line("B", 1, 0), line("B", 2, 50), total=Decimal(100), refunds=[refund])
    )
    reply = ask(
        "filter_execute",
        filter_id=filtered("order_lines", where("order_id", value=2000)),
        columns=["units", "net_sales"],
    )
    assert reply["rows"] == [{"units": 1, "net_sales": 0}, {"units": 1, "net_sales": 50}]
    assert "shared between them pro rata" in notes(reply)
    whole = Refund(Decimal(20), lines=[RefundedLine(at, 1, Decimal(10)) for at in (0, 1)])
    shop_with(order("#2001", "2025-01-08", line("B"), line("B"), total=Decimal(20), refunds=[whole]))
    assert column("units", "order_lines", where("order_id", value=2001)) == [0, 0]


def test_a_refund_is_summed_on_its_own_day_and_listed_with_its_order():
    refund = Refund(Decimal(50), datetime(2024, 3, 9), lines=[RefundedLine(0, 1, Decimal(50))])
    shop_with(order("#2000", "2024-02-08", line("B", 3, 50), total=Decimal(150), refunds=[refund]))
    figures = {"aggregates": [*sums("net_sales"), {"function": "count"}]}
    for table in ("orders", "order_lines"):
        for same in (where("date", "less_than", "2025-01-01"), where("net_sales", value=100)):
            assert column("net_sales", table, same) == [100]
            assert [tuple(row.values()) for row in rows(table, same, group_by=["date:month"], **figures)] == [
                ("2024-02-01", 150, 1),
                ("2024-03-01", -50, 0),
            ]
        assert rows(table, where("date", value="2024-03-09"), **figures) == [{"net_sales": -50, "count": 0}]


def test_a_name_finds_all_of_a_customers_orders_and_a_guests_own():
    buyers = Buyer("a", "Ann Lee"), Buyer("a", "Ann Ray"), Buyer(name="Bo")
    shop_with(*(order(n, f"2024-06-0{n}", buyer=buyer) for n, buyer in enumerate(buyers, 1)))
    assert column("order_id", "orders", where("customer", "in", ["ann lee", "bo"])) == ["1", "2", "3"]
    assert ask("sales_report", customer="ann lee")["totals"]["orders"] == 2


def test_namesakes_are_not_merged_and_guests_are_no_customer():
    buyers = (
        Buyer("a", "John Smith"),
        Buyer("b", "John Smith"),
        Buyer(name="Guest one"),
        Buyer(name="Another"),
    )
    shop_with(*(order(n, "2024-06-01", line("A", n), buyer=buyer) for n, buyer in enumerate(buyers, 1)))
    tip = filtered("orders", where("date", value="2024-06-01"))
    reply = ask("filter_execute", filter_id=tip, group_by=["customer"], aggregates=sums("units"))
    assert [tuple(row.values()) for row in reply["rows"]] == [
        ("a", "John Smith", 1),
        ("b", "John Smith", 2),
        (None, None, 7),
    ]
    assert "all guests together" in notes(reply)


def test_without_any_prices_no_product_has_sales_of_zero():
    shop_with(product("A"), product("B"), order(1, "2025-01-05", line("A", 2, None)), name="unpriced")
    use_shop("unpriced")
    assert rows("products", aggregates=sums("units", "net_sales")) == [{"units": 2, "net_sales": None}]


def test_emails_are_a_field_only_once_the_user_turns_them_on():
    assert "email" not in ask("filter_init", table="customers")["fields"]
    change_settings(show_emails=True)
    tip = filtered("customers", where("email", "ends_with", "example.com"))
    assert ask("filter_execute", filter_id=tip)["rows"][0]["email"] == "zoe@example.com"
    change_settings(show_emails=False)
    assert "has no field 'email'" in refusal("filter_inspect", filter_id=tip)


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        (where("net_sale", value=1), "Did you mean `net_sales`?"),
        (where("status", "greater_than", "a"), "it takes: equals"),
        (where("units", "contains", 1), "it takes: equals"),
        (where("date", value="01/02/2025"), "YYYY-MM-DD"),
        (where("units", value="1,5"), "a plain number"),
        (where("units", value=True), "a plain number"),
        (where("units", value="1e999"), "a plain number"),
        (where("units", "in", '["\\ud800"]'), "takes a list"),
        (where("status"), "`is_null` finds"),
        (where("status", "is_null", False), "takes no `value`"),
        (where("status", "in", "a, b"), "takes a list"),
        (where("units", "between", [5, 1]), "the lower first"),
        (where("status", value="a") | {"filter_id": "other"}, "or else only `filter_id`"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(condition, advice):
    assert advice in refusal("filter_add", filter_id=filtered("orders"), condition=condition)


def test_nesting_has_limits():
    tip = filtered("orders", where("units", value=0))
    assert "filters orders" in refusal(
        "filter_add", filter_id=filtered("products"), condition={"filter_id": tip}
    )
    for number in range(1, 5):
        tip = filtered(
            "orders", where("tax", value=number), [{"filter_id": tip}, where("units", value=number)]
        )
    assert "at most 8 levels" in refusal(
        "filter_add", filter_id=tip, any_of=[{"filter_id": tip}, where("units", value=9)]
    )


@pytest.mark.parametrize("records", [[], [product("A")], [order(1, "2024-01-01", line("A", -1))]])
def test_every_field_has_an_answer_in_a_nearly_empty_shop(records):
    use_shop(shop_with(*records, name="bare").name)
    for table in SHOP_TABLES:
        fields = list(ask("filter_init", table=table)["fields"])
        found = rows(table, columns=fields, sort=[{"field": field} for field in fields[:8]])
        assert sum(row["count"] for row in rows(table, group_by=fields[:8])) == len(found) <= 1


def test_replies_stay_small_with_long_texts_and_many_conditions():
    long = "жё漢 " * 240
    shop_with(
        *(
            product(f"{n}{long}", title=f"{n}{long}", vendor=long, category=long, supplier=long)
            for n in range(9)
        )
    )
    tip = filtered(
        "products", *([where("name", "not_in", [f"{k}{n}{long}" for k in range(9)])] for n in range(9))
    )
    for tool, more in (
        ("filter_execute", {"columns": list(ask("filter_init", table="products")["fields"])}),
        ("filter_inspect", {}),
        ("filter_get_filter", {}),
    ):
        assert len(json.dumps(ask(tool, filter_id=tip, **more))) <= 25_000, tool
    assert len(json.dumps(ask("log_open", type="filter", id_or_alias=tip))) <= 25_000
