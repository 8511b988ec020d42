"""One sync: read the platform into an inbox, then change the shop in a single transaction."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from filelock import FileLock, Timeout

from tango_core.changes.models import SyncSummary
from tango_core.domain.advice import Later, read_by, worded
from tango_core.domain.errors import AccessRefused, PlatformFault, ShopBusy, TangoError
from tango_core.domain.links import (
    Access,
    Account,
    Checkpoint,
    Held,
    LinkedSource,
    Platform,
    Removed,
    SyncLog,
    pause,
)
from tango_core.domain.records import Order, Product
from tango_core.domain.text import counted
from tango_core.shop import Shop
from tango_core.shops import key_owners, locations
from tango_core.shops.access import open_database, open_shop
from tango_core.shops.attempts import Attempt, inbox_file, record_attempt
from tango_core.shops.backups import save_backup
from tango_core.shops.link_secrets import secrets_for
from tango_core.shops.links import links_of, talking_to
from tango_core.sources.platforms import platform_named
from tango_core.store.inbox import Inbox, can_resume, discard_inbox, open_inbox
from tango_core.store.links import Link

SyncProgress = Callable[[SyncLog], None]
# After a longer read, what came first is out of date, so the changes since are read as well.
_CATCH_UP_AFTER = timedelta(minutes=5)
_MOST_READS = 3
_MOST_CAVEATS = 5
_MANY_GONE = 10
_PROGRESS_SECONDS = 0.5


class SyncRunning(ShopBusy):
    """Another process is syncing this shop."""


class SyncStopped(TangoError):
    """For `progress` to raise. It is no fault, and the next sync resumes."""


def sync_shop(
    platform: str | None = None,
    *,
    shop: str | None = None,
    full: bool = False,
    actor: str = "python",
    progress: SyncProgress | None = None,
) -> list[SyncSummary]:
    """Each linked platform in turn, or the one named. With `full`, everything is read again."""
    target, summaries = open_shop(shop, actor=actor), []
    with _only_sync_of(target.name):
        for link in links_of(target, platform):
            try:
                # Its fault and caveats are stored, and another front end may show them.
                with read_by(Later()):
                    summaries.append(_Sync(target, link, progress or (lambda _: None)).run(full))
                summaries[-1].notes = [worded(note) for note in summaries[-1].notes]
            except SyncStopped:
                raise
            except TangoError as error:
                record_attempt(target.name, link.platform, Attempt(at=datetime.now(UTC), fault=str(error)))
                error.args = (worded(str(error)),)
                raise
            record_attempt(target.name, link.platform, Attempt(at=datetime.now(UTC)))
    return summaries


@contextmanager
def _only_sync_of(name: str) -> Iterator[None]:
    with locations.folder_faults():
        lock = FileLock(locations.private_dir("locks") / f"sync-{name.casefold()}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise SyncRunning(
                f"'{name}' is being synced already, perhaps by the tray. Wait for that."
            ) from None
    try:
        yield
    finally:
        lock.release()


class _Sync:
    def __init__(self, shop: Shop, link: Link, progress: SyncProgress) -> None:
        self._shop, self._link, self._progress = shop, link, progress
        self._platform: Platform = platform_named(link.platform)
        self._log = SyncLog()

    def run(self, full: bool) -> SyncSummary:
        link, platform = self._link, self._platform
        access = Access(platform.address(link.url), secrets_for(platform, link), self._wait)
        with talking_to(platform, access) as source, locations.folder_faults():
            self._log = source.log
            account = self._account(source)
            key_owners.remember(link.platform, link.url, dict(access.secrets))
            sees_more = link.visible_days is not None and account.visible_days is None
            has_moved = account.zone and link.zone and account.zone != link.zone
            cursor = {} if full or sees_more or has_moved else link.cursor
            path, start = (
                inbox_file(self._shop.name, link.platform),
                [asdict(link), account.zone, account.visible_days],
            )
            if full:
                discard_inbox(path)
            resumes = can_resume(path, start)
            since_thorough = account.now - datetime.fromisoformat(link.thorough_at or "1970-01-01T00:00Z")
            thorough = resumes or not cursor or since_thorough >= platform.thorough_every
            with open_inbox(path, start, cursor) as inbox:
                complete_from = _complete_from(link, account)
                held = self._shop.held_from(link.platform)
                before = len(held.orders), len(held.products)
                account = self._read(source, account, inbox, held, thorough)
                caveats = dict.fromkeys([*(link.caveats if cursor else ()), *self._log.caveats])
                after = replace(
                    _as_of(link, account, thorough),
                    cursor=inbox.cursor,
                    complete_from=complete_from,
                    caveats=list(caveats)[:_MOST_CAVEATS],
                )
                if not (lost := _most_is_gone(before, held)) or full:
                    return self._commit(after, account, inbox, bool(lost))
        raise PlatformFault(
            f"{link.title} no longer lists {lost}, which is more often its fault than the truth, so nothing "
            "was changed. If they were deleted, `tango sync --full` makes a backup and removes them."
        )

    def _account(self, source: LinkedSource) -> Account:
        account = source.account()
        if account.id != self._link.account_id:
            raise AccessRefused(
                f"The credentials are those of another {self._link.title} account than "
                f"{self._link.account_name}, so nothing was synced."
            )
        return account

    def _read(
        self, source: LinkedSource, account: Account, inbox: Inbox, held: Held, thorough: bool
    ) -> Account:
        """Returns the account as of the last read's start, when everything read was true."""
        for earlier in inbox.news():
            self._count(earlier, held)
        for reads in range(1, _MOST_READS + 1):
            started, news = time.monotonic(), None
            for news in source.news(inbox.cursor, held, thorough and reads == 1):
                if isinstance(news, Checkpoint):
                    inbox.checkpoint(news.cursor)
                else:
                    self._check(news)
                    inbox.add(news)
                    self._count(news, held)
                self._progress(self._log)
            if not isinstance(news, Checkpoint):
                raise PlatformFault(f"The {self._link.title} source must end with a `Checkpoint`.")
            if reads == _MOST_READS or time.monotonic() - started < _CATCH_UP_AFTER.total_seconds():
                break
            account = self._account(source)
        return account

    def _check(self, news: Order | Product | Removed) -> None:
        name = self._link.platform
        if isinstance(news, Order) and not (news.source_id and news.platform == name):
            raise PlatformFault(f"A synced order needs a `source_id`, and '{name}' as its `platform`.")
        if isinstance(news, Product) and not (news.id or "").startswith(f"{name}:"):
            raise PlatformFault(f"A synced product's `id` must start with '{name}:'.")

    def _count(self, news: Order | Product | Removed, held: Held) -> None:
        held.take(news)
        if not isinstance(news, Removed):
            self._log.read["orders" if isinstance(news, Order) else "products"] += 1

    def _commit(self, after: Link, account: Account, inbox: Inbox, loses_much: bool) -> SyncSummary:
        self._log.doing = "Saving"
        self._progress(self._log)
        if loses_much or (self._link.synced_at is None and self._shop.standing().as_of):
            # A sync cannot be undone.
            save_backup(self._shop.name, open_database(self._shop.name), "before-sync")
        return self._shop.take_sync(self._link, after, account.currency, inbox.news(), self._log)

    def _wait(self, seconds: float, reason: str) -> None:
        doing, self._log.doing = self._log.doing, reason
        while seconds > 0:
            self._progress(self._log)
            pause(min(seconds, _PROGRESS_SECONDS), reason)
            seconds -= _PROGRESS_SECONDS
        self._log.doing = doing


def _most_is_gone(before: tuple[int, int], held: Held) -> str:
    """Says what, if anything."""
    for kind, had, has in zip(
        ("order", "product"), before, (len(held.orders), len(held.products)), strict=True
    ):
        if had - has >= max(_MANY_GONE, had / 2):
            return f"{had - has:,} of {counted(had, kind)}"
    return ""


def _as_of(link: Link, account: Account, thorough: bool) -> Link:
    now = account.now.isoformat("T", "seconds")
    # A count is compared with the shop's days and this computer's times, and must seem older than neither.
    counted_at = max(datetime.now(), account.now.replace(tzinfo=None))
    return replace(
        link,
        notes=list(account.notes),
        zone=account.zone or link.zone,
        synced_at=now,
        counted_at=counted_at.isoformat("T", "seconds"),
        thorough_at=now if thorough else link.thorough_at,
        visible_days=account.visible_days,
    )


def _complete_from(link: Link, account: Account) -> str | None:
    """The first day from which no order is missing. A pause longer than the platform shows leaves a hole."""
    if account.visible_days is None:
        return None
    hidden_before = account.now - timedelta(account.visible_days)
    has_no_hole = link.synced_at and datetime.fromisoformat(link.synced_at) > hidden_before
    first = (hidden_before + timedelta(1)).date().isoformat()
    return (link.complete_from or first) if has_no_hole else first
