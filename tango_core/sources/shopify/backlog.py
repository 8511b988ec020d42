"""The orders that a sync has yet to read: many by an export, and a few page by page.

In the cursor, changes from `orders_since` on are unread. So are the orders of each of the `exports`, which
has a `search`, the `since` from which pages would give the same, and once it runs, its `id` and how many are
`done`.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain

from tango_core.domain.links import Checkpoint, Cursor, News, SyncLog
from tango_core.sources.shopify.client import Client
from tango_core.sources.shopify.counts import listed
from tango_core.sources.shopify.exports import NoExport
from tango_core.sources.shopify.orders import Orders
from tango_core.sources.shopify.search import term

# One day more, since the first is only partly read.
_LATEST = timedelta(61)
# More take several minutes' worth of points.
MOST_PAGED = 1_000
_EXPORT_TRIES = 2


class Backlog:
    def __init__(
        self, client: Client, orders: Orders, log: SyncLog, cursor: Cursor, mark: str, visible: str
    ) -> None:
        """`mark` is a time up to which Shopify's search has surely found every change.

        `visible` finds the orders that the app may read. A count may include the others.
        """
        self._visible = visible
        self._client, self._orders, self._log, self._cursor, self._mark = client, orders, log, cursor, mark
        self._since: str | None = cursor.get("orders_since")
        self._exports: list[Cursor] = [dict(each) for each in cursor.get("exports", ())]
        # The ids of those that were read page by page.
        self.read: set[str] = set()
        self.has_exported_all = False
        # Set once only the orders that changed from then on have been read, and the earlier ones are left.
        self.latest_from: str | None = None

    @property
    def search(self) -> str | None:
        return self._since and term("updated_at", ">=", self._since)

    def begin(self, in_parts: bool) -> None:
        """For a read of everything. The latest orders include the old ones that were lately refunded."""
        cut = (datetime.fromisoformat(self._mark) - _LATEST).isoformat()
        earlier = term("updated_at", "<", cut)
        self._log.expected_orders = self._orders.count("")
        if in_parts and self._orders.count(earlier):
            self._export({"search": term("updated_at", ">=", cut), "since": cut}, {"search": earlier})
        else:
            self._export({"search": ""})

    def news(self, changed: int) -> Iterator[News]:
        """`changed` is how many `search` found."""
        if not self._exports and changed > MOST_PAGED:
            self._log.expected_orders = changed
            self._export({"search": self.search or "", "since": self._since})
        if self._exports:
            self._log.expected_orders = self._log.expected_orders or self._orders.count("")
            yield from self._exported(self._exports[0])
            finished = self._exports.pop(0)
            self.latest_from = finished["since"] if self._exports else None
            changed = self._orders.count(self.search or "")
        if changed:
            yield from self._paged(changed)

    def checkpoint(self) -> Checkpoint:
        own = {"orders_since": self._since, "exports": [dict(each) for each in self._exports]}
        return Checkpoint(self._cursor | own | {"refunding": sorted(self._orders.refunding)})

    def _export(self, *exports: Cursor) -> None:
        self._exports, self._since = list(exports), self._reached(self._orders.last_change())

    def _exported(self, export: Cursor) -> Iterator[News]:
        for _ in range(_EXPORT_TRIES):
            try:
                if "id" not in export:
                    self._orders.last_change()
                    export |= {"id": self._orders.start_export(export["search"]), "done": 0}
                    yield self.checkpoint()
                for page, export["done"] in self._orders.exported(export["id"], export["done"]):  # noqa: B020
                    yield from chain.from_iterable(page.values())
                    yield self.checkpoint()
                self.has_exported_all = "since" not in export
                return
            except NoExport as refusal:
                export.pop("id", None)
                reason = str(refusal)
        self._log.note(f"Shopify made no export ({reason}), so orders were read page by page, which is slow.")
        self._since = export.get("since")

    def _paged(self, count: int) -> Iterator[News]:
        """`count` is from before. The cursor moves only over orders that have been counted."""
        read, last = set[str](), None
        for page, last in self._orders.changed(self._since):
            read.update(page)
            yield from chain.from_iterable(page.values())
            if len(read) > MOST_PAGED:
                so_far = f"{self.search or ''} {term('updated_at', '<=', last)}"
                yield from self._left_out(so_far.strip(), read, 0)
                self._since, read, count = self._reached(last), set(), 0
                yield self.checkpoint()
        yield from self._left_out(self.search or "", read, count)
        self._since = self._reached(last) or self._since

    def _left_out(self, search: str, read: set[str], before: int) -> Iterator[News]:
        """Counted before and after, since an order that comes or goes meanwhile would hide a missing one."""
        self.read |= read
        search = f"{search} {self._visible}".strip()
        if len(read) < max(before, count := self._orders.count(search)):
            for _, facts in self._orders.again(listed(self._client, self._orders, search, count) - self.read):
                yield from facts

    def _reached(self, changed_at: str | None) -> str | None:
        """By the orders' own times, since the search may lag for long, and the reply's time be wrong."""
        return changed_at and min(changed_at, self._mark, key=datetime.fromisoformat)
