"""Links to platforms, and the stock that a platform says is on its way."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "links",
        Column("platform", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("title", "url", "account_id", "account_name")),
        Column("active", Integer, nullable=False),
        *(Column(name, JSON, nullable=False) for name in ("cursor", "notes", "caveats")),
        *(Column(name, Text) for name in ("zone", "synced_at", "counted_at", "thorough_at", "complete_from")),
        *(Column(name, Integer) for name in ("visible_days", "change_id")),
    )
    op.add_column("products", Column("incoming", BigInteger))
