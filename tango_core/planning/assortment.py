"""The products and their sales, as the forecast takes them."""

from collections.abc import Iterator
from datetime import date

import numpy as np
from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import Period, day_number
from tango_core.domain.plan_settings import Event
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.text import alike, fold
from tango_core.planning.forecast.availability import Span
from tango_core.planning.forecast.bundles import Components
from tango_core.planning.forecast.fit import Catalogue
from tango_core.planning.forecast.history import Integers, Lines, ratio
from tango_core.planning.forecast.promotions import Stretch
from tango_core.planning.forecast.size_curves import Sizes
from tango_core.sales.query import Rows, Selection, rows_in
from tango_core.store.shop_settings import plan_events
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

_FACTS = (
    "id key name sku parts kind status listed category_search stock stock_at sold_since_count sold_out "
    "incoming supplier vendor price cost buying_price lead_time_days case_pack min_order in_fractions "
    "style size sells_like components stock_by_location stock_at_amazon delivered_since_count"
)


def product_rows(snapshot: Snapshot) -> list[ProductRow]:
    """A product's place is its id less 1."""
    columns = (products.c[name] for name in _FACTS.split())
    return list(snapshot.connection.execute(select(*columns).order_by(products.c.id)))


def sold_rows(snapshot: Snapshot, period: Period, *more: str) -> Iterator[tuple[Lines, Rows]]:
    """Simulated orders are not demand. Prices are in minor units."""
    names = ["units_sold", "item", "gross_sales", "discounts", *more]
    for rows in rows_in(snapshot, Selection(period, where={"is_simulated": [0]}), names, by_line=True):
        product, units = (
            snapshot.products.product_of_item.take(rows.narrow("item")),
            rows.quantity("units_sold"),
        )
        price = ratio((rows["gross_sales"] - rows["discounts"]).astype(float), units)
        yield (
            Lines(product.astype(np.int32), rows["day"].astype(np.int32), units, price.astype(np.float32)),
            rows,
        )


def sold_lines(snapshot: Snapshot, period: Period) -> Lines:
    none = Lines(*np.zeros((2, 0), np.int32), *np.zeros((2, 0), np.float32))
    batches = (lines.where(lines.units > 0) for lines, _ in sold_rows(snapshot, period))
    return Lines._make(map(np.concatenate, zip(none, *batches, strict=True)))


def components_of(rows: list[ProductRow]) -> Components:
    """Of the bundles on sale."""
    listed = [(row.id, *part) for row in rows if row.status == "active" for part in row.components or ()]
    bundle, part, units = np.array(listed, float).reshape(-1, 3).T
    return Components(bundle.astype(np.int32), part.astype(np.int32), units)


def catalogue_of(snapshot: Snapshot, rows: list[ProductRow]) -> Catalogue:
    def numbers(texts: Iterator[str]) -> Integers:
        return np.array(alike(["", *texts])[1])

    events = [each for each in plan_events(snapshot.connection) if each.kind == "promotion"]
    return Catalogue(
        is_goods=snapshot.products.is_goods == 1,
        category=numbers(row.category_search for row in rows),
        empty_now=np.array([False, *(row.stock is not None and row.stock <= 0 for row in rows)]),
        sizes=Sizes(numbers(row.style for row in rows), numbers(row.size for row in rows)),
        is_listed=np.array([False, *(row.listed and row.status == "active" for row in rows)], bool),
        sold_out=[Span(row.id, *map(day_of, span)) for row in rows for span in row.sold_out],
        in_fractions=[row.id for row in rows if row.in_fractions],
        promoted=[Stretch(promoted_by(each, rows), day_of(each.start), day_of(each.end)) for each in events],
    )


def promoted_by(event: Event, rows: list[ProductRow]) -> Integers:
    finder = ProductFinder((row.key, row.sku, row.name, row.parts) for row in rows if event.products)
    keys, category = {finder.find(*names) for names in event.products}, fold(event.category)
    chosen = (
        row.id for row in rows if category in ("", row.category_search) and (not keys or row.key in keys)
    )
    return np.fromiter(chosen, np.int64)


def day_of(time: str) -> int:
    return day_number(date.fromisoformat(time[:10]))
