"""Derives the products table from listings, stock counts, deliveries and what has been sold."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, delete, insert

from tango_core.domain.assembled import Assembled
from tango_core.domain.assembly import assemble
from tango_core.domain.descriptions import describe
from tango_core.domain.spellings import searchable
from tango_core.domain.stock import Dated, Sale, sold_out_spans, stock_from
from tango_core.domain.superseded_exports import LastSync
from tango_core.domain.text import fold
from tango_core.domain.vendors import Variant, latest_vendors
from tango_core.store.bulk import chunks, next_id
from tango_core.store.counts import read_listings
from tango_core.store.links import read_links
from tango_core.store.product_arrays import write_arrays
from tango_core.store.purchases import delivered_stock
from tango_core.store.sold_items import sales_around, simulated_units, sold_items
from tango_core.store.tables import items, products

# The product of money that belongs to no line, and of items that are no longer on any order.
NO_PRODUCT = 0
Cells = dict[str, Any]
_TEXTS = ("sku", "category", "vendor", "supplier", "description", "size", "color")
_NO_STOCK = dict.fromkeys(
    ("stock", "stock_at", "stock_until", "delivered_since_count", "sold_since_count", "incoming")
)


def rebuild_products(connection: Connection) -> None:
    syncs = [
        LastSync(link.platform, link.counted_at, link.change_id)
        for link in read_links(connection)
        if link.counted_at and link.change_id
    ]
    assembled = assemble(read_listings(connection), sold_items(connection), syncs)
    assembled.sort(key=lambda each: each.key)
    known = [(product, product.facts()) for product in assembled]
    vendors = latest_vendors(
        [Variant(facts["family"], facts.get("handle", ""), product.vendors()) for product, facts in known]
    )
    of_items = describe(known)
    rows = [
        _row(number, product, facts | {"vendor": vendor}) | stock
        for number, ((product, facts), vendor, stock) in enumerate(
            zip(known, vendors, _stocks(connection, known), strict=True), 1
        )
    ]
    connection.execute(delete(products))
    for chunk in chunks(rows):
        connection.execute(insert(products), chunk)

    product_of_item = [NO_PRODUCT] * next_id(connection, items)
    for number, product in enumerate(assembled, 1):
        for sold in product.sold:
            product_of_item[sold.id] = number
    write_arrays(connection, rows, product_of_item, of_items)


def _row(number: int, product: Assembled, facts: Cells) -> Cells:
    text = {name: facts.get(name, "") for name in _TEXTS}
    tags, dropped_at = facts.get("tags", []), product.dropped_at
    return {
        **text,
        **{name: facts[name] for name in ("name", "family", "kind")},
        **{name: facts.get(name) for name in ("price", "cost", "lead_time_days", "case_pack", "min_order")},
        "id": number,
        "key": product.key,
        "status": "archived" if dropped_at else facts.get("status", "active"),
        "listed": int(product.listed and not dropped_at),
        "dropped_at": dropped_at,
        "published": int(facts.get("published", True)),
        "price_is_last_sold": int(facts["price_is_last_sold"]),
        "ambiguous": int(product.ambiguous),
        "overruled": " ".join(sorted(facts["overruled"])),
        "options": facts.get("options", []),
        "tags": tags,
        "sku_search": searchable(text["sku"]),
        "category_search": fold(text["category"]),
        "label_search": "\n".join(map(searchable, [facts["name"], text["sku"], text["category"], *tags])),
        "description_search": searchable(f"{text['description']} {text['vendor']}"),
    }


def _stocks(connection: Connection, known: Sequence[tuple[Assembled, Cells]]) -> list[Cells]:
    counts = [_count(product, facts) for product, facts in known]
    delivered = delivered_stock(
        connection, ((product.key, facts.get("sku", ""), facts["name"]) for product, facts in known)
    )
    counted_at = {
        sold.id: count.at
        for (product, _), count in zip(known, counts, strict=True)
        if count
        for sold in product.sold
    }
    sales, reserved = sales_around(connection, counted_at), simulated_units(connection)
    return [
        _stock(product, facts, count, delivered.get(product.key, []), sales, reserved)
        for (product, facts), count in zip(known, counts, strict=True)
    ]


def _count(product: Assembled, facts: Cells) -> Dated | None:
    count = product.latest_count() if facts.get("tracked", True) and not product.dropped_at else None
    return count if count and count.quantity is not None else None


def _stock(
    product: Assembled,
    facts: Cells,
    count: Dated | None,
    delivered: list[Dated],
    sales: Mapping[int, list[Sale]],
    reserved: Mapping[int, float],
) -> Cells:
    in_fractions = any(each.in_fractions for each in product.sold)
    if count is None:
        return _NO_STOCK | {"sold_out": [], "in_fractions": int(in_fractions)}
    stock = stock_from(
        count,
        delivered,
        [sale for each in product.sold for sale in sales.get(each.id, ())],
        sum(reserved.get(each.id, 0) for each in product.sold),
    )
    return {
        "stock": stock.units,
        "stock_at": count.at,
        "stock_until": stock.until,
        "delivered_since_count": stock.delivered,
        "sold_since_count": stock.sold,
        "incoming": facts.get("incoming"),
        "sold_out": sold_out_spans(chain(delivered, *(listing.counts for listing in product.listings))),
        "in_fractions": int(in_fractions or any((each.quantity or 0) % 1 for each in (count, *delivered))),
    }
