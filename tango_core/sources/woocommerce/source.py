"""What to ask WooCommerce on each sync."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, timedelta, timezone, tzinfo
from decimal import Decimal
from html import unescape
from zoneinfo import ZoneInfo

from tango_core.domain.errors import PlatformFault
from tango_core.domain.links import (
    Access,
    Account,
    Checkpoint,
    Cursor,
    Grouping,
    Held,
    News,
    Removed,
    SyncLog,
)
from tango_core.domain.records import Product
from tango_core.sources.values import text
from tango_core.sources.woocommerce.analytics import Analytics
from tango_core.sources.woocommerce.client import Client, Row
from tango_core.sources.woocommerce.lists import PAGE, START, Place, every, these, total_of
from tango_core.sources.woocommerce.orders import Orders, modified_after
from tango_core.sources.woocommerce.records import has_variations, products_from

# An order is dated when its request starts, and can be saved a while later.
_OVERLAP = timedelta(minutes=10)
# An edit of stock or of a variation may leave no trace, so a catalogue this cheap is always read whole.
_FEW_REQUESTS = 5


class WooCommerceSource:
    def __init__(self, access: Access) -> None:
        self.log = SyncLog()
        self._client, self._url = Client(access, self.log), access.url
        self._analytics = Analytics(self._client)

    def close(self) -> None:
        self._client.web.close()

    def account(self) -> Account:
        currency = self._client.get("data/currencies/current").body["code"]
        web, site = self._client.web, self._url.partition("://")[2].removeprefix("www.")
        about: Row = {}
        # Security plugins hide this. Only `asOf` depends on it, since orders bring their own offsets.
        with suppress(PlatformFault):
            fields = {"_fields": "name,gmt_offset,timezone_string"}
            index = web.request("GET", "/wp-json/", pauses=(), params=fields)
            about = index.body if index.status == 200 else {}
        zone: tzinfo = UTC
        if about.get("timezone_string"):
            zone = ZoneInfo(about["timezone_string"])
        elif about.get("gmt_offset"):
            zone = timezone(timedelta(hours=float(about["gmt_offset"])))
        return Account(
            site,
            text(unescape(about.get("name") or site)),
            currency,
            web.now.astimezone(zone),
            str(zone) if about else "",
        )

    def check(self) -> None:
        for path in ("orders", "products"):
            self._client.get(path, per_page=1, _fields="id")

    def news(self, cursor: Cursor, held: Held, thorough: bool) -> Iterator[News]:
        """The cursor has `since` and `products_since`. In the middle of the orders it has a `place`."""
        now, mark = (f"{self._client.web.now - ago:%Y-%m-%dT%H:%M:%S}" for ago in (timedelta(), _OVERLAP))
        if any((cursor.get(name) or "") > now for name in ("since", "products_since", "mark")):
            # The site's clock was put back, and nothing says when, so an edit may bear any time.
            cursor, thorough = {}, True
        self._analytics.follow(held)
        since, orders = cursor.get("since"), Orders(self._client, held, cursor, self.log)
        self.log.doing = "Reading orders"
        if since is None:
            self.log.expected_orders = total_of(self._client.get("orders", per_page=1, _fields="id"))
        # What changed among the rows that an interrupted read had passed takes a read of its own.
        reads = [(Place(*cursor["place"]), cursor["mark"])] if "place" in cursor else []
        for start, started in [*reads, (START, mark)]:
            for page, place in orders.changed(since, start):
                yield from page
                reached = {"since": since, "place": place, "mark": started, "newest": orders.newest}
                yield Checkpoint(cursor | reached | {"drafts": sorted(orders.drafts)})
            # By the orders' own times, since the reply's may be another machine's, or the reply old.
            since = min(orders.newest, started) or since
        yield from orders.counted(cursor.get("since") or mark)
        yield from orders.with_other_refunds(thorough)
        yield from orders.again(held.doubted)

        # After the orders, so that the stock already allows for them.
        self.log.doing = "Reading products"
        if thorough or _requests_for(held) <= _FEW_REQUESTS:
            yield from self._families(every(self._client, "products"), None, held)
        else:
            changed = orders.families | set(self._edited_products(cursor["products_since"]))
            yield from self._families(these(self._client, "products", changed), changed, held)
        known = {"drafts": sorted(orders.drafts), "last_refund": orders.last_refund}
        yield Checkpoint({"since": since, "products_since": mark} | known)

    def reported(self, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
        return self._analytics.total_sales(first, last, by)

    def _edited_products(self, since: str) -> Iterator[str]:
        for status in ("any", "trash"):
            chosen = {"status": status, "_fields": "id,date_modified_gmt"} | modified_after(since)
            rows = every(self._client, "products", **chosen)
            yield from (str(row["id"]) for row in rows if (row["date_modified_gmt"] or since) >= since)

    def _families(
        self, parents: Iterable[Row], asked: set[str] | None, held: Held
    ) -> Iterator[Product | Removed]:
        """What is held of the parents that were `asked` for (None for all) and does not turn up has gone."""
        unseen = {
            key
            for key, parent in held.products.items()
            if asked is None or (parent or key.partition(":")[2]) in asked
        }
        for parent in parents:
            path = f"products/{parent['id']}/variations"
            variations = list(every(self._client, path, optional=True)) if has_variations(parent) else []
            for product in products_from(parent, variations, self._client.web.now, self.log):
                unseen.discard(product.id or "")
                yield product
        yield from (Removed("product", key) for key in sorted(unseen))


def _requests_for(held: Held) -> int:
    """One per page of products, and one for each product with variations."""
    return len(held.products) // PAGE + 1 + len(set(held.products.values()) - {""})
