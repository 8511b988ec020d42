"""A shop's own settings. The latest value that was not undone holds."""

from typing import Any

from sqlalchemy import Connection, insert, select

from tango_core.store.journal import Change
from tango_core.store.tables import shop_settings, stands


def read_setting(connection: Connection, name: str) -> Any:
    values = select(shop_settings.c.value).where(shop_settings.c.name == name, stands(shop_settings))
    return connection.scalar(values.order_by(shop_settings.c.id.desc()).limit(1))


def remember_setting(change: Change, name: str, value: Any) -> None:
    """As a part of a larger change."""
    change.connection.execute(insert(shop_settings), {"name": name, "value": value, "change_id": change.id})


def write_setting(change: Change, name: str, value: Any) -> None:
    remember_setting(change, name, value)
    change.subjects.add(f"setting {name}")
    change.affects_products = False
