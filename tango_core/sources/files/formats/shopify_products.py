"""Shopify's products export, with the older or the newer header: a row per variant or picture.

It gives variants, prices, costs, and stock if the file has it. Without an inventory tracker, stock is unknown
and not zero. Stock of 9999 is kept, and reported as a likely stand-in. A cost of 0 is unknown.
"""

from collections.abc import Iterator
from dataclasses import replace

from tango_core.domain.identity import product_key
from tango_core.domain.records import Product, StockCount
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {
    "handle": "Handle, URL handle",
    "title": "Title",
    "description": "Body (HTML), Description",
    "vendor": "Vendor",
    "type": "Type, Custom Product Type",
    "taxonomy": "Product Category, Standardized Product Type",
    "tags": "Tags",
    "status": "Status",
    "published": "Published, Published on online store",
    "gift_card": "Gift Card",
    "sku": "Variant SKU, SKU",
    "price": "Variant Price, Price",
    "cost": "Cost per item",
    "tracker": "Variant Inventory Tracker, Inventory tracker",
    "stock": "Variant Inventory Qty, Inventory quantity",
    "ships": "Variant Requires Shipping, Requires shipping",
} | {name: name for name in (*catalogue.OPTIONS, *catalogue.OPTION_NAMES)}


def _recognise(header: Header) -> Columns | None:
    is_ours = header.has(
        _COLUMNS["handle"], "Option1 Value, Variant SKU, Variant Price, Body (HTML), URL handle"
    )
    return header.find(_COLUMNS) if is_ours else None


def _read(table: InputTable) -> Iterator[Product]:
    numbers = table.numbers("price", "cost", "stock")
    if "title" not in table.filled:
        table.log.notes.append("The file has no titles, so it can only add to products from another file.")
    if "tracker" in table.columns.keys() - table.filled:
        table.log.notes.append("Shopify tracks the stock of none of these products, so it is unknown.")
    elif "stock" not in table.filled:
        table.log.notes.append("The file has no stock figures. Shopify's inventory export has them.")
    for rows in grouped_rows(table, catalogue.handle, "handle"):
        family = _family(table, next((row for row in rows if row.text("title")), rows[0]))
        family.option_names = catalogue.option_names(rows)
        variants: dict[str, Product] = {}
        for row in rows:
            if not any(map(row.text, (*catalogue.OPTIONS, "sku", "price"))):
                table.log.skipped["row with only a picture"] += 1
                continue
            variant = _variant(table, family, row, numbers)
            earlier = variants.setdefault(product_key(variant), variant)
            if earlier != variant:
                raise row.refusal(
                    "handle", "an earlier row has the same handle and options. Delete one, or export again."
                )
            if earlier is not variant:
                table.log.skipped["repeated row"] += 1
        catalogue.remark_on_stand_ins(table, list(variants.values()))
        yield from variants.values()


def _family(table: InputTable, head: Row) -> Product:
    """What all variants share. A column that the file lacks says nothing; an empty cell clears the fact."""
    stated = table.columns.keys() if head.text("title") else set[str]()
    taxonomy = head.text("taxonomy").rpartition(">")[2].strip()
    category = head.text("type") or (taxonomy if taxonomy != "Uncategorized" else "")
    return Product(
        "shopify-products",
        table.as_of,
        handle=head.read(catalogue.handle, "handle"),
        title=head.text("title") or None,
        description=head.read(catalogue.description, "description") if "description" in stated else None,
        category=category if stated & {"type", "taxonomy"} else None,
        vendor=head.text("vendor") if "vendor" in stated else None,
        tags=head.read(catalogue.tags, "tags") if "tags" in stated else None,
        status=head.read(catalogue.status, "status"),
        # An unlisted product is seen only by those who have its link.
        published=head.read(cells.keyword, "status") != "unlisted" and head.read(cells.flag, "published"),
        kind="gift_card" if head.read(cells.flag, "gift_card") else None,
    )


def _variant(table: InputTable, family: Product, row: Row, numbers: Numbers) -> Product:
    tracked = bool(row.text("tracker")) if "tracker" in table.columns else None
    quantity = None if tracked is False else catalogue.stock(row, numbers, "stock")
    return replace(
        family,
        options=catalogue.options(row),
        sku=row.read(cells.identifier, "sku") if "sku" in table.columns else None,
        ships=row.read(cells.flag, "ships"),
        price=catalogue.price(row, numbers, "price"),
        cost=catalogue.cost(row, numbers, "cost"),
        tracked=tracked,
        stock=() if quantity is None else [StockCount(quantity, table.as_of)],
    )


FORMAT = Format("Shopify products", _recognise, _read, ("handle", "title"))
