"""Suppliers, purchase orders and deliveries, and what each change was about."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Column, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def _required(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.add_column("changes", Column("subjects", JSON))
    op.add_column("products", Column("sold_out", JSON))
    op.add_column("products", Column("overruled", Text))
    op.create_table(
        "supplier_terms",
        Column("id", Integer, primary_key=True),
        *_required(Text, "origin key"),
        *_required(Integer, "lead_time_days change_id"),
    )
    op.create_table(
        "purchase_orders",
        Column("id", Integer, primary_key=True, autoincrement=False),
        *_required(Text, "supplier at expected_on currency reference note policy"),
        *_required(JSON, "lines"),
        *_required(Integer, "change_id"),
    )
    order = ForeignKey(
        "purchase_orders.id", name="fk_deliveries_purchase_order_id", deferrable=True, initially="DEFERRED"
    )
    op.create_table(
        "deliveries",
        Column("id", Integer, primary_key=True),
        Column("purchase_order_id", Integer, order, nullable=False),
        *_required(Text, "at reference"),
        *_required(JSON, "quantities"),
        *_required(Integer, "adds_stock closes change_id"),
    )
