"""Shopify's inventory export: long, with a row per location, or wide, with a column for each.

It gives the available stock. `not stocked` is unknown, not zero.
"""

from collections.abc import Iterator

from tango_core.domain.records import Product, StockCount
from tango_core.sources.files import cells
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_VARIANT = {"handle": "Handle", "title": "Title", "sku": "SKU"} | {
    name: name for name in (*catalogue.OPTIONS, *catalogue.OPTION_NAMES)
}
_AVAILABLE = "Available, Available (not editable), Available (current)"
_LONG = {"location": "Location", "stock": f"{_AVAILABLE}, On hand (current), On hand, On hand (not editable)"}
_NOT_PLACES = ("HS Code", "COO")
# Marks the field of a wide file's location, which the shop may have named anything.
_AT = "at "


def _recognise(header: Header) -> Columns | None:
    if not header.has("Handle") or header.has("Variant Price, Price"):
        return None
    if header.has("Location"):
        if not header.has(_LONG["stock"]):
            raise Unsuitable("is a Shopify inventory export without its 'Available' column. Export it again.")
        return header.find(_VARIANT | _LONG)
    if not header.has("COO, HS Code"):
        return None
    columns = header.find(_VARIANT)
    taken = {*columns.values(), *map(header.position, _NOT_PLACES)}
    return columns | {_AT + name: at for at, name in enumerate(header.names) if name and at not in taken}


def _locations(table: InputTable) -> Iterator[str]:
    """A column with words and no count is somebody's remarks."""
    for field in table.columns:
        if not field.startswith(_AT):
            continue
        if field in table.filled and not any(map(catalogue.is_stock, table.distinct(field))):
            table.remark("Columns not read, as they hold no stock: {}.", field.removeprefix(_AT))
        else:
            yield field


def _read(table: InputTable) -> Iterator[Product]:
    counts = ["stock"] if "stock" in table.columns else list(_locations(table))
    numbers = table.numbers(*counts)
    if "stock" in counts and not table.header.has(_AVAILABLE):
        table.log.notes.append("The file has no 'Available' column, so stock includes units already sold.")
    for rows in grouped_rows(table, catalogue.handle, "handle"):
        title = next(filter(None, (row.text("title") for row in rows)), None)
        names = catalogue.option_names(rows)
        variants: dict[tuple[str, ...], Product] = {}
        for row in rows:
            options = tuple(catalogue.options(row))
            sku = row.read(cells.identifier, "sku") if "sku" in table.columns else None
            handle = row.read(catalogue.handle, "handle")
            listed = Product(
                "shopify-inventory", table.as_of, None, handle, options, sku, title=title, option_names=names
            )
            variant = variants.setdefault(options, listed)
            for field in counts:
                place = row.text("location") if field == "stock" else field.removeprefix(_AT)
                count = StockCount(catalogue.stock(row, numbers, field), table.as_of, place)
                if count not in variant.stock and any(each.location == place for each in variant.stock):
                    raise row.refusal(
                        field, "an earlier row gives this variant other stock here. Delete one."
                    )
                if count not in variant.stock:
                    variant.stock = [*variant.stock, count]
        catalogue.remark_on_stand_ins(table, list(variants.values()))
        yield from variants.values()


FORMAT = Format("Shopify inventory", _recognise, _read, ("handle", "title"))
