"""Project Tango's state.db, and its state.json as the same three tables. Its lines hold no price.

So they take the product's present price. Each order keeps its total, and any difference is in `adjustments`.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial

from tango_core.domain.advice import reply_field
from tango_core.domain.records import ZERO, Buyer, Item, Line, Order, Product, Record, SourceLog, StockCount
from tango_core.domain.statuses import standing
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.containers.sheet import Headed
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.lines import required, worth
from tango_core.sources.files.joins import batches_of
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.part import Part
from tango_core.sources.files.source import FileSource
from tango_core.sources.files.stash import Stash
from tango_core.sources.files.table import InputTable

_NAME = "Project Tango"
_TABLES = {
    "products": ("id", "name", "sku", "price", "inventory_count", "category", "tags", "description"),
    "orders": ("id", "customer_name", "total_amount", "status", "date"),
    "order_items": ("order_id", "position", "product_id", "quantity"),
}


def sources_among(headed: Sequence[Headed], options: ReadOptions) -> tuple[list[FileSource], list[Headed]]:
    """Its sources, and the tables that are not its own."""
    parts = {
        sheet.title: Part(sheet, tops[0], tops[0].header.find({name: name for name in names}), names[:1])
        for sheet, tops in headed
        if (names := _TABLES.get(sheet.title)) and tops and tops[0].header.has(*names)
    }
    if parts.keys() != _TABLES.keys():
        return [], list(headed)
    read_orders = partial(_orders, parts["products"], parts["order_items"])
    sources = [
        FileSource(parts["products"], _NAME, _products, options),
        FileSource(parts["orders"], _NAME, read_orders, options),
    ]
    own = {part.sheet for part in parts.values()}
    return sources, [each for each in headed if each[0] not in own and each[0].title != "meta"]


def _tags(cell: str) -> list[str]:
    with suppress(ValueError, TypeError, RecursionError):
        return [cells.text(tag) for tag in json.loads(cell) if isinstance(tag, str)]
    return []


def _products(table: InputTable) -> Iterator[Product]:
    numbers = table.numbers("price", "inventory_count", usual="point")
    for batch in table.batches():
        table.log.rows += len(batch)
        for row in batch.rows(0, len(batch)):
            yield Product(
                "project-tango",
                table.as_of,
                id=row.read(cells.required_identifier, "id"),
                sku=row.text("sku"),
                title=row.text("name") or row.text("id"),
                description=row.read(catalogue.description, "description"),
                category=row.text("category"),
                tags=row.read(_tags, "tags"),
                price=catalogue.price(row, numbers, "price"),
                stock=[StockCount(row.read(numbers.whole, "inventory_count"), table.as_of)],
            )


def _orders(products: Part, items: Part, table: InputTable) -> Iterator[Record]:
    table.log.notes.append(
        "Project Tango kept no prices on order lines, so they have today's. Each order keeps its own total, "
        f"and any difference is in {reply_field('adjustments')}. Its demo products, prod_001 to prod_013, "
        "come along if it has them."
    )
    numbers, dates = table.numbers("total_amount", usual="point"), table.dates("date")
    with products.table(SourceLog(""), table.options) as listed:
        known = {product.id: product for product in _products(listed)}
    lines: Stash[Line] = Stash()
    for batch in batches_of(items, table.log):
        sold = zip(
            batch.required_identifiers("product_id"), required(batch, numbers.whole, "quantity"), strict=True
        )
        made = (_line(key, known.get(key), quantity) for key, quantity in sold)
        lines.add(zip(batch.required_identifiers("order_id"), made, strict=True))
    for batch in table.batches():
        table.log.rows += len(batch)
        keys = batch.required_identifiers("id")
        own, totals = lines.take(keys), required(batch, numbers.amount, "total_amount")
        for at, (number, placed_at) in enumerate(
            zip(keys, required(batch, dates.moment, "date"), strict=True)
        ):
            row = Row(batch, at)
            buyer = Buyer(name=row.text("customer_name"), known_by_name=True)
            order = Order(
                "project-tango", number, placed_at, own[number], buyer, currency="USD", total=totals[at]
            )
            order.status = row.read(standing, "status").status
            _price_the_rest(own[number], totals[at])
            yield order


def _line(key: str, product: Product | None, quantity: int) -> Line:
    if product is None:
        return Line(Item(name=key, product_id=key), quantity, None)
    return Line(Item(product.sku or "", product.title or "", key), quantity, product.price)


def _price_the_rest(lines: list[Line], total: Decimal) -> None:
    """Lines whose product is gone share what the others leave of the total."""
    gone = [line for line in lines if line.unit_price is None]
    price = max(total - worth(lines), ZERO) / (sum(abs(Decimal(line.quantity)) for line in gone) or 1)
    for line in gone:
        line.unit_price = price
