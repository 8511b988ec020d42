"""The ledger's tables. They are derived, so an upgrade makes them anew."""

from sqlalchemy import Column, LargeBinary, Table, UniqueConstraint

from tango_core.store.tables import DERIVED, INTEGER, TEXT, key, metadata, optional, required

# A block covers the orders with ids from `id` to `last_order`.
ledger_blocks = Table(
    "ledger_blocks",
    metadata,
    key(),
    *required(INTEGER, "last_order first_day last_day"),
    *optional(INTEGER, "first_order_day last_order_day"),
    *required(TEXT, "newest unrated"),
    *required(INTEGER, "documents lines line_rows counted cancelled foreign_currency unpriced simulated"),
    *required(INTEGER, "undated_refunds spread_refunds timed compare_at_prices converted"),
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

# Numbers for the orders' texts, such as countries, in the ledger. Blank text is 0 and has no row.
ledger_labels = Table(
    "ledger_labels",
    metadata,
    key(),
    *required(TEXT, "dimension text"),
    UniqueConstraint("dimension", "text"),
    info=DERIVED,
)
