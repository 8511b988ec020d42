"""Customers from a customers export."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "contacts",
        Column("id", Integer, primary_key=True),
        Column("customer_id", Integer, nullable=False),
        *(
            Column(name, Text, nullable=False)
            for name in ("at", "name", "email", "city", "region", "country")
        ),
        Column("change_id", Integer, nullable=False),
    )
    op.create_index("ix_contacts_customer_id", "contacts", ["customer_id"])
