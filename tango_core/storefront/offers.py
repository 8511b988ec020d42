"""Searches the products that are on sale."""

from collections.abc import Iterable
from datetime import date

from sqlalchemy import bindparam, func, select

from tango_core.catalog.lookup import ProductRow, products_by_id
from tango_core.catalog.models import LOW_STOCK, ProductQuery
from tango_core.catalog.product_list import best_matches
from tango_core.catalog.stock import IS_GOODS, ON_SALE
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import from_micros
from tango_core.domain.replies import Header
from tango_core.domain.spellings import searchable
from tango_core.domain.text import clip, counted, some_of
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products
from tango_core.storefront.models import (
    Availability,
    FoundProducts,
    OneProduct,
    ProductAvailability,
    SearchQuery,
    ShownProduct,
)

_ON_SALE = (products.c.listed == 1) & (products.c.published == 1) & IS_GOODS & ON_SALE
# Building a statement takes longer than running these.
_BY_KEY, _BY_SKU = (
    select(products).where(_ON_SALE, column == bindparam("wanted")).limit(2)
    for column in (products.c.key, products.c.sku_search)
)
_COUNTED_AT = select(func.max(products.c.stock_at)).where(_ON_SALE)
_USUAL_ROWS = 20
_TEXT_LENGTH = 300
_FRESH_DAYS = 2


def search_products(snapshot: Snapshot, query: SearchQuery) -> FoundProducts:
    wanted = ProductQuery(search=query.query, category=query.category, max_price=query.max_price)
    found, pager = (
        [row[0] for row in best_matches(snapshot, wanted, _ON_SALE)],
        snapshot.pager(query, _USUAL_ROWS),
    )
    rows = products_by_id(snapshot, found[pager.window])
    page, paging = pager.take(
        (_shown(rows[number], short=True) for number in found[pager.window]), len(found)
    )
    notes = []
    if not found:
        named = select(products.c.category).where(_ON_SALE, products.c.category != "").distinct()
        categories = some_of(sorted(snapshot.connection.scalars(named)), 20)
        notes.append("Nothing on sale matches." + f" The categories are: {categories}." * bool(categories))
    return FoundProducts(**shopper_header(snapshot, notes, pager.notes), **paging, products=page)


def products_on_sale(snapshot: Snapshot) -> list[ShownProduct]:
    chosen = select(products).where(_ON_SALE).order_by(products.c.id)
    return [_shown(row, short=False) for row in snapshot.connection.execute(chosen)]


def check_availability(snapshot: Snapshot, query: OneProduct) -> ProductAvailability:
    row = product_on_sale(snapshot, query.product_id)
    notes = ["Its stock is not tracked, which does not mean that it is sold out."] * (row.stock is None)
    return ProductAvailability(
        **shopper_header(snapshot, notes),
        product_id=row.key,
        name=row.name,
        price=from_micros(row.price),
        price_is_last_sold=bool(row.price_is_last_sold) or None,
        status=_availability(row),
        quantity=row.stock and max(row.stock, 0),
    )


def product_on_sale(snapshot: Snapshot, name: str) -> ProductRow:
    """By id, or by a SKU that only it has. A draft gets the same refusal as a product that does not exist."""
    for way, wanted in ((_BY_KEY, name), (_BY_SKU, searchable(name))):
        found = snapshot.connection.execute(way, {"wanted": wanted}).all()
        if len(found) == 1:
            return found[0]
    raise BadRequest(f"No product on sale has the id '{name}'. `search_products` gives the ids.")


def shopper_header(snapshot: Snapshot, *notes: Iterable[str]) -> Header:
    """The usual one would tell when the last order came. This one is dated by the stock count."""
    counted_at = snapshot.connection.scalar(_COUNTED_AT)
    standing = ["This is invented demo data."] if snapshot.demo else []
    if counted_at and (age := (snapshot.today - date.fromisoformat(counted_at[:10])).days) > _FRESH_DAYS:
        standing.append(f"Stock was last counted {counted(age, 'day')} ago.")
    all_notes = [*standing, *snapshot.readings, *(note for some in notes for note in some)]
    return Header(shop=snapshot.name, currency=snapshot.currency, as_of=counted_at, notes=all_notes)


def _availability(row: ProductRow) -> Availability:
    if row.stock is None:
        return "unknown"
    return "out_of_stock" if row.stock <= 0 else "low_stock" if row.stock <= LOW_STOCK else "in_stock"


def _shown(row: ProductRow, short: bool) -> ShownProduct:
    name, description = (clip(text, _TEXT_LENGTH) if short else text for text in (row.name, row.description))
    return ShownProduct(
        product_id=row.key,
        name=name,
        price=from_micros(row.price),
        price_is_last_sold=bool(row.price_is_last_sold) or None,
        category=row.category,
        description=description,
        availability=_availability(row),
    )
