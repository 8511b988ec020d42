"""An export imports back to the same figures."""

import csv
import random
import zipfile
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest

import tango_core
from tango_core import BadRequest, Buyer, Customer, Fulfilment, Item, Line, Order, Payment, Refund, Supplier
from tango_core.fulfillment.models import FlaggedQuery
from tango_core.orders.models import OrderQuery
from tango_core.sales.models import SalesReportQuery
from tests.records import order, product, shop_with
from tests.support import tango_here

NAMES = [
    "=1+1",
    "'=quoted",
    "-5 off",
    "N/A",
    "Mug - Red / L",
    "Mug - Blue / L",
    '漢字, "x"',
    "007",
    "Postage",
]


def random_order(chance, number, currency):
    def amount(most):
        return Decimal(chance.choice([0, chance.randrange(most * 1000)])) / 1000

    at = datetime(2026, 1, 1, tzinfo=chance.choice([None, timezone(timedelta(hours=-7))]))
    at += timedelta(hours=chance.randrange(2000))
    later, is_priced = at + timedelta(days=40), chance.random() > 0.1
    lines = [
        Line(
            Item(
                chance.choice(["", "A", "a", "B", "+C"]),
                chance.choice(NAMES),
                category=chance.choice(["", "x"]),
            ),
            chance.choice([1, 1, 2, 30_000, 0, -1]),
            amount(50) if is_priced else None,
            amount(1),
            chance.choice([None, later]),
        )
        for _ in range(chance.randrange(4))
    ]
    tax = amount(3)
    return Order(
        chance.choice(["table", "shopify"]),
        chance.choice([f"#{number}", f"-{number}"]),
        at,
        lines,
        chance.choice(
            [Buyer(), Buyer("7"), Buyer(name="@bo", email="bo@example.com"), Buyer(name="Cy", country="PE")]
        ),
        chance.choice(["pending", "shipped", "unknown", "cancelled"]),
        chance.choice([currency] * 5 + ["JPY"]),
        payment_status=chance.choice(["", "paid", "refunded", "pending"]),
        channel=chance.choice(["", "web"]),
        discount=amount(2),
        shipping=amount(5),
        tax=tax,
        tax_in_prices=chance.choice([0, tax]),
        total=chance.choice([None, amount(99)]),
        refunds=[
            Refund(amount(20), chance.choice([None, later])) for _ in range(chance.choice([0, 0, 1, 2]))
        ],
        payments=[Payment("paid", chance.choice([None, amount(9)]), "card", at)] * chance.randrange(2),
        fulfilments=[Fulfilment("picking", at, error="=late")] * chance.randrange(2),
    )


def everything(shop):
    groups = "day", "product", "product_family", "category", "customer", "country", "channel"
    replies = [shop.sales_report(SalesReportQuery(group_by=group)) for group in groups]
    replies += [
        shop.status(),
        shop.flagged_orders(FlaggedQuery()),
        shop.find_orders(OrderQuery(start="2000-01-01")),
    ]
    dumped = [reply.model_dump(exclude={"shop", "notes", "last_import_at"}) for reply in replies]
    return dumped, sorted(shop.catalogue(), key=lambda each: each.id)


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("seed", range(3))
def test_any_shop_comes_back_the_same(tmp_path, seed, format):
    chance, currency = random.Random(f"{seed}{format}"), ["USD", "KWD", "USD"][seed]
    listed = [
        product("A", 1.234, 7, 0.004, title="=Mug", tags=["a", "b"], vendor="Kiln", description="1 <b>\n2")
    ]
    others = [Supplier("table", "Kiln", 9), Customer(datetime(2026, 1, 1), Buyer("7", "Di", country="FR"))]
    shop = shop_with(*listed * bool(seed), *others, *(random_order(chance, n, currency) for n in range(80)))
    path = shop.export(tmp_path / f"out.{format}", format).path
    tango_core.import_files([path], shop="back")
    before = everything(shop)
    assert everything(tango_core.open_shop("back")) == before
    tango_core.import_files([path], shop="mine")
    assert everything(shop) == before


def test_formulas_stay_text(tmp_path):
    shop_with(product("@A", title="=1+1", vendor="{=2}"), order(1, "2026-01-01"))
    tango_here("export", tmp_path / "out")
    tango_here("export", tmp_path / "out.xlsx")
    rows = csv.DictReader((tmp_path / "out" / "products.csv").open(encoding="utf-8-sig"))
    assert ("'@A", "'=1+1") in [(row["sku"], row["name"]) for row in rows]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


def test_nothing_is_replaced_and_part_of_an_export_is_refused(tmp_path):
    shop = shop_with(order(1, "2026-01-01"))
    folder = shop.export(tmp_path / "out", "csv").path
    with pytest.raises(BadRequest, match="exists already"):
        shop.export(folder, "jsonl")
    assert list(tmp_path.iterdir()) == [folder]
    assert "whole export" in tango_here("import", folder / "orders.csv", code=1).stderr
    assert "whole folder" in tango_here("import", folder / "order_lines.csv", code=1).stderr


def test_simulated_orders_never_join_real_ones(tmp_path):
    shop_with(product("A", 10, stock=5), order(1, "2026-01-05"))
    real = tango_core.open_shop().name
    tango_here("shop", "copy", real, "trial", "--sandbox")
    placed = '{"customer_name": "Ann", "items": [{"product_id": "A", "quantity": 1}]}'
    tango_here("call", "simulate_order_placement", placed, "--shop", "trial")
    tango_here("export", tmp_path / "out", "--shop", "trial")
    assert "simulated orders" in tango_here("import", tmp_path / "out", "--shop", real, code=1).stderr
    assert tango_core.open_shop(real).sales_report(SalesReportQuery()).totals.orders == 1
    for _ in range(2):
        tango_here("import", tmp_path / "out", "--shop", "apart")
