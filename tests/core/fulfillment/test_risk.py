"""What a flagged order puts at risk."""

from dataclasses import replace
from decimal import Decimal

import pytest

from tango_core import Fulfilment, Item, Line, Refund
from tango_core.domain.records import RefundedLine
from tests.calls import ask, notes
from tests.core.fulfillment.test_flags import placed, shop_at_now
from tests.records import line
from tests.support import tango_here

PARTLY = {"fulfilments": [Fulfilment("partly_shipped")]}
PROTECTION = Line(Item("P", "Package protection", ships=False), 1, Decimal(3), unshipped=1)


def sold(*unshipped):
    """One A at 100 and four B at 25."""
    lines = line("A", 1, 100), line("B", 4, 25)
    return [replace(each, unshipped=left) for each, left in zip(lines, unshipped, strict=True)]


def refunded(units):
    return [Refund(Decimal(25 * units), lines=[RefundedLine(1, units, Decimal(25 * units))])]


@pytest.mark.parametrize(
    ("lines", "fields", "at_risk", "is_ceiling"),
    [
        (sold(1, 4), {"shipping": Decimal(5)}, 205, False),
        (sold(None, None), {}, 200, False),
        (sold(0, 4), {"shipping": Decimal(5)}, 100, False),
        ([*sold(0, 1), PROTECTION], PARTLY, 25, False),
        (sold(0, Decimal("0.5")), PARTLY, 12.5, False),
        (sold(0, 2), {"discount": Decimal(20), "tax": Decimal(18)}, 49.5, False),
        (sold(0, 2), {"tax": Decimal(42), "tax_in_prices": Decimal(40), "shipping": Decimal(8)}, 50, False),
        (sold(0, 4), {"refunds": refunded(3)}, 25, False),
        (sold(0, 4), {"refunds": [Refund(Decimal(7))]}, 100, True),
        (sold(0, None), PARTLY, 100, True),
        (sold(None, None), PARTLY, 200, True),
    ],
)
def test_only_what_has_not_shipped_is_at_risk(lines, fields, at_risk, is_ceiling):
    shop_at_now(placed(1, 100, *lines, **fields))
    reply = ask("list_flagged_orders")
    for flag in (reply, reply["orders"][0], ask("get_order", order_id="1")["flag"]):
        assert (flag["moneyAtRisk"], flag.get("atRiskIsCeiling", False)) == (at_risk, is_ceiling)
    assert ("ceiling" in notes(reply)) == is_ceiling
    assert tango_here("orders").stdout.count("up to ") == (2 if is_ceiling else 0)


def test_an_order_whose_rest_was_refunded_is_not_stuck():
    shop_at_now(placed(1, 100, *sold(0, 4), refunds=refunded(4), **PARTLY))
    assert ask("list_flagged_orders")["orders"] == []
    assert "Nothing is left to ship" in ask("get_order", order_id="1")["diagnosis"]


def test_an_order_that_is_no_sale_for_want_of_payment_is_still_flagged():
    shop_at_now(placed(1, 5, status="not_paid", payment_status="expired"), placed(2, 100, status="duplicate"))
    [row] = ask("list_flagged_orders")["orders"]
    assert (row["orderId"], row["cause"], row["stage"], row["moneyAtRisk"]) == (
        "1",
        "payment_failed",
        "unshipped",
        10,
    )
    assert ask("create_escalation", order_id="1")["created"]
