"""Writes the walk-through's files: an invented pottery shop's Shopify exports and its sheet of costs.

Tango does not order from old sales, so the orders end yesterday. The figures are the same on any day.
"""

import csv
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

FOLDER = Path("example-shop")
DAYS = 120
SHIPPING = Decimal("4.95")
# This many days ago, an order was paid for and then forgotten.
FORGOTTEN = 6

Row = Mapping[str, object]


class Product(NamedTuple):
    sku: str
    name: str
    price: Decimal
    cost: Decimal
    stock: int
    supplier: str
    lead_time_days: int
    # The chance that an order has it.
    share: float


PRODUCTS = [
    Product("MUG", "Speckled Mug", Decimal("18.00"), Decimal("6.50"), 45, "Clay Works", 14, 0.5),
    Product("BOWL", "Breakfast Bowl", Decimal("24.00"), Decimal("9.00"), 30, "Clay Works", 14, 0.25),
    Product("POT", "Teapot", Decimal("48.00"), Decimal("31.00"), 60, "Clay Works", 14, 0.1),
    Product("TOWEL", "Linen Towel", Decimal("12.00"), Decimal("3.50"), 240, "Flax Mill", 7, 0.3),
]


def orders(today: date) -> Iterator[Row]:
    # Only `random` is promised to give the same numbers in every version of Python.
    chance = Random(1).random
    number = 1000
    for days_ago in range(DAYS, 0, -1):
        for turn in range(5 + int(chance() * 4)):
            number += 1
            basket = {each: 1 + (chance() < 0.2) for each in PRODUCTS if chance() < each.share}
            placed = datetime.combine(today - timedelta(days_ago), time(9 + turn, 15)).astimezone()
            shipped = days_ago > 1 and (days_ago, turn) != (FORGOTTEN, 0)
            buyer, has_code = int(chance() * 900), chance() < 0.15
            yield from order_rows(number, placed, basket or {PRODUCTS[0]: 1}, buyer, has_code, shipped)


def order_rows(
    number: int, placed: datetime, basket: Mapping[Product, int], buyer: int, has_code: bool, shipped: bool
) -> Iterator[Row]:
    """As Shopify writes them, with the order's own facts on its first row."""
    goods = sum((each.price * quantity for each, quantity in basket.items()), Decimal(0))
    discount = goods / 10 if has_code else Decimal(0)
    when = f"{placed:%Y-%m-%d %H:%M:%S %z}"
    facts = {
        "Financial Status": "paid",
        "Paid at": when,
        "Fulfillment Status": "fulfilled" if shipped else "unfulfilled",
        "Currency": "USD",
        "Subtotal": goods - discount,
        "Shipping": SHIPPING,
        "Taxes": 0,
        "Total": goods - discount + SHIPPING,
        "Discount Code": "WELCOME10" if has_code else "",
        "Discount Amount": discount,
        "Cancelled at": "",
        "Refunded Amount": 0,
        "Shipping Country": "US",
        "Source": "web",
    }
    for product, quantity in basket.items():
        yield {
            "Name": f"#{number}",
            "Email": f"buyer{buyer}@example.com",
            **facts,
            "Created at": when,
            "Lineitem quantity": quantity,
            "Lineitem name": product.name,
            "Lineitem price": product.price,
            "Lineitem sku": product.sku,
        }
        facts = dict.fromkeys(facts, "")


def products() -> Iterator[Row]:
    for each in PRODUCTS:
        yield {
            "Handle": each.name.lower().replace(" ", "-"),
            "Title": each.name,
            "Option1 Name": "Title",
            "Option1 Value": "Default Title",
            "Variant SKU": each.sku,
            "Variant Inventory Tracker": "shopify",
            "Variant Inventory Qty": each.stock,
            "Variant Price": each.price,
            "Status": "active",
        }


def costs() -> Iterator[Row]:
    for each in PRODUCTS:
        yield {name: getattr(each, name) for name in ("sku", "cost", "supplier", "lead_time_days")}


def write(name: str, rows: Iterable[Row]) -> None:
    first, *rest = rows
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(first))
        writer.writeheader()
        writer.writerows([first, *rest])
    print(FOLDER / name)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    write("orders_export.csv", orders(date.today()))
    write("products_export.csv", products())
    write("costs.csv", costs())
