"""Linking, unlinking and each sync, as changes that are logged and cannot be undone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from tango_core.changes.models import SyncOutcomes, SyncSummary
from tango_core.changes.replaced_deliveries import counts_before_deliveries, replaced_delivery_notes
from tango_core.domain.advice import option
from tango_core.domain.errors import NotAllowed, ShopBusy
from tango_core.domain.links import Fact, Held, SyncLog
from tango_core.sales.caveats import left_out_notes
from tango_core.store.held import read_held
from tango_core.store.journal import Change
from tango_core.store.links import Link, read_links, write_link
from tango_core.store.loader import shop_currency
from tango_core.store.snapshot import Snapshot
from tango_core.store.synced import SyncedListings, SyncedOrders, load_news
from tango_core.store.synced_fees import SyncedFees


class Synced(NamedTuple):
    orders: SyncOutcomes
    products: SyncOutcomes
    counts_before_deliveries: dict[str, int]


def link_to(connection: Connection, platform: str) -> Link | None:
    return next((link for link in read_links(connection) if link.platform == platform), None)


def held_from(snapshot: Snapshot, platform: str, with_exported: bool) -> Held:
    return read_held(snapshot.connection, platform, with_exported)


def add_link(snapshot: Snapshot, change: Change, new: Link) -> None:
    """Linking again, as with new credentials, keeps the place."""
    elsewhere = f"Link with {option('shop', 'NAME')} to give it a shop of its own."
    if snapshot.kind != "real":
        raise NotAllowed(f"'{snapshot.name}' is a sandbox, which is never synced. {elsewhere}")
    old = link_to(change.connection, new.platform)
    if old and old.synced_at and old.account_id != new.account_id:
        raise NotAllowed(f"'{snapshot.name}' holds another {new.title} shop, {old.account_name}. {elsewhere}")
    if old and old.account_id == new.account_id:
        new = replace(old, url=new.url, account_name=new.account_name, active=1)
    write_link(change.connection, new)
    change.summary, change.affects_products = f"Linked {new.title} ({new.account_name})", False


def remove_link(change: Change, link: Link) -> None:
    write_link(change.connection, replace(link, active=0))
    change.summary, change.affects_products = f"Unlinked {link.title} ({link.account_name})", False


def run_sync(change: Change, before: Link, after: Link, currency: str, news: Iterable[Fact]) -> Synced:
    """The cursor moves in the same transaction as the records."""
    if link_to(change.connection, before.platform) != before:
        raise ShopBusy("The shop was unlinked, restored or synced meanwhile, so this sync changed nothing.")
    assert after.counted_at
    counts = counts_before_deliveries(change.connection)
    order_loader = SyncedOrders(change, after.platform, currency or change.currency)
    listing_loader = SyncedListings(change, after.platform, datetime.fromisoformat(after.counted_at))
    fee_loader = SyncedFees(change, after.platform, currency or change.currency)
    load_news(news, order_loader, listing_loader, fee_loader)
    write_link(change.connection, replace(after, change_id=change.id))
    if change.order_ids or before.synced_at is None:
        change.currency = shop_currency(change, currency or None)
    synced = Synced(
        _outcomes(Counter(order_loader.outcomes), order_loader.removed),
        _outcomes(Counter(listing_loader.outcomes.values()), listing_loader.removed),
        counts,
    )
    said = [f"{what} {each}" for what, each in zip(("orders", "products"), synced[:2], strict=True) if each]
    change.summary = f"Synced {after.title}: {'; '.join(said) or 'nothing new'}"
    return synced


def sync_summary(snapshot: Snapshot, link: Link, synced: Synced, log: SyncLog) -> SyncSummary:
    notes = (
        log.notes,
        left_out_notes(snapshot, snapshot.extent.foreign_currency, 0),
        replaced_delivery_notes(snapshot.connection, synced.counts_before_deliveries),
    )
    return SyncSummary(
        **snapshot.header(*notes),
        platform=link.platform,
        title=link.title,
        orders=synced.orders,
        products=synced.products,
        requests=log.requests,
        api_points=log.points or None,
    )


def _outcomes(counts: Counter[str], removed: int) -> SyncOutcomes:
    return SyncOutcomes(new=counts["new"], updated=counts["updated"], removed=removed)
