"""Which order a number means."""

from dataclasses import replace

import pytest

import tango_core
from tango_core import BadRequest
from tango_core.orders.models import OrderSearch
from tests.calls import ask
from tests.records import line, order, shop_with


def found(**arguments):
    return [each["id"] for each in ask("find_orders", **arguments)["orders"]]


def sheets(home, *rows):
    """Imports each as a file of its own."""
    for at, text in enumerate(rows):
        (path := home / f"sheet{at}.csv").write_text(
            f"order_id,date,sku,quantity,unit_price,customer,status\n{text}"
        )
        tango_core.import_files([path], shop="mine", currency="USD")
    return tango_core.open_shop("mine")


def test_a_number_that_was_used_again_lists_its_orders_and_each_spelling_finds_one(home):
    shop = sheets(home, "1,2026-01-05,MUG,2,10,Ann,pending", "1,2026-02-03,CAP,1,15,Cy,shipped")
    first, second = "1 (2026-01-05)", "1 (2026-02-03)"
    assert found(order_id="1") == [second, first]
    for name in ("1", "#1", "table:1"):
        with pytest.raises(BadRequest, match=r"one of: 1 \(2026-01-05\), 1 \(2026-02-03\)\."):
            ask("get_order", order_id=name)
    for name, total in ((first, 20), (second, 15)):
        assert found(order_id=name) == [name]
        [listed] = shop.browse_orders(OrderSearch(search=name)).orders
        assert ask("get_order", order_id=listed.full_id)["order"]["totalAmount"] == total
    assert ask("list_flagged_orders")["orders"][0]["orderId"] == first
    assert ask("create_escalation", order_id=first)["escalation"]["orderId"] == first


def test_two_orders_of_one_number_and_day_each_have_a_name(home):
    sheets(home, "1,2026-01-05,MUG,2,10,Ann,shipped", "1,2026-01-05,CAP,1,15,Cy,shipped")
    names = found(order_id="1")
    assert sorted(ask("get_order", order_id=name)["order"]["totalAmount"] for name in names) == [15, 20]


def test_leading_zeros_count_only_where_they_tell_orders_apart(home):
    sheets(
        home,
        "007,2026-01-05,MUG,2,10,Ann,shipped\n7,2026-01-09,CAP,1,15,Cy,shipped\n0042,2026-01-09,CAP,1,15,Cy,shipped",
    )
    for name, number in {"007": "007", "7": "7", "42": "0042", "#042": "0042"}.items():
        assert found(order_id=name) == [ask("get_order", order_id=name)["orderId"]] == [number]


def test_an_exchange_in_a_later_file_is_part_of_its_order(home):
    exchange = "1,2026-04-02,SMALL,-1,50,Ann,shipped\n1,2026-04-02,LARGE,1,60,Ann,shipped"
    sheets(home, "1,2026-03-05,SMALL,1,50,Ann,shipped", exchange)
    story = ask("get_order", order_id="1")
    whole = story["order"]
    assert found(customer_name="Ann") == [whole["id"]] == ["1"]
    assert [(each["sku"], each["paidAmount"], each.get("addedOn")) for each in whole["lines"]] == [
        ("SMALL", 50, None),
        ("SMALL", -50, "2026-04-02"),
        ("LARGE", 60, "2026-04-02"),
    ]
    assert (whole["totalAmount"], whole["refunds"]) == (50, [{"date": "2026-04-02", "amount": -10}])
    assert {"at": "2026-04-02T00:00:00", "event": "charged_more", "detail": "10.00 USD"} in story["timeline"]


def test_a_duplicate_is_shown_only_when_it_is_asked_for():
    sale = replace(order("#7", "2026-03-01"), platform="shopify")
    others = [order(number, f"2026-03-0{number}") for number in (2, 3)]
    shop = shop_with(sale, order(7, "2026-03-04", line("B"), status="duplicate"), *others)
    assert found(order_id="7") == ["#7"]
    assert found(sku="B") == []
    assert found(status="duplicate") == found(order_id="7", status="duplicate") == ["7"]
    assert ask("get_order", order_id="7")["orderId"] == "#7"
    assert "second record" in ask("get_order", order_id="table:7")["diagnosis"]
    page = shop.browse_orders(OrderSearch().starting_at(1))
    assert (page.total_matches, [each.id for each in page.orders]) == (3, ["2", "#7"])
