"""Rows that are stored already are passed over, and that never changes the result."""

import random

import pytest

import tango_core
from tango_core.store import order_loader
from tests.platforms.linked_shops import contents

HEADERS = {
    "table": "order_id,date,sku,quantity,unit_price,status",
    "shopify": "Name,Created at,Lineitem sku,Lineitem quantity,Lineitem price,Lineitem name,Currency,Total,"
    "Financial Status,Fulfillment Status",
}


def write(path, format, orders):
    rows = [HEADERS[format]]
    for number, lines in orders.items():
        total = sum(5 * quantity for _, quantity in lines)
        for sku, quantity in lines:
            rest = "shipped" if format == "table" else f"{sku},USD,{total},paid,fulfilled"
            rows.append(f"{number},2026-03-{number % 28 + 1:02} 10:00:00,{sku},{quantity},5.00,{rest}")
    path.write_text("\n".join(rows))
    return [path]


@pytest.mark.parametrize("format", HEADERS)
def test_only_new_and_changed_orders_are_worked_out(tmp_path, monkeypatch, format):
    chance, path = random.Random(format), tmp_path / "orders.csv"
    orders = {n: [(sku, chance.randint(1, 3)) for sku in chance.sample("ABC", 2)] for n in range(1000, 1200)}
    tango_core.import_files(write(path, format, orders), shop="again", currency="USD")
    orders[1007][0] = orders[1007][0][0], 9
    orders[1200] = [("A", 1)]
    drafted, drafts_of = [], order_loader.drafts_of
    monkeypatch.setattr(
        order_loader, "drafts_of", lambda x, *rest: drafted.append(len(x)) or drafts_of(x, *rest)
    )

    summary = tango_core.import_files(write(path, format, orders), shop="again", currency="USD")
    assert (summary.orders.new, summary.orders.updated, summary.orders.unchanged) == (1, 1, 199)
    assert sum(drafted) <= 4
    tango_core.import_files([path], shop="once", currency="USD")
    assert contents("again") == contents("once")

    tango_core.open_shop("again").undo()
    assert tango_core.import_files([path], shop="again", currency="USD").orders == summary.orders
