"""Fractional quantities, exchanges, one sale or person known from two sources, rates and costs."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, UniqueConstraint

from tango_core.store.migrations.past_exports import record_past_exports
from tango_core.store.tables import INTEGER, QUANTITY, TEXT, defaulted, key, optional, required

revision = "0006"
down_revision = "0005"
_QUANTITIES = {"stock_counts": ["quantity"], "order_lines": ["quantity", "units"], "refund_lines": ["units"]}


def upgrade() -> None:
    if op.get_context().dialect.name == "postgresql":
        for table, names in _QUANTITIES.items():
            for name in names:
                op.alter_column(table, name, type_=Double)
    for name in ("unshipped", "written_off"):
        op.add_column("order_lines", Column(name, QUANTITY))
    for name in ("payment_ids", "stated_status", "as_stated"):
        op.add_column("orders", Column(name, TEXT))
    for table in ("orders", "contacts"):
        op.add_column(table, Column("stated_customer", INTEGER))
    op.add_column("customers", Column("first_order", INTEGER))
    for column in defaulted(BigInteger, "gross discounts", "0"):
        op.add_column("refund_lines", column)
    for column in defaulted(TEXT, "location payment_method customer_type order_type rate", ""):
        op.add_column("orders", column)
    op.add_column("orders", *defaulted(BigInteger, "fingerprint", "0"))
    op.add_column("order_lines", Column("compare_at", BigInteger))
    for column in (*optional(TEXT, "size color"), *defaulted(TEXT, "tags supplier kind", "")):
        op.add_column("items", column)
    op.create_table(
        "catalogue_exports",
        Column("id", INTEGER, primary_key=True),
        *required(TEXT, "origin at"),
        *required(JSON, "listing_ids"),
        *required(INTEGER, "change_id"),
    )
    op.create_table(
        "costs",
        key(),
        *required(
            TEXT, "key platform category lookup name channel description currency stated_at file joined_to"
        ),
        *required(INTEGER, "day last_day"),
        *required(BigInteger, "amount"),
        *optional(BigInteger, "paid"),
        *required(INTEGER, "order_id change_id"),
        *defaulted(TEXT, "source_id", ""),
        UniqueConstraint("key", name="uq_costs_key"),
    )
    for name in ("source_id", "lookup", "order_id"):
        op.create_index(f"ix_costs_{name}", "costs", [name])
    for column in (Column("on_hand", JSON), *defaulted(BigInteger, "freight_and_duty", "0")):
        op.add_column("deliveries", column)
    with op.batch_alter_table("supplier_terms") as terms:
        terms.alter_column("lead_time_days", nullable=True)
        for column in optional(BigInteger, "min_order_value free_freight_from freight"):
            terms.add_column(column)
        terms.add_column(Column("order_day", TEXT))
    op.drop_table("ledger_days")
    record_past_exports(op.get_bind())
    op.add_column("links", *defaulted(JSON, "differences", "{}"))
    # The next sync reads everything again, for the facts that were not stored.
    op.execute("UPDATE links SET cursor = '{}'")
