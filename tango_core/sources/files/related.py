"""A shop that is split across tables of orders, their items, products, customers and the like.

- They are imported together, as files, sheets or a database. Customers, products, stock, categories, brands
  and returns join the orders by their ids, and a bare `id` is read by its table's name.
- A database's tables must be named for what they hold, such as `orders`, `order_items`, `products`,
  `customers` and `stocks`.
- Items without a quantity are one unit a row. Without a price their revenue is unknown, as the product's
  price today is not used.
- An order without items is stored and is no sale. An item without its order, or one id with two different
  rows, is refused.
- `customer_unique_id` names the person in place of `customer_id`.
- An order's shipping, tax, `discount amount` and totals are for the whole order, and are checked as in one
  table.
- A table of `order id` and `returned` refunds those orders in full, on their own day.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from tango_core.sources.files.containers.sheet import Candidate, Sheet
from tango_core.sources.files.formats import plain_orders, plain_products
from tango_core.sources.files.formats.plain_columns import (
    ITEM_LABELS,
    NO_LINES,
    ORDER_LABELS,
    ORDER_LINES,
    PRODUCTS,
)
from tango_core.sources.files.header import Header, Synonyms
from tango_core.sources.files.joins import Joined, Lookup
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.part import Part
from tango_core.sources.files.source import FileSource

Role = Literal["items", "orders", "returns", "customers", "products", "stocks", "categories", "brands"]
_TITLES: dict[Role, str] = {
    "items": r"(order|sale|invoice)s?_?(item|line|detail|product|line_?item)s?|line_?items?",
    "returns": "returns?|returned_orders",
    "orders": "orders?|invoices?|sales",
    "customers": "customers?|clients?|users",
    "stocks": "stocks?|inventory|inventories",
    "products": "products?|^items|^articles",
    "categories": "(product_)?categor(y|ies)",
    "brands": "brands?",
}
# What a bare `id` and `name` are in each.
_OWN: dict[Role, dict[str, str]] = {
    "orders": {"id": "order id"},
    "customers": {"id": "customer id", "name": "customer name"},
    "products": {"id": "product id"},
    "categories": {"id": "category id", "name": "category"},
    "brands": {"id": "brand id", "name": "brand name"},
}


def _of(synonyms: Synonyms, fields: str) -> dict[str, str]:
    return {field: synonyms[field] for field in fields.split()}


_PRODUCT = {"product": f"product id, variant id, {ORDER_LINES['sku']}"}
_BUYER = _of(ORDER_LINES, "customer email city region country") | {
    "first_name": "first name, given name",
    "last_name": "last name, surname, family name",
}
_CUSTOMER = {"customer_ref": f"{ORDER_LINES['customer_id']}, user id"}
_KINDS = {"category_id": "category id", "brand_id": "brand id"}
_FIELDS: dict[Role, dict[str, str]] = {
    "items": _of(ORDER_LINES, "order_id")
    | _PRODUCT
    | _of(ORDER_LINES, "name quantity price discount net_price line_shipping tax tax_rate category")
    | {"line_total": ", ".join(_of(ORDER_LINES, "line_total subtotal total").values())}
    | ITEM_LABELS,
    "orders": _of(
        ORDER_LINES, "order_id date time status payment currency channel paid_at shipped_at delivered_at"
    )
    | _of(ORDER_LINES, "cancelled refund refunded_at")
    | _CUSTOMER
    | _BUYER
    | {
        "order_shipping": ORDER_LINES["shipping"],
        "order_discount": "discount amount, order discount",
        "order_tax": ORDER_LINES["tax"],
        "order_subtotal": "subtotal, order subtotal",
        "order_total": f"{ORDER_LINES['order_total']}, {ORDER_LINES['total']}, amount",
    }
    | ORDER_LABELS,
    "returns": _of(ORDER_LINES, "order_id") | {"returned": "returned"},
    "customers": _CUSTOMER | {"person": "customer unique id"} | _BUYER,
    "products": _PRODUCT | _KINDS | PRODUCTS,
    "stocks": _PRODUCT | _of(PRODUCTS, "stock location"),
    "categories": {"category_id": "category id", "category": PRODUCTS["category"]},
    "brands": {"brand_id": "brand id", "vendor": f"brand name, {PRODUCTS['vendor']}"},
}
_NEEDED: dict[Role, tuple[str, ...]] = {
    "items": ("order_id", "product"),
    "returns": ("order_id", "returned"),
    "orders": ("order_id", "date"),
    "stocks": ("product", "stock"),
    "products": ("product",),
    "customers": ("customer_ref",),
    "categories": ("category_id", "category"),
    "brands": ("brand_id", "vendor"),
}
_SAME_ORDER = "no orders table has this order. Import the orders file that goes with this one."


def titled_role(sheet: Sheet) -> Role | None:
    """A database's table must have just that name. A file's name may say more, as olist_orders_2017 does."""
    title = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", sheet.title)).lower()
    shape = "(tbl_|shop_)?({})" if sheet.is_in_database else "(.*_)?({})(_.*)?"
    return next((role for role, names in _TITLES.items() if re.fullmatch(shape.format(names), title)), None)


def as_related(sheet: Sheet, candidates: list[Candidate]) -> tuple[Role, Part] | None:
    titled = titled_role(sheet)
    roles = [titled] * bool(titled) + ([] if sheet.is_in_database else list(_NEEDED))
    for top in candidates:
        for role in filter(None, roles):
            header = top.header.renamed(_OWN.get(role, {})) if role == titled else top.header
            columns = header.find(_FIELDS[role])
            if (
                len(columns) > 1
                and set(_NEEDED[role]) <= columns.keys()
                and (role == titled or _fits(role, header))
            ):
                return role, Part(sheet, top._replace(header=header), columns, _NEEDED[role])
    return None


def _fits(role: Role, header: Header) -> bool:
    """For a table whose name does not say what it is."""
    match role:
        case "items":
            return header.has(f"{ORDER_LINES['quantity']}, {ORDER_LINES['price']}")
        case "orders":
            return not header.has(f"{ORDER_LINES['sku']}, {ORDER_LINES['quantity']}")
        case "stocks":
            return False
        case "products":
            return plain_products.FORMAT.recognise(header) is not None
    return role == "returns" or not header.has(ORDER_LINES["order_id"])


class Related:
    def __init__(self, options: ReadOptions) -> None:
        self.parts: defaultdict[Role, list[Part]] = defaultdict(list)
        self._options = options

    def with_returns(self, part: Part) -> Joined:
        return Joined(part, [self._returns], {})

    def sources(self) -> Iterator[FileSource]:
        parts, options = self.parts, self._options
        kinds = [Lookup(parts["categories"], "category_id"), Lookup(parts["brands"], "brand_id")]
        # Lines and counts take only a product's identity. Its price today is not what it sold at.
        named = [
            Part(
                part.sheet,
                part.top,
                {f: at for f, at in part.columns.items() if f in ("product", "sku", "name")},
                ("product",),
            )
            for part in parts["products"]
        ]
        products = Lookup(named, "product", takes_the_first=True)
        orders = Lookup(parts["orders"], "order_id", _SAME_ORDER)
        lookups = [orders, Lookup(parts["customers"], "customer_ref"), products, self._returns]
        for part in parts["items"]:
            stand_in = (
                {NO_LINES: "yes", "product": NO_LINES, "quantity": "0"}
                if part is parts["items"][-1]
                else None
            )
            preferred = {
                "product": "sku",
                "sku": "product",
                "customer_ref": "person",
                "customer_id": "customer_ref",
            }
            joined = Joined(part, lookups, preferred, stand_in)
            yield FileSource(
                joined, "Table of order items, joined to their orders", plain_orders.FORMAT.read, options
            )
        for role, others in (("products", kinds), ("stocks", [products])):
            for part in parts[role]:  # type: ignore[index]
                joined = Joined(part, others, {"product": "sku", "sku": "product"})
                yield FileSource(joined, plain_products.FORMAT.name, plain_products.FORMAT.read, options)

    @property
    def _returns(self) -> Lookup:
        return Lookup(self.parts["returns"], "order_id", takes_the_first=True)
