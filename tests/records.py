"""Small shops written out in a test."""

from datetime import datetime
from decimal import Decimal

import tango_core
from tango_core import Buyer, Item, Line, Order, Product, SourceLog, StockCount


class Listed:
    def __init__(self, records):
        self.log = SourceLog("test records")
        self._records = records

    def records(self):
        yield from self._records


def line(sku, quantity=1, price=10, name=None):
    return Line(Item(sku, name or f"Article {sku}"), quantity, None if price is None else Decimal(str(price)))


def order(number, day, *lines, customer="", country="", **fields):
    fields = {"status": "delivered", "buyer": Buyer(id=customer, country=country)} | fields
    return Order("table", str(number), datetime.fromisoformat(day), list(lines) or [line("A")], **fields)


def product(sku, price=10, stock=None, cost=None, **fields):
    now = datetime.now()
    return Product(
        "table",
        now,
        sku=sku,
        price=None if price is None else Decimal(str(price)),
        cost=None if cost is None else Decimal(str(cost)),
        stock=[] if stock is None else [StockCount(stock, now)],
        **{"title": f"Article {sku}"} | fields,
    )


def shop_with(*records, name="mine", lazily=None):
    """Imports into the shop `name` and opens it."""
    tango_core.import_sources([Listed(lazily or records)], shop=name, currency="USD")
    return tango_core.open_shop(name)
