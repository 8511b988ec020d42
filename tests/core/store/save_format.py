"""Saves a small shop in the current format, with its answers: `python -m tests.core.store.save_format`.

Run it once for each new format version. The files of a released version never change.
"""

import json
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import tango_core
from tango_core import Buyer, Customer, Fulfilment, Payment, Refund
from tango_core.fulfillment.models import NewThresholds, Resolution
from tango_core.shops.shop_list import copy_shop
from tango_core.store.schema import VERSION
from tests.calls import ask
from tests.platforms.books import Books
from tests.platforms.linked_shops import link
from tests.platforms.woocommerce import FakeWooCommerce
from tests.records import line, order, product, shop_with

QUESTIONS = [
    ("sales_report", {"group_by": "product"}),
    ("sales_report", {"group_by": "customer"}),
    ("list_all_products", {"include_unlisted": True}),
    ("find_orders", {"from": "2025-01-01"}),
    ("list_purchase_orders", {"purchase_order_id": "PO-0001"}),
    ("get_customers_by_country", {"country": "DE"}),
    ("get_order", {"order_id": "4"}),
]


def make_shop():
    later = datetime(2025, 2, 3)
    full = order(
        1,
        "2025-01-05",
        line("A", 2, 12.5),
        line("B", 1, 5),
        buyer=Buyer("", "Zoë Example", "zoe@example.com", "Köln", "NW", "DE"),
        discount=Decimal(3),
        shipping=Decimal(4),
        tax=Decimal("5.13"),
        total=Decimal("36.13"),
        discount_code="TEN",
        refunds=[Refund(Decimal(10), later)],
        payments=[Payment("captured", Decimal("36.13"), "card", later)],
        fulfilments=[Fulfilment("shipped", later, "Post", "123")],
    )
    shop_with(product("A", 12.5, 9, 4, category="tools", tags=["new"]), full, order(2, "2025-01-06"))
    shop_with(
        product("A", 13, 7),
        order(2, "2025-01-06", status="cancelled"),
        order(3, "2025-03-01", currency="EUR"),
        Customer(later, Buyer("", "Never Ordered", "never@example.com", country="DE")),
        order(4, "2025-02-10", status="pending"),
    )
    with FakeWooCommerce(books := Books(families=1, orders=2, currency="USD")) as fake:
        books.refund(next(iter(books.sales.values())), itemised=True)
        link(fake)
    tango_core.open_shop(copy_shop("mine", "old", sandbox=True)).set_kind("B", "fee")
    ask("simulate_order_placement", "old", customer_name="Ada", items=[{"product_id": "A", "quantity": 2}])
    ask(
        "update_products",
        "old",
        products=[{"sku": "A", "stock": 3, "cost": 4.25, "supplier": "Kiln", "case_pack": 6}],
        suppliers=[{"supplier": "Kiln", "lead_time_days": 20}],
    )
    ask(
        "create_purchase_order",
        "old",
        lines=[{"sku": "A", "quantity": 12}],
        expected_on="2999-01-01",
        note="Back door",
    )
    ask(
        "receive_purchase_order",
        "old",
        purchase_order_id="1",
        lines=[{"sku": "A", "quantity": 5}],
        reference="D1",
    )
    shop = tango_core.open_shop("old")
    shop.set_thresholds(NewThresholds(unshipped_hours=48, working_days=["mon", "tue"]))
    ask("create_escalation", "old", order_id="4")
    shop.resolve_escalation(Resolution(order_id="4", note="Rang the carrier"))
    ask("create_escalation", "old", order_id="4", reason="Still here")
    return shop.path


def main():
    with (
        tempfile.TemporaryDirectory() as os.environ["TANGO_DATA_DIR"],
        closing(sqlite3.connect(make_shop())) as shop,
    ):
        saved = Path(__file__).parent / "saved" / str(VERSION)
        saved.parent.mkdir(exist_ok=True)
        saved.with_suffix(".sql").write_text("\n".join(shop.iterdump()) + "\n", encoding="utf-8")
        answers = [[tool, arguments, ask(tool, "old", **arguments)] for tool, arguments in QUESTIONS]
        for _, _, reply in answers:
            del reply.get("meta", reply)["notes"]
        saved.with_suffix(".json").write_text(json.dumps(answers) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
