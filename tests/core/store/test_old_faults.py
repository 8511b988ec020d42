"""A shop that format 5 stored wrongly comes right on upgrade. Its imports, in order:

April      two Shopify orders; three Stripe payments, two of them for those; a payment never captured
May        a Shopify order whose refund is one line
June       a cancelled order with its refund; a full refund after a return; then an order without its zeros,
           a return listed again, and a customer without her id
March      a sale; then its exchange, which replaced it
January    two orders; then February's, with the same numbers; then January's again, corrected
"""

import pytest

import tango_core
from tests.calls import ask
from tests.core.store.test_formats import saved_shop

pytestmark = pytest.mark.one_engine


def months():
    rows = ask("sales_report", "old", group_by="month")["rows"]
    return {int(row["key"][5:7]): (row["orders"], row["netSales"]) for row in rows if row["orders"]}


def test_each_sale_counts_once():
    saved_shop("5-with-faults")
    assert months() == {1: (2, 33), 2: (2, 25), 3: (1, 50), 4: (3, 72), 5: (1, 5), 6: (4, 50)}
    assert ask("sales_report", "old", product="JK")["totals"]["units"] == 0
    customers = {
        row["label"]: row["netSales"] for row in ask("sales_report", "old", group_by="customer")["rows"]
    }
    assert (customers["Customer 77"], customers["Cakes @ Home"]) == (30, 20)


def test_its_imports_can_still_be_undone_one_by_one():
    saved_shop("5-with-faults")
    shop = tango_core.open_shop("old")
    for expected in ({1: (2, 23), 2: (2, 25)}, {1: (2, 23), 2: None}, {1: None}, {3: (1, 50)}, {3: None}):
        shop.undo()
        assert {month: months().get(month) for month in expected} == expected
    while any(entry.can_undo for entry in shop.journal(100).changes):
        shop.undo()
    assert (shop.status().orders, shop.check()) == (0, [])


def test_its_orders_get_their_payment_methods():
    saved_shop("5-with-faults")
    rows = ask("sales_report", "old", group_by="payment_method")["rows"]
    assert {row["key"]: row["orders"] for row in rows}["Stripe"] == 3
