"""Pricing a buy list that the merchant has edited."""

import pytest

from tests.calls import ask, notes
from tests.core.planning.shops import lines
from tests.records import product, shop_with

ORDERS = [
    {"supplier": "Kiln", "rows": [lines(A=3, B=1), [], lines(C=2)]},
    {"rows": [lines(D=1.5)]},
    {"supplier": "Loom", "rows": [[]]},
]


@pytest.fixture(autouse=True)
def shop():
    shop_with(
        product("A", stock=0, cost=0.335, vendor="Kiln"),
        product("B", stock=0, cost=0.335, vendor="Kiln"),
        product("C", stock=0, cost=None, vendor="Kiln"),
        product("D", stock=0, cost=10),
    )


def test_each_line_is_rounded_as_in_the_order_and_an_unknown_cost_is_not_zero():
    priced = ask("price_buy_list", orders=ORDERS, budget=16)
    assert [order["rowCosts"] for order in priced["orders"]] == [[1.35, 0, None], [15], [0]]
    assert priced["totals"] == {"productsToOrder": 4, "units": 7.5, "cost": 16.35, "linesWithoutCost": 1}
    assert priced["leftInBudget"] == -0.35
    assert ask("list_purchase_orders")["purchaseOrders"] == []
    assert ask("create_purchase_order", lines=lines(A=3, B=1, C=2))["purchaseOrder"]["cost"] == 1.35


def test_what_is_left_of_a_budget_is_unknown_without_any_cost():
    assert ask("price_buy_list", orders=[{"rows": [lines(C=2)]}], budget=16)["leftInBudget"] is None


def test_a_review_names_the_suppliers_open_orders_and_one_that_it_would_repeat():
    ask("create_purchase_order", lines=lines(A=3, B=1, C=2))
    kiln, none = (ask("price_buy_list", orders=[order], review=True) for order in ORDERS[:2])
    assert kiln["orders"][0]["repeats"] == "PO-0001" and "Still to come from this supplier: PO-0001" in notes(
        kiln
    )
    assert "repeats" not in none["orders"][0] and "PO-0001" not in notes(none)
