"""WooCommerce's products export. A row that only groups others is a product if it holds their stock.

Simple products and variations are products, at their sale price while that runs. A variable product that
holds stock is one product with the variations that draw on it, as in a sync. Blank stock is not tracked,
unless the product is marked out of stock.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from tango_core.domain.identity import product_key
from tango_core.domain.product_match import split_options
from tango_core.domain.records import Product, ProductStatus, StockCount
from tango_core.domain.variants import look_by_names
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.plain_labels import label
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import Format, InputTable

_SALE_DAYS = ("Date sale price starts", "Date sale price ends")
_FIGURES = ("Regular price", "Sale price", "Stock", "cost")
_OTHERS = ("ID", "Type", "SKU", "Name", "Published", "Description", "Categories", "Tags", "Parent")
_ATTRIBUTES = {f"Attribute {n} name": f"Attribute {n} value(s)" for n in range(1, 6)}
_COLUMNS = {
    name: name for name in (*_ATTRIBUTES, *_ATTRIBUTES.values(), *_SALE_DAYS, *_FIGURES, *_OTHERS)
} | {
    "cost": "Cost of goods, Meta: _wc_cog_cost, Meta: _alg_wc_cog_cost",
    "vendor": "Brands",
    "in_stock": "In stock?",
    "visibility": "Visibility in catalog, Visibility in catalogue",
}
_GROUPINGS = {"variable", "variable_subscription", "grouped", "external"}
_NOT_SOLD = "variable, grouped or external product, which is not itself sold"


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


def _rows(table: InputTable) -> Iterator[Row]:
    return (row for batch in table.batches() for row in batch.rows(0, len(batch)))


def _read(table: InputTable) -> Iterator[Product]:
    numbers, dates = table.numbers(*_FIGURES), table.dates(*_SALE_DAYS)
    groupings = [
        _product(table, row, numbers, dates) for row in _rows(table) if "variable" in row.read(_types, "Type")
    ]
    parents = {
        name: at
        for at, each in enumerate(groupings)
        for name in (each.sku, (each.id or "").replace("woocommerce", "id"))
        if name
    }
    # By parent, the variations that draw on its stock.
    pools: dict[int, list[Product]] = {}
    for row in _rows(table):
        table.log.rows += 1
        if row.read(_types, "Type") & _GROUPINGS:
            table.log.skipped[_NOT_SOLD] += 1
            continue
        product = _product(table, row, numbers, dates)
        if (at := parents.get(row.read(cells.identifier, "Parent"))) is not None:
            _inherit(product, groupings[at])
            pool = pools.setdefault(at, [])
            if groupings[at].stock and not product.stock:
                product.in_stock = None
                pool.append(product)
        catalogue.remark_on_stand_ins(table, [product])
        yield product
    for at, parent in enumerate(groupings):
        if parent.stock and (pools.get(at) or at not in pools):
            table.log.skipped -= Counter([_NOT_SOLD])
            yield _pooled(parent, pools[at]) if at in pools else parent


def _pooled(parent: Product, variations: list[Product]) -> Product:
    """As a sync has it: one product, so that the stock counts once and all their sales draw on it."""
    costs = {each.cost for each in variations}
    skus = sorted({each.sku for each in variations if each.sku and each.sku != parent.sku})
    return replace(
        parent,
        aliases=[key for each in variations if (key := product_key(each)) != product_key(parent)],
        price=min((each.price for each in variations if each.price is not None), default=None),
        cost=costs.pop() if len(costs) == 1 else None,
        tags=[*(parent.tags or ()), *skus],
    )


def _inherit(variation: Product, parent: Product) -> None:
    for name in ("category", "vendor", "tags", "description", "cost"):
        setattr(variation, name, getattr(variation, name) or getattr(parent, name))
    if parent.status == "draft":
        variation.status = "draft"
    if parent.published is False:
        variation.published = False
    title, options = split_options(variation.title or "")
    if title == parent.title:
        variation.title, variation.options = title, options


def _product(table: InputTable, row: Row, numbers: Numbers, dates: Dates) -> Product:
    number = row.read(cells.identifier, "ID").removesuffix(".0")
    is_pooled = row.read(cells.keyword, "Stock") == "parent"
    quantity = None if is_pooled else catalogue.stock(row, numbers, "Stock")
    if not (number or row.text("Name") or row.text("SKU")):
        raise row.refusal("Name", "the product has no id, SKU or name. Fill one in, or delete the row.")
    # A variable product lists the values of all its variations.
    pairs = [(row.read(label, name), row.read(label, value)) for name, value in _ATTRIBUTES.items()]
    size, color = look_by_names((name, value) for name, value in pairs if ", " not in value)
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
        kind="gift_card" if any("gift_card" in each for each in row.read(_types, "Type")) else None,
        published=row.read(cells.keyword, "visibility") != "hidden"
        if "visibility" in table.columns
        else None,
        in_stock=_in_stock(row),
        ships="virtual" not in row.read(_types, "Type"),
        price=_price(row, table.as_of, numbers, dates),
        cost=catalogue.cost(row, numbers, "cost"),
        tracked=quantity is not None if "Stock" in table.columns else None,
        stock=() if quantity is None else [StockCount(quantity, table.as_of)],
        size=size if any(map(any, pairs)) else None,
        color=color if any(map(any, pairs)) else None,
    )


def _status(row: Row, numbers: Numbers) -> ProductStatus | None:
    """1 is published. Private, draft and pending products have other numbers."""
    state = row.read(cells.flag if row.text("Published").isalpha() else numbers.whole, "Published")
    return None if state is None else "active" if state == 1 else "draft"


def _in_stock(row: Row) -> bool | None:
    """What can be ordered for later delivery is not sold out."""
    return row.text("in_stock") == "backorder" or row.read(
        lambda cell: cells.flag(cell.removesuffix(".0")), "in_stock"
    )


def _price(row: Row, as_of: datetime, numbers: Numbers, dates: Dates) -> Decimal | None:
    regular, reduced = (catalogue.price(row, numbers, field) for field in ("Regular price", "Sale price"))
    starts, ends = (row.read(dates.moment, field) or as_of for field in _SALE_DAYS)
    return reduced if reduced is not None and starts.date() <= as_of.date() <= ends.date() else regular


FORMAT = Format("WooCommerce products", _recognise, _read, ("Type", "Name"))
