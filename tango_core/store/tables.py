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

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)


def _key(name: str = "id") -> Column[int]:
    return Column(name, INTEGER, primary_key=True, autoincrement=False)


def _required(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names.split()]


def _points_to(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", deferrable=True, initially="DEFERRED")


def _part_of_order(name: str, *columns: Column[Any]) -> Table:
    order_id = Column("order_id", INTEGER, _points_to("orders"), primary_key=True)
    return Table(name, metadata, order_id, _key("position"), *columns, sqlite_with_rowid=False)


# One row. `demo` holds the size and last day of invented data, and is null for a real shop's data.
# `extent` is derived: see `ledger.extent`.
shop = Table(
    "shop",
    metadata,
    _key(),
    *_required(TEXT, "kind currency"),
    *_required(BigInteger, "revision"),
    Column("demo", JSON(none_as_null=True)),
    *_required(JSON, "extent"),
)

# `subjects` names the products, suppliers and purchase orders that a change was about, for `undo`.
changes = Table(
    "changes",
    metadata,
    _key(),
    *_required(TEXT, "at actor kind summary currency_before"),
    *_optional(INTEGER, "undone_by"),
    *_optional(JSON, "subjects"),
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
    *_required(TEXT, "table_name"),
    *_required(JSON, "rows"),
)

# What one origin (a kind of export, or the merchant) says of one product.
listings = Table(
    "listings",
    metadata,
    _key(),
    *_required(TEXT, "origin key first_observed_at observed_at"),
    *_required(JSON, "facts"),
    *_required(INTEGER, "change_id"),
    UniqueConstraint("key", "origin"),
)

stock_counts = Table(
    "stock_counts",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("listing_id", INTEGER, _points_to("listings"), nullable=False, index=True),
    *_required(TEXT, "location at"),
    *_optional(BigInteger, "quantity"),
    *_required(INTEGER, "change_id"),
)

supplier_terms = Table(
    "supplier_terms",
    metadata,
    Column("id", INTEGER, primary_key=True),
    *_required(TEXT, "origin key"),
    *_required(INTEGER, "lead_time_days change_id"),
)

# `lines` are `PurchaseLine`s. Only their ids change, and a delivery has a quantity for each.
purchase_orders = Table(
    "purchase_orders",
    metadata,
    _key(),
    *_required(TEXT, "supplier at expected_on currency reference note policy"),
    *_required(JSON, "lines"),
    *_required(INTEGER, "change_id"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("purchase_order_id", INTEGER, _points_to("purchase_orders"), nullable=False),
    *_required(TEXT, "at reference"),
    *_required(JSON, "quantities"),
    *_required(INTEGER, "adds_stock closes change_id"),
)

# `schema` makes the index on PostgreSQL: naming that dialect here would add a tenth to every start.
IS_OPEN = "resolved_by IS NULL"
# By the order's name, since an import may give it another row. The index allows one open escalation.
escalations = Table(
    "escalations",
    metadata,
    _key(),
    *_required(TEXT, "platform number cause reason at actor"),
    *_required(INTEGER, "change_id"),
    *_optional(TEXT, "resolved_at resolution"),
    *_optional(INTEGER, "resolved_by"),
    Index(None, "platform", "number", unique=True, sqlite_where=text(IS_OPEN)).ddl_if("sqlite"),
)

shop_settings = Table(
    "shop_settings",
    metadata,
    Column("id", INTEGER, primary_key=True),
    *_required(TEXT, "name"),
    *_required(JSON, "value"),
    *_required(INTEGER, "change_id"),
)

contacts = Table(
    "contacts",
    metadata,
    Column("id", INTEGER, primary_key=True),
    Column("customer_id", INTEGER, nullable=False, index=True),
    *_required(TEXT, "at name email city region country"),
    *_required(INTEGER, "change_id"),
)

# See `links.Link`.
links = Table(
    "links",
    metadata,
    Column("platform", TEXT, primary_key=True),
    *_required(TEXT, "title url account_id account_name"),
    *_required(INTEGER, "active"),
    *_required(JSON, "cursor notes caveats"),
    *_optional(TEXT, "zone synced_at counted_at thorough_at complete_from"),
    *_optional(INTEGER, "visible_days change_id"),
)

# Each distinct thing that order lines say they sold. `product_arrays` says which product it is.
items = Table(
    "items",
    metadata,
    _key(),
    *_required(TEXT, "sku name source_product category vendor"),
    *_required(INTEGER, "ships"),
    Index(None, "source_product"),
)

# `lookup` is the number without case or "#". `customer_id` is 0 for a guest.
orders = Table(
    "orders",
    metadata,
    _key(),
    *_required(TEXT, "lookup platform number source_id placed_at updated_at cancelled_at"),
    *_required(TEXT, "status payment_status channel discount_code currency"),
    *_required(INTEGER, "day priced customer_id"),
    *_required(TEXT, "buyer_name buyer_search email city region country"),
    *_required(BigInteger, "shipping tax adjustments total"),
    *_required(INTEGER, "change_id"),
    Index(None, "lookup", "platform", "number", unique=True),
    Index(None, "day"),
    Index(None, "customer_id"),
)

# `quantity` and `unit_price` are as written; the rest is what the line adds to the sales figures.
order_lines = _part_of_order(
    "order_lines",
    *_required(INTEGER, "item_id"),
    *_required(BigInteger, "quantity"),
    *_optional(BigInteger, "unit_price"),
    *_required(BigInteger, "units gross discounts returns"),
)

refunds = _part_of_order(
    "refunds",
    *_required(TEXT, "at"),
    *_required(INTEGER, "day itemised"),
    *_required(BigInteger, "amount shipping tax adjustments"),
)

refund_lines = _part_of_order(
    "refund_lines", *_required(INTEGER, "refund item_id"), *_required(BigInteger, "units returns")
)

payments = _part_of_order("payments", *_required(TEXT, "status method at"), *_optional(BigInteger, "amount"))

fulfilments = _part_of_order("fulfilments", *_required(TEXT, "stage at carrier tracking error"))

# The tables below are derived from those above, in the transaction that changes them.

# `key` is the id that replies show. `id` numbers the products in key order and is not lasting.
# `sold_out` has `sold_out_spans`, and `overruled` the facts that the merchant gave another value than a file.
products = Table(
    "products",
    metadata,
    _key(),
    *_required(TEXT, "key name family sku category vendor supplier status kind"),
    *_required(INTEGER, "listed ambiguous"),
    *_optional(BigInteger, "price cost stock"),
    *_optional(TEXT, "stock_at"),
    *_optional(INTEGER, "lead_time_days case_pack min_order"),
    *_required(TEXT, "sku_search category_search"),
    *_required(JSON, "options tags"),
    *_required(TEXT, "label_search description description_search"),
    *_optional(JSON, "sold_out"),
    *_optional(TEXT, "overruled"),
    *_optional(BigInteger, "incoming"),
    UniqueConstraint("key"),
    Index(None, "sku_search"),
)

product_arrays = Table(
    "product_arrays",
    metadata,
    Column("name", TEXT, primary_key=True),
    *_required(TEXT, "dtype"),
    *_required(LargeBinary, "data"),
)

# A row outlives its last order, because undoing a change can bring the order back.
customers = Table(
    "customers",
    metadata,
    _key(),
    *_required(TEXT, "key"),
    *_optional(INTEGER, "latest_order"),
    *_optional(TEXT, "country"),
    UniqueConstraint("key"),
    Index(None, "country", "key"),
)

customer_countries = Table(
    "customer_countries",
    metadata,
    Column("country", TEXT, primary_key=True),
    *_required(INTEGER, "customers"),
)

# A block covers the orders with ids from `id` to `last_order`: see the `ledger` package.
ledger_blocks = Table(
    "ledger_blocks",
    metadata,
    _key(),
    *_required(INTEGER, "last_order first_day last_day"),
    *_optional(INTEGER, "first_order_day last_order_day"),
    *_required(TEXT, "newest"),
    *_required(INTEGER, "documents lines counted cancelled foreign_currency unpriced simulated"),
    *_required(INTEGER, "undated_refunds spread_refunds"),
)

ledger_columns = Table(
    "ledger_columns",
    metadata,
    _key("block"),
    Column("name", TEXT, primary_key=True),
    *_required(TEXT, "dtype"),
    *_required(LargeBinary, "data"),
)

ledger_days = Table(
    "ledger_days",
    metadata,
    _key("day"),
    _key("block"),
    *_required(BigInteger, "units sold gross discounts returns net shipping tax adjustments unpaid"),
    *_required(INTEGER, "orders unpriced cancelled foreign_currency imported"),
    sqlite_with_rowid=False,
)

# Numbers for the countries, channels and discount codes in the ledger. Blank text is 0 and has no row.
ledger_labels = Table(
    "ledger_labels",
    metadata,
    _key(),
    *_required(TEXT, "dimension text"),
    UniqueConstraint("dimension", "text"),
)

ORDER_PARTS = (order_lines, refunds, refund_lines, payments, fulfilments)

# Neither engine enforces the keys: `check` does. PostgreSQL would queue a trigger for each imported row.
for _table in metadata.tables.values():
    for _constraint in _table.foreign_key_constraints:
        _constraint.ddl_if(dialect="sqlite")
