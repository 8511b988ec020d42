"""Square's item library: a row per variation, with columns for each location.

It gives prices, costs and stock.
"""

import re
from collections.abc import Iterator

from tango_core.domain.records import Product, StockCount
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import Format, InputTable

_NAMES = (
    "Token",
    "Item Name",
    "Variation Name",
    "SKU",
    "Description",
    "Price",
    "Archived",
    "Reporting Category",
)
_COLUMNS = {name: name for name in _NAMES} | {
    "categories": "Categories, Category",
    "cost": "Default Unit Cost",
    "supplier": "Default Vendor Name",
    "online": "Square Online Item Visibility",
}
_STOCK = re.compile("current quantity ?(.*)", re.IGNORECASE)
# Marks the field of a location's stock.
_AT = "at "
# What Square adds to the name of a category that another has too.
_TOKEN = re.compile(r" \([A-Z0-9]{24}\)")


def _recognise(header: Header) -> Columns | None:
    if not header.has("Token", "Item Name", "Variation Name"):
        return None
    stock = {_AT + found[1]: at for at, name in enumerate(header.names) if (found := _STOCK.fullmatch(name))}
    return header.find(_COLUMNS) | stock


def _read(table: InputTable) -> Iterator[Product]:
    places = [field for field in table.columns if field.startswith(_AT)]
    numbers = table.numbers("Price", "cost", *places, usual="point")
    for batch in table.batches():
        table.log.rows += len(batch)
        for row in batch.rows(0, len(batch)):
            product = _product(table, row, numbers)
            counts = [
                StockCount(catalogue.stock(row, numbers, x), table.as_of, x.removeprefix(_AT)) for x in places
            ]
            product.stock = counts if any(count.quantity is not None for count in counts) else ()
            yield product


def _product(table: InputTable, row: Row, numbers: Numbers) -> Product:
    if not (title := row.text("Item Name")):
        raise row.refusal("Item Name", "the name is missing. Fill it in, or delete the row.")
    token, variation = row.read(cells.identifier, "Token"), row.text("Variation Name")
    category = row.text("Reporting Category") or re.split(r"(?<!\\), ?", row.text("categories"))[0]
    is_variable = row.read(cells.keyword, "Price") == "variable"
    return Product(
        "square-library",
        table.as_of,
        id=f"square:{token}" if token else None,
        options=[] if variation in ("", "Regular") else [variation],
        sku=row.read(cells.identifier, "SKU"),
        title=title,
        description=row.read(catalogue.description, "Description") or None,
        category=_TOKEN.sub("", category).replace("\\", "") or None,
        status="archived" if row.read(cells.keyword, "Archived") in ("y", "yes", "true") else "active",
        published=row.read(cells.keyword, "online") not in ("hidden", "unavailable"),
        price=None if is_variable else catalogue.price(row, numbers, "Price"),
        cost=catalogue.cost(row, numbers, "cost"),
        supplier=row.text("supplier") or None,
    )


FORMAT = Format("Square item library", _recognise, _read, ("Token", "Item Name"))
