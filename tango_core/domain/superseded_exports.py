"""A sync knows a platform's whole catalogue, so that platform's exports give way to it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tango_core.domain.listings import Listing
from tango_core.domain.records import Item
from tango_core.domain.stock import Dated

# Marks a listing that the platform has deleted, and holds the SKU and name that it had.
GONE = "gone"


def synced_origin(platform: str) -> str:
    return f"sync:{platform}"


def is_synced(listing: Listing) -> bool:
    return listing.origin.startswith(synced_origin(""))


class LastSync(NamedTuple):
    platform: str
    at: str
    change_id: int


class SyncedCatalogues:
    def __init__(self, listings: Iterable[Listing], syncs: Sequence[LastSync]) -> None:
        self._syncs = {synced_origin(sync.platform): sync for sync in syncs}
        self._id_prefixes = tuple(f"{sync.platform}:" for sync in syncs)
        synced = [each for each in listings if each.origin in self._syncs and GONE not in each.facts]
        # A name that has passed from one product to another stays with the first.
        named = [
            (age, name, each.key) for each in synced for age, name in enumerate(each.facts.get("aliases", ()))
        ]
        self._keys = {name: key for _, name, key in sorted(named, reverse=True)}
        self._keys |= {each.key: each.key for each in synced}

    def current(self, listings: Iterable[Listing]) -> Iterator[Listing]:
        """An export's listing joins its synced product or, if the platform no longer has it, is left out."""
        for each in listings:
            if GONE in each.facts:
                continue
            if sync := self._syncs.get(each.origin):
                # Only a change is stored, but every sync confirms the last count.
                confirmed = [Dated(sync.at, sync.change_id, last.quantity) for last in each.counts[-1:]]
                yield each._replace(observed_at=sync.at, counts=[*each.counts, *confirmed])
            elif each.key in self._keys:
                yield each._replace(key=self._keys[each.key])
            elif not any(_supersedes(sync, each) for sync in self._syncs.values()):
                yield each

    def current_item(self, item: Item) -> Item:
        """A deleted product's id is dropped, as platforms drop it from orders that are read again."""
        if not item.product_id.startswith(self._id_prefixes):
            return item
        return item._replace(product_id=self._keys.get(item.product_id, ""))


def _supersedes(sync: LastSync, listing: Listing) -> bool:
    return listing.origin.startswith(f"{sync.platform}-") and listing.observed_at <= sync.at
