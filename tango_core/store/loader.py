"""The one way in for records from any source."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy import func, select

from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.records import Order, Source, SourceLog
from tango_core.store.bulk import CHUNK
from tango_core.store.journal import Change
from tango_core.store.listings import ListingLoader
from tango_core.store.order_loader import OrderLoader
from tango_core.store.tables import orders

Progress = Callable[[SourceLog], None]


class Loaded(NamedTuple):
    orders: OrderLoader
    listings: ListingLoader


def load(
    change: Change, sources: Iterable[Source], currency: str | None = None, progress: Progress | None = None
) -> Loaded:
    """`currency` is that of records which name none, and of a shop that has none yet."""
    loaded = Loaded(OrderLoader(change, currency or change.currency), ListingLoader(change))
    for source in sources:
        for position, record in enumerate(source.records()):
            if isinstance(record, Order):
                loaded.orders.add(record)
            else:
                loaded.listings.add(record)
            if progress and position % CHUNK == 0:
                progress(source.log)
        loaded.orders.end_source()
        loaded.listings.flush()
        if progress:
            progress(source.log)
    change.currency = _shop_currency(change, currency)
    return loaded


def _shop_currency(change: Change, asked_for: str | None) -> str:
    """A shop keeps its currency for as long as one order is in it."""
    preferred = [code for code in (change.currency, asked_for) if code and code != UNKNOWN_CURRENCY]
    for code in preferred:
        if change.connection.scalar(select(orders.c.id).where(orders.c.currency == code).limit(1)):
            return code
    named = select(orders.c.currency, func.count()).where(orders.c.currency != UNKNOWN_CURRENCY)
    in_use = Counter(dict(change.connection.execute(named.group_by(orders.c.currency)).all()))
    return max(sorted(in_use), key=in_use.__getitem__, default=asked_for or change.currency)
