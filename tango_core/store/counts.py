"""Reads the history of stock counts."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, select

from tango_core.domain.stock import Dated
from tango_core.store.tables import stock_counts

ByLocation = dict[str, Dated]


def standing_counts(connection: Connection) -> dict[int, ByLocation]:
    """By listing."""
    return dict(_as_they_stood(connection))


def counted_totals(connection: Connection) -> dict[int, list[Dated]]:
    """By listing, the stock of all its locations after each time that one was counted."""
    totals: defaultdict[int, dict[str, Dated]] = defaultdict(dict)
    for listing_id, counts in _as_they_stood(connection):
        at, change_id = max(count[:2] for count in counts.values())
        quantities = [count.quantity for count in counts.values() if count.quantity is not None]
        totals[listing_id][at] = Dated(at, change_id, sum(quantities) if quantities else None)
    return {listing_id: list(by_time.values()) for listing_id, by_time in totals.items()}


def _as_they_stood(connection: Connection) -> Iterator[tuple[int, ByLocation]]:
    """After each count. A count with no location is of all the stock, and replaces the others."""
    latest: dict[int, ByLocation] = {}
    for row in connection.execute(select(stock_counts).order_by(stock_counts.c.at, stock_counts.c.id)):
        earlier = latest.get(row.listing_id, {}).items()
        latest[row.listing_id] = {
            place: count for place, count in earlier if (place and row.location) or count.at == row.at
        } | {row.location: Dated(row.at, row.change_id, row.quantity)}
        yield row.listing_id, latest[row.listing_id]
