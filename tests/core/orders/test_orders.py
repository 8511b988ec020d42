from decimal import Decimal

import pytest

from tango_core import BadRequest, Buyer, OutOfStock, Refund
from tests.calls import ask, every_row, notes
from tests.records import line, order, shop_with


def found(**arguments):
    return [each["id"] for each in every_row("find_orders", "orders", **arguments)]


def place(*wanted):
    items = [{"product_id": key, "quantity": quantity} for key, quantity in wanted]
    return ask("simulate_order_placement", customer_name="Ada", items=items)


def test_filters_combine_and_the_newest_comes_first():
    zoe = Buyer(name="Zoë van Dam", email="Zoe@example.com")
    shop_with(
        order("#999", "2025-01-01", line("A"), buyer=zoe),
        order("#1000", "2025-01-01", line("B"), buyer=zoe, status="pending"),
        order("#1001", "2025-02-01", line("A"), status="cancelled"),
    )
    assert (
        found(customer_name="dam ZOE", limit=1) == found(customer_name="zoe@EXAMPLE.com") == ["#1000", "#999"]
    )
    assert found(order_id="1000") == found(order_id="#1000") == found(status="Pending") == ["#1000"]
    assert found(order_id="100") == []
    assert found(sku="a") == ["#1001", "#999"]
    assert found(sku="a", to="2025-02-01") == ["#999"]
    with pytest.raises(BadRequest, match="No product has"):
        found(sku="Z")


def test_no_pending_order_is_not_good_news_where_statuses_are_unknown():
    shop_with(order(1, "2025-01-01", status="unknown"))
    assert "no status for 1 order" in notes(ask("find_orders", status="pending"))


def test_an_order_shows_what_was_charged_and_refunded():
    shop_with(
        order(1, "2025-01-01", line("A", 3, 0.335), total=Decimal("6.01"), refunds=[Refund(Decimal(2))])
    )
    [shown] = ask("find_orders", order_id="1")["orders"]
    assert (shown["totalAmount"], shown["refundedAmount"], shown["customerName"]) == (6.01, 2, "Guest")
    assert [(each["unitPrice"], each["lineTotal"]) for each in shown["lines"]] == [(0.335, 1.01)]


def test_a_very_long_order_says_how_to_get_the_rest():
    shop_with(order(1, "2025-01-01", *(line(f"S{number}") for number in range(500))))
    lines = []
    while len(lines) < 500:
        reply = ask("find_orders", order_id="1", line_offset=len(lines))
        lines += reply["orders"][0]["lines"]
        assert (f"`line_offset` {len(lines)}" in notes(reply)) == (len(lines) < 500)
    assert [each["sku"] for each in lines] == [f"S{number}" for number in range(500)]


def test_repeated_lines_are_summed_and_cannot_oversell():
    with pytest.raises(OutOfStock, match="asks for 43 and 42"):
        place(("prod_001", 40), ("prod_001", 3))
    with pytest.raises(BadRequest, match="That is the SKU of 'prod_001'"):
        place(("prod_001", 1), ("TCH-AB-001", 1))
    assert ask("get_shop_status")["simulatedOrders"] == 0

    placed = place(("prod_001", 40), ("prod_001", 2))
    assert placed["receipt"]["items"] == [{"productId": "prod_001", "quantity": 42}]
    assert (placed["receipt"]["totalAmount"], placed["updatedStockLevels"][0]["newStock"]) == (3779.58, 0)
    assert found(status="pending")[0] == placed["receipt"]["id"]


def test_reset_returns_the_demo_to_its_seed():
    before = ask("analyze_sales_metrics"), ask("list_all_products"), ask("get_shop_status")
    place(("prod_001", 2))
    reset = ask("reset_demo_state")
    assert (reset["reset"], reset["products"], reset["orders"]) == (True, 60, 4001)
    assert (ask("analyze_sales_metrics"), ask("list_all_products"), ask("get_shop_status")) == before
