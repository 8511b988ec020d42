"""Fills a shop with invented data, and moves that data on so that it ends today."""

from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import Connection, delete, select, update

from tango_core.domain.text import counted
from tango_core.sources.demo import DEFAULT_ORDERS, DEFAULT_PRODUCTS, DemoSource
from tango_core.sources.demo.catalogue import ORIGIN
from tango_core.sources.demo.delivery import ESCALATED
from tango_core.store import tables
from tango_core.store.escalations import open_escalation, read_escalations, redate_escalation
from tango_core.store.journal import Change, changing
from tango_core.store.loader import Progress, load
from tango_core.store.shop_settings import COST_RULES, read_setting

DEMO_SIZE = {"orders": DEFAULT_ORDERS, "products": DEFAULT_PRODUCTS}
# A larger one would hold up the day's first answer for more than a few seconds.
_MOST_ORDERS_MOVED = 20_000


def fill_demo(connection: Connection, size: dict[str, Any], progress: Progress | None = None) -> None:
    """`size` holds `DemoSource`'s arguments. Orders keep their numbers, so simulated ones are untouched."""
    today = date.today()
    with changing(connection, "demo", "tango") as change:
        # The clock can also go back, and then yesterday's statements must not outrank today's.
        connection.execute(delete(tables.stock_counts))
        connection.execute(update(tables.listings).values(observed_at=""))
        connection.execute(delete(tables.costs))
        source = DemoSource(today, **size)
        # The merchant may have changed them.
        source.with_rules = read_setting(connection, COST_RULES) is None
        load(change, [source], progress=progress)
        _escalate_the_example(change, today)
        connection.execute(update(tables.shop).values(demo={"size": size, "day": today.isoformat()}))
        change.summary = f"Invented {counted(size['orders'], 'order')} up to {today}"


def _escalate_the_example(change: Change, today: date) -> None:
    """Once: if the merchant resolves it, it stays resolved."""
    connection, order = change.connection, (ORIGIN, ESCALATED.number)
    at = datetime.combine(today, time.min) - timedelta(hours=ESCALATED.hours // 2)
    if earlier := read_escalations(connection, order):
        if earlier[0].resolved_by is None:
            redate_escalation(connection, earlier[0], at)
    elif connection.scalar(select(tables.orders.c.id).where(tables.orders.c.lookup == ESCALATED.number)):
        open_escalation(change, order, "stuck_in_picking", "The warehouse was asked for a replacement.", at)


def is_behind(demo: dict[str, Any] | None) -> bool:
    if demo is None:
        return False
    return bool(demo["day"] != date.today().isoformat() and demo["size"]["orders"] <= _MOST_ORDERS_MOVED)
