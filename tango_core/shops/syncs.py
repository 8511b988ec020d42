"""One sync: read the platform into an inbox, then change the shop in a single transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, date, datetime, timedelta

from filelock import FileLock, Timeout

from tango_core.changes.models import SyncSummary
from tango_core.domain.advice import Later, read_by, worded
from tango_core.domain.errors import PlatformFault, ShopBusy, TangoError
from tango_core.domain.links import Access, Account, Held, LinkedSource, SalesReporter, SyncLog, pause
from tango_core.domain.money import MICROS, money_text
from tango_core.shop import Shop
from tango_core.shops import key_owners, locations
from tango_core.shops.access import open_database, open_shop
from tango_core.shops.attempts import Attempt, inbox_file, record_attempt, telling_progress
from tango_core.shops.backups import save_backup
from tango_core.shops.link_secrets import secrets_for
from tango_core.shops.links import links_of, talking_to
from tango_core.shops.report_checks import ReportCheck
from tango_core.shops.sync_reading import Reading, SyncProgress, account_of
from tango_core.shops.verification import verification
from tango_core.sources.platforms import platform_named
from tango_core.store.inbox import Inbox, can_resume, discard_inbox, open_inbox
from tango_core.store.links import Link

_MOST_CAVEATS = 5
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
    verify: bool = False,
    actor: str = "python",
    progress: SyncProgress | None = None,
) -> list[SyncSummary]:
    """Each linked platform in turn, or the one named.

    With `full`, everything is read again. So it is with `verify`, whose summary also says what differed.
    """
    target, summaries = open_shop(shop, actor=actor), []
    with _only_sync_of(target.name):
        for link in links_of(target, platform):
            try:
                # Its fault and caveats are stored, and another front end may show them.
                with read_by(Later()), telling_progress(target.name, link.platform) as tell:
                    summaries.append(_Sync(target, link, full, [tell, progress]).run(verify))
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
    def __init__(self, shop: Shop, link: Link, full: bool, listeners: list[SyncProgress | None]) -> None:
        self._shop, self._link, self._full = shop, link, full
        self._listeners = list(filter(None, listeners))
        self._platform = platform_named(link.platform)
        self._log = SyncLog()
        # What the platform's report has: its months, and by how much more of the orders that differ.
        self._reported: tuple[dict[str, int], dict[str, int]] = {}, {}

    def run(self, verify: bool) -> SyncSummary:
        link, platform = self._link, self._platform
        access = Access(platform.address(link.url), secrets_for(platform, link), self._wait)
        had = self._shop.held_from(link.platform, True).sales if verify else {}
        with talking_to(platform, access) as source, locations.folder_faults():
            self._log = source.log
            account = account_of(source, link)
            key_owners.remember(link.platform, link.url, dict(access.secrets))
            summary = self._store(source, account, self._full or verify)
            while self._link.is_filling:
                self._log.usable_from = date.fromisoformat(self._link.complete_from or "")
                summary = self._store(source, account_of(source, link), False).after(summary)
        if verify:
            has = self._shop.held_from(link.platform, True).sales
            currency = account.currency or summary.currency
            # Before a first sync has finished, every order is merely new.
            synced_at = None if link.is_filling else link.synced_at
            since = date.fromisoformat(synced_at[:10]) if synced_at else date.min
            summary.verification = verification(had, has, since, currency, *self._reported)
            if isinstance(source, SalesReporter) and not self._reported[0]:
                summary.notes.append(f"{link.title}'s own sales report is empty, or may not be read.")
        return summary

    def _store(self, source: LinkedSource, account: Account, anew: bool) -> SyncSummary:
        """Reads, checks, and changes the shop in one transaction."""
        link = self._link
        sees_more = link.visible_days is not None and account.visible_days is None
        has_moved = account.zone and link.zone and account.zone != link.zone
        cursor = {} if anew or sees_more or has_moved else link.cursor
        path = inbox_file(self._shop.name, link.platform)
        start = [asdict(link), account.zone, account.visible_days]
        if anew:
            discard_inbox(path)
        since_thorough = account.now - datetime.fromisoformat(link.thorough_at or "1970-01-01T00:00Z")
        thorough = can_resume(path, start) or not cursor or since_thorough >= self._platform.thorough_every
        with open_inbox(path, start, cursor) as inbox:
            after, loses_much = self._read(source, account, inbox, thorough, bool(cursor))
            self._doing("Saving")
            if loses_much or (link.synced_at is None and self._shop.standing().as_of):
                # A sync cannot be undone.
                save_backup(self._shop.name, open_database(self._shop.name), "before-sync")
            summary = self._shop.take_sync(link, after, account.currency, inbox.news(), self._log)
        self._link = next((each for each in self._shop.links() if each.platform == link.platform), link)
        return summary

    def _read(
        self, source: LinkedSource, account: Account, inbox: Inbox, thorough: bool, goes_on: bool
    ) -> tuple[Link, bool]:
        """Returns the link as it is to be stored, and whether most of the shop has gone."""
        link, held = self._link, self._shop.held_from(self._link.platform, thorough)
        reading = Reading(source, link, account, inbox, held, self._progress)
        latest_from = reading.catch_up(thorough).complete_from
        after = replace(
            link if goes_on else replace(link, differences={}, caveats=[]),
            notes=list(account.notes),
            complete_from=str(latest_from) if latest_from else _complete_from(link, account),
        )
        if isinstance(source, SalesReporter) and not latest_from:
            after = self._checked(source, reading, held, after)
        if (lost := reading.lost) and not self._full:
            raise PlatformFault(
                f"{link.title} no longer lists {lost}, which is more often its fault than the truth, so "
                "nothing was changed. If they were deleted, `tango sync --full` makes a backup and removes "
                "them."
            )
        caveats = list(dict.fromkeys([*after.caveats, *self._log.caveats]))[:_MOST_CAVEATS]
        after = replace(_as_of(after, reading.account, thorough), cursor=inbox.cursor, caveats=caveats)
        return after, bool(lost)

    def _checked(self, source: SalesReporter, reading: Reading, held: Held, link: Link) -> Link:
        self._doing(f"Comparing with {link.title}'s own report")
        check = ReportCheck(source, currency := reading.account.currency, link.differences)
        reading.again(check.doubted(held, link.complete_from, reading.account.now.date()))
        is_unexplained = check.settle(held)
        self._reported = check.months, check.differing_orders(held)
        more = f"{link.title}'s own report has {money_text(check.shortfall / MICROS, currency)} more in sales"
        if is_unexplained and not self._full:
            raise PlatformFault(
                f"{more} than the orders that it lists, and does not say for which, so nothing was changed. "
                "If the report is wrong, `tango sync --full` accepts the orders."
            )
        note = f"{more} than its orders add up to. `tango sync --verify` names those that differ."
        notes = [*link.notes, note] if check.shortfall else link.notes
        return replace(link, notes=notes, differences=check.differences)

    def _progress(self, log: SyncLog) -> None:
        for listener in self._listeners:
            listener(log)

    def _doing(self, words: str) -> None:
        self._log.doing = words
        self._progress(self._log)

    def _wait(self, seconds: float, reason: str) -> None:
        doing = self._log.doing
        self._doing(reason)
        while seconds > 0:
            pause(min(seconds, _PROGRESS_SECONDS), reason)
            seconds -= _PROGRESS_SECONDS
            self._progress(self._log)
        self._log.doing = doing


def _as_of(link: Link, account: Account, thorough: bool) -> Link:
    now = account.now.isoformat("T", "seconds")
    # A count is compared with the shop's days and this computer's times, and must seem older than neither.
    counted_at = max(datetime.now(), account.now.replace(tzinfo=None))
    return replace(
        link,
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
