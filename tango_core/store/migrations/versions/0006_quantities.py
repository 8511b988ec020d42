"""Fractional quantities, what has yet to ship, exchanges, and one sale or person known from two sources."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double

from tango_core.store.tables import INTEGER, QUANTITY, TEXT

revision = "0006"
down_revision = "0005"
_QUANTITIES = {"stock_counts": ["quantity"], "order_lines": ["quantity", "units"], "refund_lines": ["units"]}


def upgrade() -> None:
    if op.get_context().dialect.name == "postgresql":
        for table, columns in _QUANTITIES.items():
            for column in columns:
                op.alter_column(table, column, type_=Double)
    op.add_column("order_lines", Column("unshipped", QUANTITY))
    for name in ("payment_ids", "stated_status", "as_stated"):
        op.add_column("orders", Column(name, TEXT))
    for table in ("orders", "contacts"):
        op.add_column(table, Column("stated_customer", INTEGER))
    for name in ("gross", "discounts"):
        op.add_column("refund_lines", Column(name, BigInteger, nullable=False, server_default="0"))
