"""A shop's tables. Changing one needs a migration: see docs/architecture.md.

Amounts are minor units, prices are millionths, days are `day_number`s, and times are ISO text as the
source wrote them. Unknown text is blank.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    select,
    text,
)

# As in SQLite: text sorts by its bytes, and every integer has 64 bits. Migrations use these too.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")
INTEGER = Integer().with_variant(BigInteger(), "postgresql")
# Goods sold by weight have fractions, which SQLite keeps in a column of any type.
QUANTITY = BigInteger().with_variant(Double(), "postgresql")
# Marks a table that an upgrade drops, makes again and fills, so changing it needs only a new version.
DERIVED = {"derived": True}

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)


def key(name: str = "id") -> Column[int]:
    return Column(name, INTEGER, primary_key=True, autoincrement=False)


def required(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def optional(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names.split()]


def defaulted(kind: Any, names: str, default: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False, server_default=default) for name in names.split()]


def _points_to(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", deferrable=True, initially="DEFERRED")


def _part_of_order(name: str, *columns: Column[Any]) -> Table:
    order_id = Column("order_id", INTEGER, _points_to("orders"), primary_key=True)
    return Table(name, metadata, order_id, key("position"), *columns, sqlite_with_rowid=False)


# One row. `demo` holds the size and last day of invented data, and is null for a real shop's data.
# `extent` is derived: see `ledger.extent`.
shop = Table(
    "shop",
    metadata,
    key(),
    *required(TEXT, "kind currency"),
    *required(BigInteger, "revision"),
    Column("demo", JSON(none_as_null=True)),
    *required(JSON, "extent"),
)

# `subjects` names the products, suppliers and purchase orders that a change was about, for `undo`.
changes = Table(
    "changes",
    metadata,
    key(),
    *required(TEXT, "at actor kind summary currency_before"),
    *optional(INTEGER, "undone_by"),
    *optional(JSON, "subjects"),
)


def stands(table: Table) -> ColumnElement[bool]:
    """For a table that only grows: its rows count until their change is undone."""
    return table.c.change_id.not_in(select(changes.c.id).where(changes.c.undone_by.is_not(None)))


# Rows as they were before a change replaced or removed them.
archive = Table(
    "archive",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("change_id", INTEGER, _points_to("changes"), nullable=False, index=True),
    *required(TEXT, "table_name"),
    *required(JSON, "rows"),
)

# What one origin (a kind of export, or the merchant) says of one product.
listings = Table(
    "listings",
    metadata,
    key(),
    *required(TEXT, "origin key first_observed_at observed_at"),
    *required(JSON, "facts"),
    *required(INTEGER, "change_id"),
    UniqueConstraint("key", "origin"),
)

stock_counts = Table(
    "stock_counts",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("listing_id", INTEGER, _points_to("listings"), nullable=False, index=True),
    *required(TEXT, "location at"),
    *optional(QUANTITY, "quantity"),
    *required(INTEGER, "change_id"),
)

# The listings that a file of products held, perhaps in several rows. `domain.catalogues` reads them.
catalogue_exports = Table(
    "catalogue_exports",
    metadata,
    Column("id", INTEGER, primary_key=True),
    *required(TEXT, "origin at"),
    *required(JSON, "listing_ids"),
    *required(INTEGER, "change_id"),
)

# Null is not stated. Amounts are in millionths.
supplier_terms = Table(
    "supplier_terms",
    metadata,
    Column("id", INTEGER, primary_key=True),
    *required(TEXT, "origin key"),
    *optional(INTEGER, "lead_time_days"),
    *required(INTEGER, "change_id"),
    *optional(BigInteger, "min_order_value free_freight_from freight"),
    *optional(TEXT, "order_day"),
)

# `lines` are `PurchaseLine`s. Only their ids change, and a delivery has a quantity for each.
purchase_orders = Table(
    "purchase_orders",
    metadata,
    key(),
    *required(TEXT, "supplier at expected_on currency reference note policy"),
    *required(JSON, "lines"),
    *required(INTEGER, "change_id"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("purchase_order_id", INTEGER, _points_to("purchase_orders"), nullable=False),
    *required(TEXT, "at reference"),
    *required(JSON, "quantities"),
    *required(INTEGER, "adds_stock closes change_id"),
    Column("on_hand", JSON(none_as_null=True)),
    *defaulted(BigInteger, "freight_and_duty", "0"),
)

# `schema` makes the index on PostgreSQL: naming that dialect here would add a tenth to every start.
IS_OPEN = "resolved_by IS NULL"
# By the order's name, since an import may give it another row. The index allows one open escalation.
escalations = Table(
    "escalations",
    metadata,
    key(),
    *required(TEXT, "platform number cause reason at actor"),
    *required(INTEGER, "change_id"),
    *optional(TEXT, "resolved_at resolution"),
    *optional(INTEGER, "resolved_by"),
    Index(None, "platform", "number", unique=True, sqlite_where=text(IS_OPEN)).ddl_if("sqlite"),
)

shop_settings = Table(
    "shop_settings",
    metadata,
    Column("id", INTEGER, primary_key=True),
    *required(TEXT, "name"),
    *required(JSON, "value"),
    *required(INTEGER, "change_id"),
)

contacts = Table(
    "contacts",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("customer_id", INTEGER, nullable=False, index=True),
    *required(TEXT, "at name email city region country"),
    *optional(INTEGER, "stated_customer"),
    *required(INTEGER, "change_id"),
)

# See `links.Link`.
links = Table(
    "links",
    metadata,
    Column("platform", TEXT, primary_key=True),
    *required(TEXT, "title url account_id account_name"),
    *required(INTEGER, "active"),
    *required(JSON, "cursor notes caveats"),
    *optional(TEXT, "zone synced_at counted_at thorough_at complete_from"),
    *optional(INTEGER, "visible_days change_id"),
    *defaulted(JSON, "differences", "{}"),
)

# Each distinct thing that order lines say they sold. `product_arrays` says which product it is.
items = Table(
    "items",
    metadata,
    key(),
    *required(TEXT, "sku name source_product category vendor"),
    *required(INTEGER, "ships"),
    *optional(TEXT, "size color"),
    *defaulted(TEXT, "tags supplier kind", ""),
    Index(None, "source_product"),
)

# `lookup` is the number without case or "#". `customer_id` is 0 for a guest.
# Where other orders overrule `status` or `customer_id`, the `stated_` column keeps what the source said.
# Where they add to its lines or refunds, `as_stated` keeps its own, as JSON.
# `customer_type` and `order_type` are blank unless the source states them, and so is `rate`.
# `fingerprint` is that of the file's rows that it was read from, or 0.
orders = Table(
    "orders",
    metadata,
    key(),
    *required(TEXT, "lookup platform number source_id placed_at updated_at cancelled_at"),
    *required(TEXT, "status payment_status channel discount_code currency"),
    *required(INTEGER, "day priced customer_id"),
    *required(TEXT, "buyer_name buyer_search email city region country"),
    *required(BigInteger, "shipping tax adjustments total"),
    *optional(TEXT, "payment_ids stated_status as_stated"),
    *optional(INTEGER, "stated_customer"),
    *defaulted(TEXT, "location payment_method customer_type order_type rate", ""),
    *defaulted(BigInteger, "fingerprint", "0"),
    *required(INTEGER, "change_id"),
    Index(None, "lookup", "platform", "number", unique=True),
    Index(None, "day"),
    Index(None, "customer_id"),
)

# `quantity` and `unit_price` are as written; the rest is what the line adds to the sales figures.
order_lines = _part_of_order(
    "order_lines",
    *required(INTEGER, "item_id"),
    *required(QUANTITY, "quantity"),
    *optional(BigInteger, "unit_price"),
    *required(QUANTITY, "units"),
    *required(BigInteger, "gross discounts returns"),
    *optional(QUANTITY, "unshipped written_off"),
    *optional(BigInteger, "compare_at"),
)

refunds = _part_of_order(
    "refunds",
    *required(TEXT, "at"),
    *required(INTEGER, "day itemised"),
    *required(BigInteger, "amount shipping tax adjustments"),
)

# `gross` and `discounts` are of what was given in exchange, whose units are positive.
refund_lines = _part_of_order(
    "refund_lines",
    *required(INTEGER, "refund item_id"),
    *required(QUANTITY, "units"),
    *required(BigInteger, "returns"),
    *defaulted(BigInteger, "gross discounts", "0"),
)

payments = _part_of_order("payments", *required(TEXT, "status method at"), *optional(BigInteger, "amount"))

fulfilments = _part_of_order("fulfilments", *required(TEXT, "stage at carrier tracking error"))

# `key` tells a cost from any other, and `lookup` is the order's number that it names.
# `order_id` is derived: the order that it counts with, or 0.
# A synced fee has a `source_id`, and the platform that it came from as its `file`.
costs = Table(
    "costs",
    metadata,
    key(),
    *required(
        TEXT, "key platform category lookup name channel description currency stated_at file joined_to"
    ),
    *required(INTEGER, "day last_day"),
    *required(BigInteger, "amount"),
    *optional(BigInteger, "paid"),
    *required(INTEGER, "order_id change_id"),
    *defaulted(TEXT, "source_id", ""),
    UniqueConstraint("key"),
    Index(None, "source_id"),
    Index(None, "lookup"),
    Index(None, "order_id"),
)

# The tables below are derived from those above, in the transaction that changes them.

# `key` is the id that replies show. `id` numbers the products in key order and is not lasting.
# `sold_out` has `sold_out_spans`, and `overruled` the facts that the merchant gave another value than a file.
# `stock_at` dates the count, and `stock` allows for deliveries and sales up to `stock_until`.
# `parts` has the id, SKU and name of each product that has become part of it.
# `cost` is today's, and `cost_history` has each cost with its first day.
# `dropped_at` dates the whole export that no longer listed it.
# `style` names what it is one size of, and `sells_like` is the id of the product whose history it borrows.
# A bundle's `components` have each id and quantity. Its stock is what they allow, and so is in no total.
# `bundle_fault` says why those that were stated are not used.
# `stock_by_location` has the last count of each, in a shop with several. A blank name is none.
products = Table(
    "products",
    metadata,
    key(),
    *required(TEXT, "key name family sku category vendor supplier status kind size color"),
    *required(INTEGER, "listed ambiguous published price_is_last_sold in_fractions"),
    *optional(BigInteger, "price cost buying_price"),
    *optional(QUANTITY, "stock stock_at_amazon delivered_since_count sold_since_count"),
    *optional(TEXT, "stock_at stock_until dropped_at"),
    *optional(INTEGER, "lead_time_days case_pack min_order"),
    *required(TEXT, "sku_search category_search"),
    *required(JSON, "options tags parts cost_history"),
    *required(TEXT, "label_search description description_search"),
    *optional(JSON, "sold_out"),
    *optional(TEXT, "overruled"),
    *optional(QUANTITY, "incoming"),
    *required(TEXT, "style bundle_fault"),
    *optional(INTEGER, "sells_like"),
    *optional(JSON(none_as_null=True), "components stock_by_location"),
    UniqueConstraint("key"),
    Index(None, "sku_search"),
    info=DERIVED,
)

IS_BUNDLE = products.c.components.is_not(None)

product_arrays = Table(
    "product_arrays",
    metadata,
    Column("name", TEXT, primary_key=True),
    *required(TEXT, "dtype"),
    *required(LargeBinary, "data"),
    info=DERIVED,
)

# A row outlives its last order, because undoing a change can bring the order back.
# `first_order` is the first that counts. It makes them new, and their other orders returning.
customers = Table(
    "customers",
    metadata,
    key(),
    *required(TEXT, "key"),
    *optional(INTEGER, "latest_order"),
    *optional(TEXT, "country"),
    *optional(INTEGER, "first_order"),
    UniqueConstraint("key"),
    Index(None, "country", "key"),
)

customer_countries = Table(
    "customer_countries",
    metadata,
    Column("country", TEXT, primary_key=True),
    *required(INTEGER, "customers"),
)

ORDER_PARTS = (order_lines, refunds, refund_lines, payments, fulfilments)

# Neither engine enforces the keys: `check` does. PostgreSQL would queue a trigger for each imported row.
for _table in metadata.tables.values():
    for _constraint in _table.foreign_key_constraints:
        _constraint.ddl_if(dialect="sqlite")
