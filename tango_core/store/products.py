"""Derives the products table from listings, stock counts, deliveries and what has been sold."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, func, insert, select

from tango_core.domain.assembly import Assembled, SoldItem, assemble
from tango_core.domain.listing import Listing
from tango_core.domain.records import SIMULATED, Item
from tango_core.domain.stock import Dated, sold_out_spans, with_deliveries
from tango_core.domain.superseding import LastSync
from tango_core.domain.text import fold
from tango_core.store.bulk import chunks, fetch_rows, next_id
from tango_core.store.counts import counted_totals
from tango_core.store.ledger.scanning import Selection, scan
from tango_core.store.links import read_links
from tango_core.store.product_arrays import write_arrays
from tango_core.store.purchases import delivered_stock
from tango_core.store.tables import items, listings, order_lines, orders, products

# The product of money that belongs to no line, and of items that are no longer on any order.
NO_PRODUCT = 0


def rebuild_products(connection: Connection) -> None:
    syncs = [
        LastSync(link.platform, link.counted_at, link.change_id)
        for link in read_links(connection)
        if link.counted_at and link.change_id
    ]
    assembled = assemble(_listings(connection), _sold_items(connection), syncs)
    assembled.sort(key=lambda each: each.key)
    reserved = simulated_units(connection)
    connection.execute(delete(products))
    delivered = delivered_stock(connection, map(_identity, assembled))
    rows = [
        _row(number, product, reserved, delivered.get(product.key, []))
        for number, product in enumerate(assembled, 1)
    ]
    for chunk in chunks(rows):
        connection.execute(insert(products), chunk)

    product_of_item = [NO_PRODUCT] * next_id(connection, items)
    for number, product in enumerate(assembled, 1):
        for sold in product.sold:
            product_of_item[sold.id] = number
    write_arrays(connection, rows, product_of_item)


def _identity(product: Assembled) -> tuple[str, str, str]:
    facts = product.facts()
    return product.key, facts.get("sku", ""), facts["name"]


def _row(number: int, product: Assembled, reserved: Counter[int], delivered: list[Dated]) -> dict[str, Any]:
    facts = product.facts()
    counted = product.latest_count() if facts.get("tracked", True) else None
    stock = with_deliveries(counted, delivered) if counted else None
    if stock is not None:
        stock -= sum(reserved[sold.id] for sold in product.sold)
    text = {name: facts.get(name, "") for name in ("sku", "category", "vendor", "supplier", "description")}
    tags, counts = facts.get("tags", []), [listing.counts for listing in product.listings]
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
        "incoming": None if stock is None else facts.get("incoming"),
        "stock_at": counted.at if counted and stock is not None else None,
        "sold_out": [] if stock is None else sold_out_spans(chain(delivered, *counts)),
        "overruled": " ".join(sorted(facts["overruled"])),
        "options": facts.get("options", []),
        "tags": tags,
        "sku_search": fold(text["sku"]),
        "category_search": fold(text["category"]),
        "label_search": "\n".join(map(fold, [facts["name"], text["sku"], text["category"], *tags])),
        "description_search": fold(f"{text['description']} {text['vendor']}"),
    }


def _listings(connection: Connection) -> list[Listing]:
    totals = counted_totals(connection)
    return [
        Listing(
            row.id,
            row.origin,
            row.key,
            row.first_observed_at,
            row.observed_at,
            row.facts,
            totals.get(row.id, ()),
        )
        for row in connection.execute(select(listings))
    ]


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


def simulated_units(connection: Connection) -> Counter[int]:
    """By item. No stock count knows of simulated orders, so they always come off it."""
    simulated = select(orders.c.id).where(orders.c.platform == SIMULATED)
    units = (
        select(order_lines.c.item_id, func.sum(order_lines.c.quantity))
        .where(order_lines.c.order_id.in_(simulated))
        .group_by(order_lines.c.item_id)
    )
    return Counter(dict(connection.execute(units).all()))
