"""How an order's total is made up."""

from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tango_core import Line, Refund
from tango_core.domain.records import RefundedLine
from tango_core.fulfillment.models import OneOrder
from tests.calls import ask
from tests.records import line, order, shop_with
from tests.support import tango_here

DAY = "2026-03-01"


def columns(found, *names):
    return [tuple(each.get(name) for name in names) for each in found["lines"]]


def test_an_order_shows_its_discount_code_shipping_tax_and_refunds():
    back = Refund(Decimal(54), datetime(2026, 3, 9), [RefundedLine(1, 1, Decimal(45))], tax=Decimal(9))
    charges = {"discount": Decimal(30), "shipping": Decimal(7), "tax": Decimal(54), "total": Decimal(333)}
    lines = line("A", 1, 200), line("B", 2, 50)
    shop_with(order(1, DAY, *lines, discount_code="TEN", refunds=[back, Refund(Decimal(5))], **charges))
    found = ask("get_order", order_id="1")["order"]
    assert ask("find_orders", order_id="1")["orders"] == [found]
    assert columns(found, "lineTotal", "discountAmount", "paidAmount", "returnedQuantity") == [
        (200, 20, 180, None),
        (100, 10, 90, 1),
    ]
    names = "discountAmount", "shippingAmount", "taxAmount", "adjustmentAmount", "totalAmount"
    assert [found[name] for name in names] == [30, 7, 54, 2, 333]
    assert found["refunds"] == [{"date": None, "amount": 5}, {"date": "2026-03-09", "amount": 54}]

    shown = " ".join(tango_here("orders", "show", "1").stdout.split())
    assert "(B) 2 50.00 100.00 10.00 90.00 1 returned" in shown
    assert (
        "Discount (TEN) 30.00 Shipping 7.00 Tax 54.00 Adjustments 2.00 Total 333.00 Refunded 59.00" in shown
    )


def test_tax_in_the_prices_is_shown_once():
    shop_with(order(1, DAY, line("A", 1, 121), tax=Decimal(21), tax_in_prices=Decimal(21)))
    found = ask("get_order", order_id="1")["order"]
    assert (found["pricesIncludeTax"], found["taxAmount"], found["totalAmount"]) == (True, 21, 121)
    assert columns(found, "lineTotal", "discountAmount", "paidAmount") == [(121, 0, 100)]


def test_a_weight_is_exact_and_an_unknown_price_is_not_zero():
    shop_with(order(1, DAY, line("A", Decimal("1.005"), 1)), order(2, DAY, line("A", 2, None)))
    weighed, unpriced = (ask("get_order", order_id=number)["order"] for number in "12")
    assert columns(weighed, "quantity", "lineTotal", "paidAmount") == [(1.005, 1.01, 1.01)]
    assert columns(unpriced, "discountAmount", "paidAmount") == [(None, None)]
    assert " 1.005 " in tango_here("orders", "show", "1").stdout


def test_a_later_return_has_its_day_and_what_went_back():
    back = Line(line("A").item, -1, Decimal(10), returned_at=datetime(2026, 4, 2))
    shop_with(order(1, DAY, line("A", 2), back))
    found = ask("get_order", order_id="1")["order"]
    assert columns(found, "quantity", "paidAmount", "returnedQuantity", "addedOn") == [
        (2, 20, 1, None),
        (-1, -10, None, "2026-04-02"),
    ]


cents = st.integers(0, 5_000).map(lambda number: Decimal(number) / 100)


@pytest.mark.one_engine
@settings(max_examples=15)
@given(st.lists(st.tuples(cents, cents), min_size=1, max_size=4), cents, cents, cents, st.booleans())
def test_the_parts_come_to_the_total(sold, discount, shipping, tax, is_inside):
    lines = [line(f"A{at}", quantity + 1, price + 60) for at, (quantity, price) in enumerate(sold)]
    charges = {"discount": discount / 10, "shipping": shipping, "tax": tax}
    shop = shop_with(order(1, DAY, *lines, tax_in_prices=tax if is_inside else Decimal(0), **charges))
    found = shop.order(OneOrder(order_id="1")).order
    parts = [*(each.paid_amount for each in found.lines), found.shipping_amount, found.tax_amount]
    assert round(sum(parts), 2) == found.total_amount
    assert bool(found.prices_include_tax) == bool(is_inside and tax)


@pytest.mark.one_engine
def test_the_denim_shops_discounted_order(real_files):
    tango_here("import", str(real_files / "shopify-orders/denim_orders_export_1.csv"))
    found = ask("get_order", order_id="15706")["order"]
    assert columns(found, "lineTotal", "discountAmount", "paidAmount") == [(268, 40.2, 227.8)]
    assert found["discountCode"]
