"""Works out which products each export listed, for a shop that was saved before this was recorded."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, insert, select

from tango_core.store.tables import archive, catalogue_exports, listings, stock_counts

# A plain table may have been a catalogue or a recount of some shelves, and nothing stored says which.
_ORIGINS = ("shopify-products", "shopify-inventory", "woocommerce-products", "tango-export")


def record_past_exports(connection: Connection) -> None:
    chosen = select(listings.c.id, listings.c.origin).where(listings.c.origin.in_(_ORIGINS))
    origins = {row.id: row.origin for row in connection.execute(chosen)}
    listed: defaultdict[tuple[int, str, str], set[int]] = defaultdict(set)
    for listing_id, at, change_id in _sightings(connection):
        if listing_id in origins:
            listed[change_id, origins[listing_id], at].add(listing_id)
    for (change_id, origin, at), ids in sorted(listed.items()):
        row = {"origin": origin, "at": at, "listing_ids": sorted(ids), "change_id": change_id}
        connection.execute(insert(catalogue_exports), row)


def _sightings(connection: Connection) -> Iterator[tuple[int, str, int]]:
    """Counts are the better witness, since a sheet of costs dates a listing too."""
    counted = set()
    counts = select(stock_counts.c.listing_id, stock_counts.c.at, stock_counts.c.change_id)
    for listing_id, at, change_id in connection.execute(counts):
        counted.add(listing_id)
        yield listing_id, at, change_id
    replaced = connection.scalars(select(archive.c.rows).where(archive.c.table_name == listings.name)).all()
    for rows in (*replaced, connection.execute(select(listings)).mappings()):
        for row in rows:
            if row["id"] not in counted and "title" in row["facts"]:
                yield row["id"], row["first_observed_at"], row["change_id"]
                yield row["id"], row["observed_at"], row["change_id"]
