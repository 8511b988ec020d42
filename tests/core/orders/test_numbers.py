"""Which order a number means."""

from dataclasses import replace

from tango_core.orders.models import OrderSearch
from tests.asking import ask
from tests.records import line, order, shop_with


def found(**arguments):
    return [each["id"] for each in ask("find_orders", **arguments)["orders"]]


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
