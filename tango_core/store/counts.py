"""Reads the listings with their history: their stock counts, and the exports that held them."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from tango_core.domain.catalogues import Catalogues, Export
from tango_core.domain.listings import Listing, under_current_keys, under_one_spelling
from tango_core.domain.quantities import exact
from tango_core.domain.records import AMAZON_STOCK
from tango_core.domain.stock import Dated
from tango_core.store.tables import catalogue_exports, listings, stands, stock_counts

ByLocation = dict[str, Dated]


def read_listings(connection: Connection) -> list[Listing]:
    """A listing's counts are the stock of all its locations after each time that one was counted."""
    stored = _stored(connection)
    current = under_current_keys(under_one_spelling(stored))
    catalogues = Catalogues(current, _exports(connection))
    totals: defaultdict[int, dict[str, Dated]] = defaultdict(dict)
    places: dict[int, list[tuple[str, float]]] = {}
    for listing_id, counts in _as_they_stood(connection, catalogues):
        places[listing_id] = [
            (name, x.quantity) for name, x in counts.items() if name and x.quantity is not None
        ]
        at, change_id = max(count[:2] for count in counts.values())
        quantities = [count.quantity for count in counts.values() if count.quantity is not None]
        totals[listing_id][at] = Dated(at, change_id, exact(sum(quantities)) if quantities else None)
    return [
        catalogues.dated(each)._replace(
            key=as_stored.key, counts=list(totals[each.id].values()), places=places.get(each.id, ())
        )
        for each, as_stored in zip(current, stored, strict=True)
    ]


def standing_counts(connection: Connection) -> dict[int, ByLocation]:
    """By listing."""
    current = under_current_keys(under_one_spelling(_stored(connection)))
    return dict(_as_they_stood(connection, Catalogues(current, _exports(connection))))


def _stored(connection: Connection) -> list[Listing]:
    return [
        Listing(row.id, row.origin, row.key, row.first_observed_at, row.observed_at, row.facts)
        for row in connection.execute(select(listings))
    ]


def _exports(connection: Connection) -> list[Export]:
    held: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for row in connection.execute(select(catalogue_exports).where(stands(catalogue_exports))):
        held[row.origin, row.at].update(row.listing_ids)
    locations: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    counted = select(listings.c.origin, stock_counts.c.at, stock_counts.c.location).join(stock_counts)
    for origin, at, location in connection.execute(counted.distinct()) if held else ():
        locations[origin, at].add(location)
    return [Export(*file, frozenset(ids), frozenset(locations[file])) for file, ids in held.items()]


def _as_they_stood(connection: Connection, catalogues: Catalogues) -> Iterator[tuple[int, ByLocation]]:
    """After each count. One with no location, or from a whole export, replaces those of earlier times."""
    latest: dict[int, ByLocation] = {}
    counts = select(stock_counts).order_by(stock_counts.c.at, stock_counts.c.id)
    at_amazon = select(listings.c.id).where(listings.c.origin == AMAZON_STOCK)
    if connection.scalar(at_amazon.limit(1)):
        # A platform may show the same stock as a location of its own.
        place = func.lower(stock_counts.c.location)
        is_a_copy = place.contains("amazon") | place.contains("fba")
        counts = counts.where(stock_counts.c.listing_id.in_(at_amazon) | ~is_a_copy)
    for row in connection.execute(counts):
        earlier = latest.get(row.listing_id, {}).items()
        is_partial = row.location and (row.listing_id, row.at) not in catalogues.full_counts
        latest[row.listing_id] = {
            place: count for place, count in earlier if (place and is_partial) or count.at == row.at
        } | {row.location: Dated(row.at, row.change_id, row.quantity)}
        yield row.listing_id, latest[row.listing_id]
