"""A plain table of products, or of something to add to them, such as costs.

A product may have a row for each location, size and colour, and for each cost with its `cost_from`. A row
without a name gives its cost and terms to every size that shares its SKU. A `status` of `hidden`, `private`
or `unpublished` is not offered to shoppers, and `out of stock` without a count is 0.
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from datetime import date
from decimal import Decimal

from tango_core.domain.identity import key_from_sku
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import MAX_LEAD_DAYS, MAX_UNITS, Product, StockCount
from tango_core.domain.spellings import plain
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.plain_columns import ORDER_LINES, PRODUCTS, note_unused_columns
from tango_core.sources.files.formats.plain_labels import label
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable

_FIGURES = ("price", "cost", "stock", "lead_time_days", "case_pack", "min_order")
_HIDDEN = ("unpublished", "hidden", "private", "unlisted")
_IN_STOCK = {"in_stock": True, "instock": True, "out_of_stock": False, "outofstock": False, "sold_out": False}


def _recognise(header: Header) -> Columns | None:
    columns = header.find(PRODUCTS)
    if header.has(ORDER_LINES["order_id"]):
        return None
    # A name alone could be anybody's: a list of customers has a name and a location too.
    is_ours = len(columns) > 1 and ("sku" in columns or ("name" in columns and columns.keys() & _FIGURES))
    return columns if is_ours else None


def _key(sku: str, name: str) -> str:
    if not (cells.identifier(sku) or cells.text(name)):
        raise cells.BadCell(sku, "is empty, and the product has no name. Fill one in, or delete the row.")
    return key_from_sku(cells.identifier(sku), plain(cells.text(name)))


def _read(table: InputTable) -> Iterator[Product]:
    note_unused_columns(table)
    if (name := table.places.columns.get("stock", "")).lower() in ("quantity", "qty"):
        table.log.notes.append(f"'{name}' was read as stock. Sales need an order_id and a date column.")
    numbers, dates = table.numbers(*_FIGURES), table.dates("cost_from")
    for rows in grouped_rows(table, _key, "sku", "name"):
        by_name: dict[str, Product] = {}
        products = [_product(table, row, numbers) for row in rows]
        dated = _dated_costs(rows, products, dates) if "cost_from" in table.filled else []
        _tell_variants_apart(products)
        for row, product in zip(rows, products, strict=True):
            earlier = by_name.setdefault(_name(product), product)
            if earlier is not product:
                _merge(table, row, earlier, product)
        for product in by_name.values():
            product.shares_sku = len(by_name) > 1
        catalogue.remark_on_stand_ins(table, list(by_name.values()))
        yield from by_name.values()
        for product, since, cost in dated:
            yield replace(by_name[_name(product)], stock=(), cost=cost, cost_from=since)


def _name(product: Product) -> str:
    return plain(variant_name(product.title or "", product.options))


def _dated_costs(
    rows: list[Row], products: list[Product], dates: Dates
) -> list[tuple[Product, date, Decimal]]:
    """Takes them out of the products, whose rows may then be alike. A later row may give only its cost."""
    dated: dict[tuple[str, date], tuple[Product, date, Decimal]] = {}
    for row, product in zip(rows, products, strict=True):
        if (moment := row.read(dates.moment, "cost_from")) and product.cost:
            found = dated.setdefault((_name(product), moment.date()), (product, moment.date(), product.cost))
            if found[2] != product.cost:
                raise row.refusal(
                    "cost", "an earlier row gives another cost from that day. Keep one of them."
                )
            product.cost = None
    if dated and len({_name(each) for each in products} - {""}) <= 1:
        for name in (each.name for each in fields(Product)):
            stated = [value for each in products if (value := getattr(each, name)) not in (None, ())]
            for each in products:
                if stated and getattr(each, name) in (None, ()):
                    setattr(each, name, stated[0])
    return sorted(dated.values(), key=lambda each: each[1])


def _tell_variants_apart(products: list[Product]) -> None:
    """Rows with one SKU and name are variants if they state different sizes or colours."""
    sizes, colors = ({getattr(each, field) for each in products} - {None} for field in ("size", "color"))
    if len(sizes) < 2 and len(colors) < 2:
        for each in products:
            each.size, each.color = min(sizes, default=None), min(colors, default=None)
    elif len({each.title for each in products}) < len(products):
        for each in products:
            each.options = [option for option in (each.size, each.color) if option]
            each.title = each.title or each.sku


def _product(table: InputTable, row: Row, numbers: Numbers) -> Product:
    def count(field: str, most: int = MAX_UNITS) -> int | None:
        value = row.read(numbers.whole, field)
        if value and value < 0:
            raise row.refusal(field, f"{value} is below zero. Correct it, or leave the cell empty.")
        if value and value > most:
            raise row.refusal(field, f"{value:,} is more than Tango takes ({most:,}). Correct it.")
        return value

    quantity = catalogue.stock(row, numbers, "stock")
    return Product(
        "table",
        table.as_of,
        sku=row.read(cells.identifier, "sku") or None,
        title=row.text("name") or None,
        description=row.read(catalogue.description, "description") or None,
        category=row.text("category") or None,
        vendor=row.text("vendor") or None,
        tags=row.read(catalogue.tags, "tags") or None,
        status=row.read(catalogue.status, "status"),
        published=_published(row),
        in_stock=_IN_STOCK.get(row.read(cells.keyword, "status")),
        price=catalogue.price(row, numbers, "price"),
        cost=catalogue.cost(row, numbers, "cost"),
        supplier=row.text("supplier") or None,
        lead_time_days=count("lead_time_days", MAX_LEAD_DAYS),
        case_pack=count("case_pack") or None,
        min_order=count("min_order"),
        size=row.read(label, "size") or None,
        color=row.read(label, "color") or None,
        stock=() if quantity is None else [StockCount(quantity, table.as_of, row.text("location"))],
    )


def _published(row: Row) -> bool | None:
    if row.read(cells.keyword, "status") in _HIDDEN:
        return False
    stated = row.read(cells.flag, "published")
    # Stated outright, so that it replaces an earlier file's "hidden".
    return True if stated is None and row.read(catalogue.status, "status") == "active" else stated


def _merge(table: InputTable, row: Row, earlier: Product, again: Product) -> None:
    """A product may have a row for each location."""
    places = {count.location for count in earlier.stock}
    is_elsewhere = bool(row.text("location")) and row.text("location") not in places
    agrees = replace(again, sku=earlier.sku, title=earlier.title, stock=earlier.stock) == earlier
    if not agrees or not (is_elsewhere or set(again.stock) <= set(earlier.stock)):
        field = "sku" if again.sku else "name"
        raise row.refusal(field, "an earlier row gives this product other figures. Keep one of the rows.")
    if is_elsewhere:
        earlier.stock = [*earlier.stock, *again.stock]
    elif not row.text("cost_from"):
        table.log.skipped["repeated row"] += 1


FORMAT = Format("Table of products", _recognise, _read, ("sku", "name", *PRODUCTS))
