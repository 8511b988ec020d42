"""WooCommerce's products export. Simple products and variations are sold; other rows only group them."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from tango_core.domain.matching import split_options
from tango_core.domain.records import Product, ProductStatus, StockCount
from tango_core.domain.text import counted
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import Format, Table

_SALE_DAYS = ("Date sale price starts", "Date sale price ends")
_FIGURES = ("Regular price", "Sale price", "Stock", "cost")
_OTHERS = ("ID", "Type", "SKU", "Name", "Published", "Description", "Categories", "Tags", "Parent")
_COLUMNS = {name: name for name in (*_SALE_DAYS, *_FIGURES, *_OTHERS)} | {
    "cost": "Cost of goods, Meta: _wc_cog_cost, Meta: _alg_wc_cog_cost",
    "vendor": "Brands",
}
_GROUPINGS = {"variable", "variable_subscription", "grouped", "external"}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Regular price", "Type", "In stock?, Published, Parent"):
        return None
    needing(header, "a WooCommerce products export", "Name")
    return header.find(_COLUMNS)


def _types(cell: str) -> set[str]:
    return set(map(cells.keyword, cell.split(",")))


def _category(cell: str) -> str:
    """The last level of the first one in `A > B, C`. A comma inside a name has a backslash."""
    first = cell.replace("\\,", "\0").partition(",")[0].replace("\0", ",")
    name = cells.text(first.rpartition(">")[2])
    return "" if name == "Uncategorized" else name


def _rows(table: Table) -> Iterator[Row]:
    return (row for batch in table.batches() for row in batch.rows(0, len(batch)))


def _read(table: Table) -> Iterator[Product]:
    numbers, dates = table.numbers(*_FIGURES), table.dates(*_SALE_DAYS)
    groupings = [
        _product(table, row, numbers, dates) for row in _rows(table) if "variable" in row.read(_types, "Type")
    ]
    parents = {
        name: each
        for each in groupings
        for name in (each.sku, (each.id or "").replace("woocommerce", "id"))
        if name
    }
    for row in _rows(table):
        table.log.rows += 1
        if row.read(_types, "Type") & _GROUPINGS:
            table.log.skipped["variable, grouped or external product, which is not itself sold"] += 1
            continue
        product = _product(table, row, numbers, dates)
        if parent := parents.get(row.read(cells.identifier, "Parent")):
            _inherit(product, parent)
        catalogue.remark_on_stand_ins(table, [product])
        yield product
    if held := [int(count.quantity or 0) for parent in groupings for count in parent.stock]:
        table.log.notes.append(
            f"Left out of stock: {counted(sum(held), 'unit')} counted on "
            f"{counted(len(held), 'variable product')}, because the file does not say "
            "which variations they are."
        )


def _inherit(variation: Product, parent: Product) -> None:
    for name in ("category", "vendor", "tags", "description", "cost"):
        setattr(variation, name, getattr(variation, name) or getattr(parent, name))
    if parent.status == "draft":
        variation.status = "draft"
    title, options = split_options(variation.title or "")
    if title == parent.title:
        variation.title, variation.options = title, options


def _product(table: Table, row: Row, numbers: Numbers, dates: Dates) -> Product:
    number = row.read(cells.identifier, "ID").removesuffix(".0")
    is_pooled = row.read(cells.keyword, "Stock") == "parent"
    quantity = None if is_pooled else catalogue.stock(row, numbers, "Stock")
    if not (number or row.text("Name") or row.text("SKU")):
        raise row.refusal("Name", "the product has no id, SKU or name. Fill one in, or delete the row.")
    return Product(
        "woocommerce-products",
        table.as_of,
        id=f"woocommerce:{number}" if number else None,
        sku=row.read(cells.identifier, "SKU") if "SKU" in table.columns else None,
        title=row.text("Name") or None,
        description=row.read(lambda cell: catalogue.description(cell.replace("\\n", "\n")), "Description")
        or None,
        category=row.read(_category, "Categories") or None,
        vendor=row.text("vendor") or None,
        tags=row.read(catalogue.tags, "Tags") or None,
        status=_status(row, numbers),
        ships="virtual" not in row.read(_types, "Type"),
        price=_price(row, table.as_of, numbers, dates),
        cost=catalogue.cost(row, numbers, "cost"),
        tracked=quantity is not None if "Stock" in table.columns else None,
        stock=() if quantity is None else [StockCount(quantity, table.as_of)],
    )


def _status(row: Row, numbers: Numbers) -> ProductStatus | None:
    """1 is published. Private, draft and pending products have other numbers."""
    state = row.read(cells.flag if row.text("Published").isalpha() else numbers.whole, "Published")
    return None if state is None else "active" if state == 1 else "draft"


def _price(row: Row, as_of: datetime, numbers: Numbers, dates: Dates) -> Decimal | None:
    regular, reduced = (catalogue.price(row, numbers, field) for field in ("Regular price", "Sale price"))
    starts, ends = (row.read(dates.moment, field) or as_of for field in _SALE_DAYS)
    return reduced if reduced is not None and starts.date() <= as_of.date() <= ends.date() else regular


FORMAT = Format("WooCommerce products", _recognise, _read, ("Type", "Name"))
