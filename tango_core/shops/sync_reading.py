"""Reads what a platform has into an inbox, and checks it, without touching the shop."""

import time
from collections.abc import Callable
from datetime import timedelta

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Account, Checkpoint, Fact, Held, LinkedSource, SyncLog
from tango_core.domain.records import Order, Product
from tango_core.domain.text import counted
from tango_core.store.inbox import Inbox
from tango_core.store.links import Link

SyncProgress = Callable[[SyncLog], None]
# After a longer read, what came first is out of date, so the changes since are read as well.
_CATCH_UP_AFTER = timedelta(minutes=5)
_MOST_READS = 3
_MANY_GONE = 10


def account_of(source: LinkedSource, link: Link) -> Account:
    account = source.account()
    if account.id != link.account_id:
        raise AccessRefused(
            f"The credentials are those of another {link.title} account than {link.account_name}, so nothing "
            "was synced."
        )
    return account


class Reading:
    def __init__(
        self,
        source: LinkedSource,
        link: Link,
        account: Account,
        inbox: Inbox,
        held: Held,
        progress: SyncProgress,
    ) -> None:
        self._source, self._link, self._inbox, self._held, self._progress = (
            source,
            link,
            inbox,
            held,
            progress,
        )
        # As of the last read's start, when everything read was true.
        self.account = account
        self._had = len(held.orders), len(held.products)
        for earlier in inbox.news():
            self._count(earlier)

    def catch_up(self, thorough: bool) -> Checkpoint:
        for reads in range(1, _MOST_READS + 1):
            started = time.monotonic()
            last = self._read(thorough and reads == 1)
            is_fresh = time.monotonic() - started < _CATCH_UP_AFTER.total_seconds()
            if is_fresh or last.complete_from or reads == _MOST_READS:
                break
            self.account = account_of(self._source, self._link)
        return last

    def again(self, order_ids: set[str]) -> None:
        if order_ids:
            self._held.doubted, self.account = order_ids, account_of(self._source, self._link)
            self._read(False)

    @property
    def lost(self) -> str:
        """Says of what most has gone, if of anything."""
        counts = len(self._held.orders), len(self._held.products)
        for kind, had, has in zip(("order", "product"), self._had, counts, strict=True):
            if had - has >= max(_MANY_GONE, had / 2):
                return f"{had - has:,} of {counted(had, kind)}"
        return ""

    def _read(self, thorough: bool) -> Checkpoint:
        news = None
        for news in self._source.news(self._inbox.cursor, self._held, thorough):
            if isinstance(news, Checkpoint):
                self._inbox.checkpoint(news.cursor)
            else:
                self._check(news)
                self._inbox.add(news)
                self._count(news)
            self._progress(self._source.log)
        if not isinstance(news, Checkpoint):
            raise PlatformFault(f"The {self._link.title} source must end with a `Checkpoint`.")
        return news

    def _check(self, news: Fact) -> None:
        name = self._link.platform
        if isinstance(news, Order) and not (news.source_id and news.platform == name):
            raise PlatformFault(f"A synced order needs a `source_id`, and '{name}' as its `platform`.")
        if isinstance(news, Product) and not (news.id or "").startswith(f"{name}:"):
            raise PlatformFault(f"A synced product's `id` must start with '{name}:'.")

    def _count(self, news: Fact) -> None:
        self._held.take(news)
        if isinstance(news, Order | Product):
            self._source.log.read["orders" if isinstance(news, Order) else "products"] += 1
