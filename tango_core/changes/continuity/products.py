"""Whether a file of products or stock is this shop's. Its SKUs prove nothing: a supplier has them too."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select

from tango_core.domain.identity import product_key
from tango_core.domain.money import to_micros
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import TABLE, Product
from tango_core.domain.text import caseless, counted
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import changes, listings, order_lines, orders, products, stock_counts

ProductRow = Row[*tuple[Any, ...]]
_FACTS = (
    "title",
    "price",
    "cost",
    "supplier",
    "vendor",
    "category",
    "lead_time_days",
    "case_pack",
    "min_order",
)
_LATEST_ORDERS = 200
# A merchant changes some prices between two exports. A supplier's differ throughout.
_MOST_REPRICED = 0.2


def doubt_about_products(snapshot: Snapshot, file: str, listed: Sequence[Product]) -> str | None:
    pairs = _with_the_shops_own(snapshot, listed)
    if 2 * len(pairs) <= len(listed) and (snapshot.has_catalogue or not pairs):
        return "Most of its products are not the shop's."
    sold_for = _latest_prices(snapshot)
    changed = [each for new, old in pairs if (each := _is_repriced(new, old, sold_for)) is not None]
    is_table = listed[0].origin == TABLE
    if sum(changed) > (0 if is_table else _MOST_REPRICED * len(changed)):
        return f"It has another price or cost than the shop for {counted(sum(changed), 'product')}."
    if is_table:
        return (
            None if _came_before(snapshot, file, listed) else "It could be a supplier's list or the shop's."
        )
    if not _is_on_the_platform(snapshot, listed[0].origin.partition("-")[0]):
        return "Nothing else in the shop comes from this platform."
    current = set(snapshot.connection.scalars(select(products.c.id).where(products.c.listed == 1))) or set(
        sold_for
    )
    if 2 * len(current & {old.id for _, old in pairs}) <= len(current):
        return "It lacks most of the shop's products."
    return None


def _with_the_shops_own(snapshot: Snapshot, listed: Sequence[Product]) -> list[tuple[Product, ProductRow]]:
    """Any shop may have a SKU 1001 or a product number 12, so the names must agree where both have one."""
    columns = (products.c[name] for name in ("id", "key", "sku", "name", "price", "cost", "listed"))
    rows = snapshot.connection.execute(select(*columns)).all()
    by_key, by_sku = {row.key: row for row in rows}, {caseless(row.sku): row for row in rows if row.sku}
    by_name = {(caseless(row.sku), caseless(row.name)): row for row in rows}

    def own(product: Product) -> ProductRow | None:
        sku, name = caseless(product.sku or ""), caseless(variant_name(product.title or "", product.options))
        row = by_name.get((sku, name)) or by_key.get(product_key(product)) or by_sku.get(sku)
        return row if row and (not product.title or _is_named(row, product.title)) else None

    return [(product, row) for product in listed if (row := own(product))]


def _is_named(row: ProductRow, title: str) -> bool:
    return row.name == row.sku or caseless(row.name).startswith(caseless(title))


def _is_repriced(new: Product, old: ProductRow, sold_for: dict[int, set[int]]) -> bool | None:
    """None where there is nothing to compare. Its latest sales stand in for a listed price."""
    prices = {old.price} if old.listed and old.price is not None else sold_for.get(old.id)
    figures = (new.price, prices), (new.cost, None if old.cost is None else {old.cost})
    differing = [to_micros(stated) not in own for stated, own in figures if stated is not None and own]
    return any(differing) if differing else None


def _came_before(snapshot: Snapshot, file: str, listed: Sequence[Product]) -> bool:
    """A plain table bears no mark of its author, so it must be one that the merchant has imported before."""
    imports = select(changes.c.summary).where(changes.c.kind == "import", changes.c.undone_by.is_(None))
    names = (
        summary.removeprefix("Imported ").split(", ") for summary in snapshot.connection.scalars(imports)
    )
    if not _words(file) or _words(file) not in {_words(name) for each in names for name in each}:
        return False
    stored = snapshot.connection.scalars(select(listings.c.facts).where(listings.c.origin == TABLE))
    known = {name for facts in stored for name in facts}
    stated = {name for name in _FACTS if any(getattr(each, name) is not None for each in listed)}
    counts = select(stock_counts.c.id).join_from(stock_counts, listings).where(listings.c.origin == TABLE)
    if any(each.stock for each in listed) and snapshot.connection.scalar(counts.limit(1)) is None:
        return False
    return bool(known) and stated <= known


def _words(file: str) -> tuple[str, ...]:
    """The same for stock.csv, Stock (1).csv and stock_2026-03-01.csv."""
    return tuple(re.findall(r"[^\W\d_]+", file.casefold().rpartition(".")[0] or file))


def _is_on_the_platform(snapshot: Snapshot, platform: str) -> bool:
    traces = (
        select(listings.c.id).where(listings.c.origin.startswith(platform)),
        select(orders.c.id).where(orders.c.platform == platform),
    )
    return any(snapshot.connection.scalar(trace.limit(1)) is not None for trace in traces)


def _latest_prices(snapshot: Snapshot) -> dict[int, set[int]]:
    """By product, for the goods of the latest orders."""
    latest = select(orders.c.id).order_by(orders.c.day.desc(), orders.c.id).limit(_LATEST_ORDERS)
    sold = select(order_lines.c.item_id, order_lines.c.unit_price).where(order_lines.c.order_id.in_(latest))
    prices: dict[int, set[int]] = {}
    for item, price in snapshot.connection.execute(sold):
        if snapshot.products.is_goods[number := int(snapshot.products.product_of_item[item])]:
            prices.setdefault(number, set()).update([price] if price else [])
    return prices
