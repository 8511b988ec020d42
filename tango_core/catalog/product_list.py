"""Lists and searches the products."""

import re
from collections.abc import Iterator

from sqlalchemy import ColumnElement, select

from tango_core.catalog.lookup import ProductRow, category_notes, in_category, products_by_id
from tango_core.catalog.models import CatalogueProduct, ProductFilters, ProductList, ProductQuery
from tango_core.domain.money import MAX_AMOUNT, MICROS, from_micros
from tango_core.domain.spellings import searchable
from tango_core.domain.text import clip, counted
from tango_core.store.bulk import Row, fetch_rows
from tango_core.store.expressions import Position
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

# In a page of results. The `tango://catalog` resource has everything whole.
_DESCRIPTION_LENGTH = 300
_TAGS_SHOWN = 25
_NAME_LENGTH = 300


def list_products(snapshot: Snapshot, query: ProductQuery) -> ProductList:
    found = best_matches(snapshot, query)
    everything = query.include_unlisted or not snapshot.has_catalogue
    kept = [row for row in found if everything or row[1]]

    pager = snapshot.pager(query)
    ids = [row[0] for row in kept[pager.window]]
    rows = products_by_id(snapshot, ids)
    page, paging = pager.take((_shown(rows[number], snapshot.paged) for number in ids), len(kept))
    notes = list(_notes(page, hidden=len(found) - len(kept)))
    if (query.min_price, query.max_price) != (None, None):
        any_price = query.model_copy(update={"min_price": None, "max_price": None})
        unpriced = best_matches(snapshot, any_price, products.c.price.is_(None))
        if left_out := sum(everything or row[1] for row in unpriced):
            notes.append(f"Left out: {counted(left_out, 'product')} with no price, listed or paid.")
    if any(shown != _shown(rows[number], short=False) for shown, number in zip(page, ids, strict=False)):
        notes.append("Long descriptions and tag lists are shortened; `tango://catalog` has them whole.")
    return ProductList(
        **snapshot.header(category_notes(snapshot, query.category), notes, pager.notes),
        **paging,
        filters=ProductFilters(**query.model_dump(include=set(ProductFilters.model_fields))),
        products=page,
    )


def best_matches(snapshot: Snapshot, query: ProductQuery, *conditions: ColumnElement[bool]) -> list[Row]:
    """Each starts with the product's id and whether it is listed."""
    words = searchable(query.search or "").split()
    columns = products.c.id, products.c.listed, products.c.label_search
    matching = select(*columns).where(*_conditions(query, words), *conditions).order_by(products.c.id)
    found = list(fetch_rows(snapshot.connection, matching))
    if words:
        found.sort(key=lambda row: _relevance(words, row[2]), reverse=True)
    return found


def whole_catalogue(snapshot: Snapshot) -> list[CatalogueProduct]:
    chosen = select(products).where(products.c.listed == int(snapshot.has_catalogue))
    return [_shown(row, short=False) for row in snapshot.connection.execute(chosen.order_by(products.c.id))]


def _conditions(query: ProductQuery, words: list[str]) -> Iterator[ColumnElement[bool]]:
    yield in_category(query.category)
    if query.min_price is not None:
        yield products.c.price >= round(min(query.min_price, MAX_AMOUNT) * MICROS)
    if query.max_price is not None:
        yield products.c.price <= round(min(query.max_price, MAX_AMOUNT) * MICROS)
    text = products.c.label_search + "\n" + products.c.description_search
    for word in set(words):
        yield Position(text, word) > 0


def _relevance(words: list[str], label_search: str) -> tuple[int, bool, int, int]:
    """Words found in the name, SKU, category or tags outrank any found only in the description."""
    name, sku, *_ = labels = label_search.split("\n")
    tokens = {*labels, *re.split(r"[\s\-_/,()]+", label_search)}
    score = sum(
        100 if word in tokens else 50 * any(token.startswith(word) for token in tokens) for word in words
    )
    in_labels = sum(word in label_search for word in words)
    return in_labels, " ".join(words) in (name, sku), score, sum(word in name for word in words)


def _shown(row: ProductRow, short: bool) -> CatalogueProduct:
    status = row.status if row.listed else "unlisted"
    return CatalogueProduct(
        id=row.key,
        name=clip(row.name, _NAME_LENGTH) if short else row.name,
        sku=row.sku,
        price=from_micros(row.price),
        price_is_last_sold=bool(row.price_is_last_sold) or None,
        inventory_count=row.stock,
        stock_at_amazon=row.stock_at_amazon,
        category=row.category,
        tags=[clip(tag, _NAME_LENGTH) for tag in row.tags[:_TAGS_SHOWN]] if short else row.tags,
        description=clip(row.description, _DESCRIPTION_LENGTH) if short else row.description,
        status=None if status == "active" else status,
        kind=None if row.kind == "goods" else row.kind,
    )


def _notes(page: list[CatalogueProduct], hidden: int) -> Iterator[str]:
    if hidden:
        yield f"Left out: {counted(hidden, 'product')} not in the catalogue. `include_unlisted` adds them."
    if any(product.inventory_count is None for product in page):
        yield "A null `inventoryCount` means that stock is unknown or not tracked, not that it is zero."
