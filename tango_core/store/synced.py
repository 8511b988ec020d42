"""Writes what a sync has read. Unlike a file, a platform states each record whole and is always right."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import select, update

from tango_core.accounts.coded import Numbers
from tango_core.domain.advice import UNLINK, option
from tango_core.domain.errors import NotAllowed
from tango_core.domain.links import Fact, Fees, Removed
from tango_core.domain.product_match import variant_name
from tango_core.domain.quantities import exact
from tango_core.domain.records import Order, Product, StockCount
from tango_core.domain.superseded_exports import GONE, synced_origin
from tango_core.store.bulk import Row, chunks, fetch_rows
from tango_core.store.documents import Document, lookup_form
from tango_core.store.drafts import Drafts
from tango_core.store.duplicates import join_duplicates
from tango_core.store.expressions import among
from tango_core.store.held import IS_SYNCED
from tango_core.store.journal import Change
from tango_core.store.listings import Count, ListingLoader
from tango_core.store.order_loader import OrderWriter, PlatformOrders
from tango_core.store.purchases import follow_aliases
from tango_core.store.synced_fees import SyncedFees
from tango_core.store.tables import listings, orders

_DIGITS = re.compile(r"\d+")


class SyncedOrders(PlatformOrders):
    """An order is known by the platform's id or, if an export gave none, by its number."""

    def __init__(self, change: Change, platform: str, currency: str) -> None:
        super().__init__(OrderWriter(change, currency))
        self.outcomes = self._writer.outcomes
        self.removed = 0
        self._platform = platform
        self._unlisted: list[tuple[int, str]] = []

    def remove(self, source_ids: Sequence[str]) -> None:
        for chunk in chunks(source_ids):
            found = self._stored(among(orders.c.source_id, chunk))
            self._remove([row_id for row_id, _, _, synced in found if synced])
            self._unlisted += [(row_id, number) for row_id, number, _, synced in found if not synced]

    def finish(self) -> None:
        """An exported order that the platform lacks was deleted, unless its number is another shop's."""
        super().finish()
        latest = select(orders.c.number).where(orders.c.platform == self._platform, IS_SYNCED)
        if self._unlisted and (
            usual := self._change.connection.scalar(latest.order_by(orders.c.day.desc()).limit(1))
        ):
            self._remove(
                [row_id for row_id, number in self._unlisted if _DIGITS.split(number) == _DIGITS.split(usual)]
            )
        if self._change.order_ids or self._change.affects_costs:
            join_duplicates(self._change)

    def _remove(self, order_ids: list[int]) -> None:
        self._change.remove_orders(order_ids)
        self.removed += len(order_ids)

    def _stored(self, condition: Any) -> Sequence[Row]:
        columns = orders.c.id, orders.c.number, orders.c.source_id, IS_SYNCED
        chosen = select(*columns).where(orders.c.platform == self._platform, condition)
        return fetch_rows(self._change.connection, chosen)

    def _stored_ids(self, drafts: Drafts) -> Numbers:
        same_id = self._stored(among(orders.c.source_id, drafts["source_id"]))
        same_number = self._stored(among(orders.c.lookup, drafts["lookup"]))
        by_id = {source_id: row_id for row_id, _, source_id, _ in same_id}
        by_number = {number: (row_id, source_id, synced) for row_id, number, source_id, synced in same_number}
        found = []
        for position, (number, its_id) in enumerate(zip(drafts["number"], drafts["source_id"], strict=True)):
            row_id, source_id, synced = by_number.get(number, (0, "", False))
            is_anothers = bool(source_id) and source_id != its_id
            if is_anothers and not synced and its_id not in by_id:
                raise NotAllowed(
                    f"This shop already has a different order numbered {number}, from a file. "
                    f"If that is another shop's, {UNLINK}, then link again with {option('shop', 'NAME')}."
                )
            # Platforms do let two orders have one number.
            if is_anothers or (row_id and by_id.get(its_id, row_id) != row_id):
                drafts["number"][position] = f"{number} ({its_id})"
                drafts["lookup"][position] = lookup_form(drafts["number"][position])
            found.append(by_id.get(its_id, 0 if is_anothers else row_id))
        return np.array(found)

    def _restate(self, new: Document, old: Document, is_at_an_end: bool) -> None:
        new = self._with_deleted_products(new, old).with_compare_at_from(old)
        differs = not new.says_the_same_as(old)
        self.outcomes["updated" if differs else "unchanged"] += 1
        # Even the same facts must now stand on the sync, or undoing the import would remove them.
        if differs or not self._is_synced(old):
            self._writer.replace(new)

    def _with_deleted_products(self, new: Document, old: Document) -> Document:
        """A platform may blank the SKU and id on the lines of a product that it has deleted."""
        items = self._writer.items
        pairs = ((now[2], before[2]) for now, before in zip(new.lines, old.lines, strict=False))
        known = {
            now: before
            for now, before in pairs
            if not (items[now].sku or items[now].product_id)
            and items[before].sku
            and items[now].name == items[before].name
        }
        return new._replace(
            lines=[(*row[:2], known.get(row[2], row[2]), *row[3:]) for row in new.lines],
            refund_lines=[(*row[:3], known.get(row[3], row[3]), *row[4:]) for row in new.refund_lines],
        )


class SyncedListings(ListingLoader):
    def __init__(self, change: Change, platform: str, counted_at: datetime) -> None:
        super().__init__(change)
        self.removed = 0
        self._origin, self._counted_at = synced_origin(platform), counted_at
        self._aliases: dict[str, str] = {}

    def add(self, product: Product, withdrawn: Sequence[str] = ()) -> None:
        super().add(replace(product, origin=self._origin, observed_at=self._counted_at))

    def remove(self, keys: Sequence[str]) -> None:
        """Its counts stay, in case it comes back from the trash, and its costs stay for what it sold."""
        for chunk in chunks(keys):
            gone = (listings.c.origin == self._origin) & listings.c.key.in_(chunk)
            for row in self._connection.execute(select(listings).where(gone)).all():
                names = (
                    row.facts.get("sku", ""),
                    variant_name(row.facts.get("title", ""), row.facts.get("options", ())),
                )
                left = {GONE: row.facts.get(GONE, names), "costs": row.facts.get("costs", [])}
                self._connection.execute(update(listings).where(listings.c.id == row.id).values(facts=left))
                self.removed += 1

    def _merged(self, product: Product, key: str, before: dict[str, Any] | None) -> dict[str, Any]:
        """What was entered under an export's name for it must outlive a renaming, so those names add up."""
        earlier = before["facts"].get("aliases", ()) if before else ()
        if kept := [name for name in earlier if not name.startswith(f"{key.partition(':')[0]}:")]:
            product = replace(product, aliases=list(dict.fromkeys([*kept, *(product.aliases or ())])))
        history = {"costs": before["facts"].get("costs", [])} if before and product.cost else {}
        return super()._merged(product, key, before and before | {"facts": history})

    def flush(self) -> None:
        self._aliases |= {name: each.id or "" for each in self._batch for name in each.aliases or ()}
        super().flush()

    def finish(self) -> None:
        self.flush()
        follow_aliases(self._connection, self._aliases)

    def _count(
        self, listing_id: int, stock: Sequence[StockCount], history: list[Count], rows: list[dict[str, Any]]
    ) -> bool:
        """Only what moved is stored. A location that is no longer listed holds nothing."""
        before = {location: quantity for location, _, quantity in history}
        now = dict.fromkeys(before) | {
            place: None if units is None else exact(units) for units, _, place in stock
        }
        if all(before.get(place) == units for place, units in now.items()):
            return False
        # Counts are read in order of time, so a clock that is set back must not put this one first.
        at = max([self._counted_at.isoformat("T", "seconds"), *(at for _, at, _ in history)])
        row = {"listing_id": listing_id, "at": at, "change_id": self._change.id}
        # A count with no location replaces the others, and they replace it, so then all are stated.
        moved = [place for place in now if "" in now or before.get(place) != now[place]]
        rows += [row | {"location": place, "quantity": now[place]} for place in moved]
        return True


def load_news(
    news: Iterable[Fact], order_loader: SyncedOrders, listing_loader: SyncedListings, fee_loader: SyncedFees
) -> None:
    """`news` has its removals first."""
    gone: dict[str, list[str]] = {"order": [], "product": []}

    def remove() -> None:
        order_loader.remove(gone.pop("order", []))
        listing_loader.remove(gone.pop("product", []))

    for each in news:
        if isinstance(each, Removed):
            gone[each.kind].append(each.id)
            continue
        if gone:
            remove()
        if isinstance(each, Order):
            order_loader.add(each)
        elif isinstance(each, Fees):
            fee_loader.add(each)
        else:
            listing_loader.add(each)
    remove()
    fee_loader.flush()
    order_loader.finish()
    listing_loader.finish()
