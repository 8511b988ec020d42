"""The first format. A new shop is made from tables.py and stamped, so there is nothing to do here."""

revision = "0001"
down_revision = None


def upgrade() -> None:
    pass
