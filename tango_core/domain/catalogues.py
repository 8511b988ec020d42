"""Tells an export of the whole catalogue from one of a part, and so which products and locations are gone.

A whole export drops the products that it lacks and, if it has several locations, the locations that it lacks.
One whose products all share a vendor, category, tag or status drops none that differs in that. A plain table
without names, prices and stock drops nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from tango_core.domain.listings import Listing
from tango_core.domain.records import AMAZON_STOCK, TABLE, Product

# What a file must state to be a catalogue, rather than a sheet of costs or a recount of some shelves.
_STATES = {
    "shopify-products": ("title", "price"),
    "shopify-inventory": ("stock",),
    "woocommerce-products": ("title", "price"),
    "square-library": ("title",),
    AMAZON_STOCK: ("stock",),
    "tango-export": ("title",),
    TABLE: ("title", "price", "stock"),
}
# The products export has every variant of the inventory export, but not the other way round.
_ALSO_COVERS = {"shopify-products": "shopify-inventory"}
# An export with this share of the products that stood before it is of the whole catalogue.
_WHOLE = 0.8
# Files that were saved this close together, and share no more than this, are parts of one export.
_ONE_SITTING, _PARTS_OVERLAP = timedelta(hours=1), 0.1
_FILTERS = ("vendor", "category", "status", "published", "tags")


class Export(NamedTuple):
    origin: str
    at: str
    listing_ids: frozenset[int]
    # Those that it has counts for.
    locations: frozenset[str] = frozenset()


def is_catalogue_entry(product: Product) -> bool:
    needed = _STATES.get(product.origin)
    return needed is not None and all(getattr(product, name) not in (None, ()) for name in needed)


class Catalogues:
    """Goes through the exports by their dates, so the order of import cannot matter."""

    def __init__(self, listings: Sequence[Listing], exports: Iterable[Export]) -> None:
        """`listings` are under their current keys."""
        self._by_id = {each.id: each for each in listings}
        # By origin, then key.
        self._last_listed: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._dropped: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._locations: defaultdict[str, set[str]] = defaultdict(set)
        # A listing's id, and the time of counts that cover every location that the shop still has.
        self.full_counts: set[tuple[int, str]] = set()
        for parts in sorted(self._in_parts(exports), key=lambda parts: (parts[0].at, parts[0].origin)):
            self._take(parts)

    def dated(self, listing: Listing) -> Listing:
        return listing._replace(
            exported_at=self._last_listed[listing.origin].get(listing.key, ""),
            dropped_at=self._dropped[listing.origin].get(listing.key, ""),
        )

    def _in_parts(self, exports: Iterable[Export]) -> Iterator[list[Export]]:
        for _, alike in groupby(sorted(exports, key=lambda each: each[:2]), lambda each: each.origin):
            parts: list[Export] = []
            for export in alike:
                if parts and not _continues(parts, export):
                    yield parts
                    parts = []
                parts.append(export)
            yield parts

    def _take(self, parts: list[Export]) -> None:
        origin, at = parts[0][:2]
        held = {self._by_id[number].key: self._by_id[number] for part in parts for number in part.listing_ids}
        locations = {place for part in parts for place in part.locations if place}
        # Shopify exports one location or all of them.
        is_of_one_location = len(locations) == 1 and not self._locations[origin] <= locations
        before = self._standing(origin, at)
        known = {key for _, key in before}
        if known and len(known & held.keys()) >= _WHOLE * len(known) and not is_of_one_location:
            self._drop({each for each in before if each[1] not in held}, list(held.values()), at)
            if locations:
                self._locations[origin].clear()
                self.full_counts.update((number, part.at) for part in parts for number in part.listing_ids)
        self._locations[origin] |= locations
        for key in held:
            self._last_listed[origin][key] = parts[-1].at
            self._dropped[origin].pop(key, None)

    def _standing(self, origin: str, at: str) -> set[tuple[str, str]]:
        """The origin and key of what a whole export at that time would have to list."""
        other = _ALSO_COVERS.get(origin, "")
        earlier = (datetime.fromisoformat(at) - _ONE_SITTING).isoformat()
        listed = [(origin, key) for key in self._last_listed[origin]]
        listed += [(other, key) for key, time in self._last_listed[other].items() if time < earlier]
        return {(source, key) for source, key in listed if key not in self._dropped[source]}

    def _drop(self, missing: set[tuple[str, str]], held: list[Listing], at: str) -> None:
        """What all of an export has in common, such as its vendor, may be what it was filtered by."""
        if not missing:
            return
        common = {name: set.intersection(*(_values(each, name) for each in held)) for name in _FILTERS}
        filtered_out = {
            each.key
            for each in self._by_id.values()
            if (each.origin, each.key) in missing
            and any(name in each.facts and not common[name] <= _values(each, name) for name in _FILTERS)
        }
        for origin, key in missing:
            if key not in filtered_out:
                self._dropped[origin][key] = at


def _continues(parts: list[Export], export: Export) -> bool:
    if datetime.fromisoformat(export.at) - datetime.fromisoformat(parts[-1].at) > _ONE_SITTING:
        return False
    so_far = frozenset[int]().union(*(part.listing_ids for part in parts))
    return len(so_far & export.listing_ids) <= _PARTS_OVERLAP * min(len(so_far), len(export.listing_ids))


def _values(listing: Listing, name: str) -> set[object]:
    value = listing.facts.get(name, "")
    return set(value) if isinstance(value, list) else {value} - {""}
