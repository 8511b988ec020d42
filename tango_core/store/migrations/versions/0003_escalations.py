"""Escalations of stuck orders, and a shop's own settings."""

from alembic import op
from sqlalchemy import JSON, Column, Integer, Text, text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    required = ("platform", "number", "cause", "reason", "at", "actor")
    op.create_table(
        "escalations",
        Column("id", Integer, primary_key=True, autoincrement=False),
        *(Column(name, Text, nullable=False) for name in required),
        Column("change_id", Integer, nullable=False),
        Column("resolved_at", Text),
        Column("resolution", Text),
        Column("resolved_by", Integer),
    )
    op.create_index(
        "ix_escalations_platform",
        "escalations",
        ["platform", "number"],
        unique=True,
        sqlite_where=text("resolved_by IS NULL"),
    )
    op.create_table(
        "shop_settings",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("value", JSON, nullable=False),
        Column("change_id", Integer, nullable=False),
    )
