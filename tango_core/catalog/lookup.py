"""Finds the products that a caller's words name."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Row, func, select, true

from tango_core.accounts.coded import Numbers
from tango_core.domain.advice import FIND_PRODUCTS
from tango_core.domain.errors import BadRequest
from tango_core.domain.spellings import plain, searchable, without_zeros
from tango_core.domain.text import caseless, fold, some_of
from tango_core.store.bulk import chunks
from tango_core.store.expressions import Position
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_names
from tango_core.store.tables import products

ProductRow = Row[*tuple[Any, ...]]


def products_named(snapshot: Snapshot, name: str) -> Sequence[ProductRow]:
    """By id, else SKU, else whole name. Several products can share a SKU or a name."""
    ways = (
        products.c.key == name,
        products.c.sku_search == searchable(name),
        Position(products.c.label_search, searchable(name) + "\n") == 1,
    )
    for way in ways:
        if found := snapshot.connection.execute(select(products).where(way).order_by(products.c.id)).all():
            # Accents are ignored only where they tell no two products apart.
            return [
                row for row in found if caseless(name) in (caseless(row.sku), caseless(row.name))
            ] or found
    if respelt := _respelt(snapshot, name):
        return respelt
    raise BadRequest(f"No product has the SKU, id or name '{name}'. {FIND_PRODUCTS} finds the right one.")


def _respelt(snapshot: Snapshot, name: str) -> Sequence[ProductRow]:
    """The product that took over an id, SKU or name, which a saved count or the merchant may still use."""
    wanted = plain(without_zeros(name))
    known = select(products.c.id, products.c.key, products.c.sku, products.c.parts)
    ids = [
        row.id
        for row in snapshot.connection.execute(known)
        if wanted in (plain(row.key), without_zeros(row.sku) or None, *map(plain, chain(*row.parts)))
    ]
    return list(products_by_id(snapshot, ids).values()) if len(ids) == 1 else []


def style_named(snapshot: Snapshot, name: str) -> Sequence[ProductRow]:
    """The sizes of one style, or those of every colour of a title."""
    titles = select(products.c.style, products.c.family).where(products.c.style != "").distinct()
    known = snapshot.connection.execute(titles).all()
    for part in (0, 1):
        if styles := {each.style for each in known if fold(each[part]) == fold(name)}:
            sizes = select(products).where(products.c.style.in_(styles)).order_by(products.c.id)
            return snapshot.connection.execute(sizes).all()
    if not known:
        raise BadRequest("This shop has no styles: no title comes in two or more sizes.")
    names = sorted({each.style for each in known})
    near = [each for each in names if fold(name) in fold(each)] or get_close_matches(name, names) or names
    raise BadRequest(f"No style is called '{name}'. There are: {some_of(near, 8)}.")


def products_or_style(snapshot: Snapshot, name: str) -> Sequence[ProductRow]:
    try:
        return products_named(snapshot, name)
    except BadRequest as no_product:
        try:
            return style_named(snapshot, name)
        except BadRequest:
            raise no_product from None


def sharing_notes(name: str, found: Sequence[ProductRow]) -> list[str]:
    if len(found) == 1:
        return []
    return [f"'{name}' fits {len(found):,} products, and all count: {some_of(row.name for row in found)}."]


def products_by_id(snapshot: Snapshot, ids: Collection[int]) -> dict[int, ProductRow]:
    return {
        row.id: row
        for chunk in chunks(ids)
        for row in snapshot.connection.execute(select(products).where(products.c.id.in_(chunk)))
    }


def products_by_key(snapshot: Snapshot, keys: Collection[str]) -> dict[str, ProductRow]:
    return {
        row.key: row
        for chunk in chunks(keys)
        for row in snapshot.connection.execute(select(products).where(products.c.key.in_(chunk)))
    }


def ids_where(snapshot: Snapshot, *conditions: ColumnElement[bool]) -> Numbers:
    chosen = select(products.c.id).where(*conditions).order_by(products.c.id)
    return np.array(snapshot.connection.scalars(chosen).all(), np.int64)


def items_of(snapshot: Snapshot, product_ids: Collection[int] | Numbers) -> NDArray[np.bool_]:
    """For a ledger `Selection`."""
    return np.isin(snapshot.products.product_of_item, np.fromiter(product_ids, np.int64))


def in_category(category: str | None) -> ColumnElement[bool]:
    return true() if category is None else products.c.category_search == fold(category)


def categories(snapshot: Snapshot) -> list[str]:
    spelling = select(func.min(products.c.category)).where(products.c.category != "")
    by_name = spelling.group_by(products.c.category_search).order_by(products.c.category_search)
    return list(snapshot.connection.scalars(by_name))


def category_notes(snapshot: Snapshot, category: str | None) -> list[str]:
    if category is None or snapshot.connection.scalar(select(products.c.id).where(in_category(category))):
        return []
    return [no_such("category", category, categories(snapshot))]


def no_such(what: str, name: str, known: Collection[str]) -> str:
    others = f"It has: {some_of(known, 12)}." if known else f"The imported files name no {what} at all."
    return f"This shop has no {what} '{name}', so nothing matches. {others}"


def one_product(snapshot: Snapshot, name: str) -> ProductRow:
    found = products_named(snapshot, name)
    if len(found) > 1:
        raise BadRequest(
            f"'{name}' fits {len(found):,} products. Give one's id: {some_of(row.key for row in found)}."
        )
    return found[0]


def plainest_name(snapshot: Snapshot, product: ProductRow) -> str:
    """Its SKU if that names it alone, or else its id."""
    is_own = product.sku and [row.id for row in products_named(snapshot, product.sku)] == [product.id]
    return str(product.sku if is_own else product.key)


def supplier_named(snapshot: Snapshot, name: str) -> str:
    """As the products spell it."""
    known = supplier_names(snapshot.connection)
    if fold(name) not in known:
        others = f"There are: {some_of(sorted(known.values()), 12)}." if known else "Give products one first."
        raise BadRequest(f"No product has the supplier '{name}'. {others}")
    return known[fold(name)]
