"""The ledger's tables. They are derived, so an upgrade makes them anew."""

from sqlalchemy import BigInteger, Column, LargeBinary, Table, UniqueConstraint

from tango_core.store.ledger.columns import AMOUNTS, COUNTS
from tango_core.store.tables import DERIVED, INTEGER, TEXT, key, metadata, optional, required

# A block covers the orders with ids from `id` to `last_order`.
ledger_blocks = Table(
    "ledger_blocks",
    metadata,
    key(),
    *required(INTEGER, "last_order first_day last_day"),
    *optional(INTEGER, "first_order_day last_order_day"),
    *required(TEXT, "newest"),
    *required(INTEGER, "documents lines line_rows counted cancelled foreign_currency unpriced simulated"),
    *required(INTEGER, "undated_refunds spread_refunds"),
    info=DERIVED,
)

# A column's values are `data` times `step`.
ledger_columns = Table(
    "ledger_columns",
    metadata,
    key("block"),
    Column("name", TEXT, primary_key=True),
    *required(TEXT, "dtype"),
    *required(INTEGER, "step"),
    *required(LargeBinary, "data"),
    info=DERIVED,
)

ledger_days = Table(
    "ledger_days",
    metadata,
    key("day"),
    key("block"),
    *required(BigInteger, " ".join(AMOUNTS)),
    *required(INTEGER, " ".join((*COUNTS, "imported"))),
    sqlite_with_rowid=False,
    info=DERIVED,
)

# One row: a byte for each item id, which is its place in `KINDS`.
ledger_kinds = Table("ledger_kinds", metadata, key(), *required(LargeBinary, "data"), info=DERIVED)

# Numbers for the countries, channels and discount codes in the ledger. Blank text is 0 and has no row.
ledger_labels = Table(
    "ledger_labels",
    metadata,
    key(),
    *required(TEXT, "dimension text"),
    UniqueConstraint("dimension", "text"),
    info=DERIVED,
)
