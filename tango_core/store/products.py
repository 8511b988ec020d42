"""Derives the products table from listings, stock counts and what has been sold."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, func, insert, select

from tango_core.domain.assembly import Assembled, SoldItem, assemble
from tango_core.domain.listing import Listing
from tango_core.domain.records import SIMULATED, Item
from tango_core.domain.text import fold
from tango_core.store.bulk import chunks, fetch_rows, next_id
from tango_core.store.ledger.scanning import Selection, scan
from tango_core.store.product_arrays import write_arrays
from tango_core.store.tables import items, listings, order_lines, orders, products, stock_counts

# The product of money that belongs to no line, and of items that are no longer on any order.
NO_PRODUCT = 0


class Count(NamedTuple):
    at: str
    quantity: int | None


def rebuild_products(connection: Connection) -> None:
    assembled = sorted(assemble(_listings(connection), _sold_items(connection)), key=lambda each: each.key)
    reserved = _simulated_units(connection)
    connection.execute(delete(products))
    rows = [_row(number, product, reserved) for number, product in enumerate(assembled, 1)]
    for chunk in chunks(rows):
        connection.execute(insert(products), chunk)

    product_of_item = [NO_PRODUCT] * next_id(connection, items)
    for number, product in enumerate(assembled, 1):
        for sold in product.sold:
            product_of_item[sold.id] = number
    write_arrays(connection, rows, product_of_item)


def _row(number: int, product: Assembled, reserved: Counter[int]) -> dict[str, Any]:
    facts = product.facts()
    counted = product.counted_stock() if facts.get("tracked", True) else None
    stock = counted.stock if counted else None
    if stock is not None:
        stock -= sum(reserved[sold.id] for sold in product.sold)
    text = {name: facts.get(name, "") for name in ("sku", "category", "vendor", "supplier", "description")}
    tags = facts.get("tags", [])
    return {
        **text,
        **{name: facts[name] for name in ("name", "family", "kind")},
        **{name: facts.get(name) for name in ("price", "cost", "lead_time_days", "case_pack", "min_order")},
        "id": number,
        "key": product.key,
        "status": facts.get("status", "active"),
        "listed": int(product.listed),
        "ambiguous": int(product.ambiguous),
        "stock": stock,
        "stock_at": counted.stock_at if counted and stock is not None else None,
        "options": facts.get("options", []),
        "tags": tags,
        "sku_search": fold(text["sku"]),
        "category_search": fold(text["category"]),
        "label_search": "\n".join(map(fold, [facts["name"], text["sku"], text["category"], *tags])),
        "description_search": fold(f"{text['description']} {text['vendor']}"),
    }


def standing_counts(connection: Connection) -> dict[int, dict[str, Count]]:
    """By listing and location. A count with no location is of all the stock, and replaces the others."""
    latest: dict[int, dict[str, Count]] = {}
    for row in connection.execute(select(stock_counts).order_by(stock_counts.c.at, stock_counts.c.id)):
        earlier = latest.get(row.listing_id, {}).items()
        latest[row.listing_id] = {
            place: count for place, count in earlier if (place and row.location) or count.at == row.at
        } | {row.location: Count(row.at, row.quantity)}
    return latest


def _listings(connection: Connection) -> list[Listing]:
    latest, found = standing_counts(connection), []
    for row in connection.execute(select(listings)):
        counts = latest.get(row.id, {}).values()
        quantities = [count.quantity for count in counts if count.quantity is not None]
        stock, at = sum(quantities) if quantities else None, max((count.at for count in counts), default=None)
        seen = row.first_observed_at, row.observed_at
        found.append(Listing(row.id, row.origin, row.key, *seen, row.facts, stock, at))
    return found


def _sold_items(connection: Connection) -> list[SoldItem]:
    lines, priced_lines, last_day, last_price = np.zeros((4, next_id(connection, items)), np.int64)
    for rows in scan(connection, Selection(where={"refund": [0]}), ["item", "price", "day"], by_line=True):
        item, price, day = rows["item"], rows["price"], rows["day"]
        np.add.at(lines, item, 1)
        item, price, day = item[price > 0], price[price > 0], day[price > 0]
        np.add.at(priced_lines, item, 1)
        day_before = last_day.copy()
        np.maximum.at(last_day, item, day)
        last_price[last_day > day_before] = 0
        on_last_day = day == last_day[item]
        np.maximum.at(last_price, item[on_last_day], price[on_last_day])
    figures = np.stack([lines, priced_lines, last_day, last_price], axis=1).tolist()
    return [
        SoldItem(row[0], Item._make((*row[1:6], bool(row[6]))), *figures[row[0]])
        for row in fetch_rows(connection, select(items))
        if lines[row[0]]
    ]


def _simulated_units(connection: Connection) -> Counter[int]:
    """By item. No stock count knows of simulated orders, so they always come off it."""
    simulated = select(orders.c.id).where(orders.c.platform == SIMULATED)
    units = (
        select(order_lines.c.item_id, func.sum(order_lines.c.quantity))
        .where(order_lines.c.order_id.in_(simulated))
        .group_by(order_lines.c.item_id)
    )
    return Counter(dict(connection.execute(units).all()))
