"""Amazon's FBA inventory reports: a row for each SKU that it holds.

It gives the stock at Amazon, and what is on its way there.
"""

from collections.abc import Iterator

from tango_core.domain.records import AMAZON_STOCK, AT_AMAZON, Product, StockCount
from tango_core.sources.files import cells
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable

_INBOUND = (
    "inbound-quantity",
    *(f"afn-inbound-{step}-quantity" for step in ("working", "shipped", "receiving")),
)
_OTHERS = (
    "snapshot-date",
    "sku",
    "product-name",
    "your-price",
    "currency",
    "marketplace",
    "afn-listing-exists",
)
_COLUMNS = {name: name for name in (*_INBOUND, *_OTHERS)} | {"stock": "available, afn-fulfillable-quantity"}


def _recognise(header: Header) -> Columns | None:
    if not header.has("fnsku", "asin", "available, afn-fulfillable-quantity, inv-age-0-to-90-days"):
        return None
    needing(header, "an FBA inventory report", "sku", _COLUMNS["stock"])
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Product]:
    numbers = table.numbers("stock", "your-price", *_INBOUND, usual="point")
    is_american = {site.strip() for site in table.distinct("marketplace")} == {"US"}
    dates = table.dates("snapshot-date", usual="mdy" if is_american else None)
    for rows in grouped_rows(table, cells.required_identifier, "sku"):
        times = [
            table.options.as_of or row.read(dates.moment, "snapshot-date") or table.as_of for row in rows
        ]
        # A SKU has a row for each site that offers it, and Europe's sites draw on one stock.
        at, row = max(zip(times, rows, strict=True), key=lambda each: each[0])
        if row.read(cells.flag, "afn-listing-exists") is False:
            table.log.skipped["product that Amazon does not ship"] += len(rows)
            continue
        currency = row.read(cells.currency, "currency")
        table.log.currency = table.log.currency or currency
        place = f"{AT_AMAZON} {row.text('marketplace')}".strip()
        yield Product(
            AMAZON_STOCK,
            at,
            sku=row.read(cells.identifier, "sku"),
            title=row.text("product-name") or None,
            price=catalogue.price(row, numbers, "your-price") or None,
            currency=currency or None,
            stock=[StockCount(row.read(numbers.quantity, "stock") or 0, at, place)],
            incoming=sum(row.read(numbers.quantity, field) or 0 for field in _INBOUND),
        )


FORMAT = Format("Amazon FBA inventory", _recognise, _read, ("sku", "stock"))
