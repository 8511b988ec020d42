"""Orders that a marketplace took and an app copied into the shop's own platform, so that both list them.

A copy's channel names the marketplace, and it has the original's amount before tax.
"""

from collections import defaultdict
from collections.abc import Container, Iterator

from sqlalchemy import Connection, func, select

from tango_core.domain.records import COUNTED_STATUSES, STATEMENT
from tango_core.store.bulk import fetch_rows
from tango_core.store.tables import orders

_MARKETPLACES = ("amazon", "ebay", "etsy", "tiktok")
# A copy is made within hours. A statement has the order once it has shipped.
_DAYS_APART, _DAYS_TO_SHIP = 1, 7


def relayed_orders(connection: Connection, taken: Container[int]) -> Iterator[tuple[int, int]]:
    """The id of each copy, and its original's. Tax is left aside, as the marketplace may keep it."""
    is_a_sale = func.coalesce(orders.c.stated_status, orders.c.status).in_(COUNTED_STATUSES)
    sales = select(
        orders.c.id, orders.c.day, orders.c.platform, orders.c.currency, orders.c.total - orders.c.tax
    ).where(is_a_sale)
    sales = sales.order_by(orders.c.day, orders.c.placed_at, orders.c.lookup)
    platforms = " ".join(connection.scalars(select(orders.c.platform).distinct()))
    for name in (each for each in _MARKETPLACES if each in platforms):
        is_its_own = orders.c.platform.startswith(name)
        originals = defaultdict(list)
        for order_id, day, platform, *worth in fetch_rows(connection, sales.where(is_its_own)):
            if order_id not in taken:
                originals[tuple(worth)].append((order_id, day, STATEMENT in platform))
        copies = sales.where(~is_its_own, func.lower(orders.c.channel).contains(name))
        for copy_id, copied_on, _, *worth in fetch_rows(connection, copies):
            alike = originals[tuple(worth)] if copy_id not in taken else []
            for at, (order_id, day, is_posted) in enumerate(alike):
                if -_DAYS_APART <= day - copied_on <= (_DAYS_TO_SHIP if is_posted else _DAYS_APART):
                    yield copy_id, order_id
                    del alike[at]
                    break
