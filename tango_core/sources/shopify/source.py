"""What to ask Shopify on each sync."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo
from itertools import chain
from zoneinfo import ZoneInfo

from tango_core.domain.errors import AccessRefused
from tango_core.domain.links import Access, Account, Checkpoint, Cursor, Held, News, Removed, SyncLog
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.catalogue import Catalogue
from tango_core.sources.shopify.client import Client
from tango_core.sources.shopify.orders import HOLD_SCOPES, Orders
from tango_core.sources.shopify.records import number_in
from tango_core.sources.shopify.search import term

VISIBLE_DAYS = 60
_NEEDED = ("read_orders", "read_products", "read_inventory")
# Shopify's search finds a change some time after it is made.
_OVERLAP = timedelta(minutes=10)
# Reading this few again takes a request or two, and catches what changes without a trace.
_FEW_VARIANTS, _FEW_ORDERS = 60, 10
# For how many days an order in each state may still change without a trace.
_UNSETTLED_DAYS = {"pending": 90, "shipped": 14}


class ShopifySource:
    def __init__(self, access: Access) -> None:
        self.log = SyncLog()
        self._client = Client(access, self.log)
        self._scopes: set[str] = set()
        self._may_write: list[str] = []
        self._zone: tzinfo = UTC
        self._sees_all = False

    def close(self) -> None:
        self._client.web.close()

    def account(self) -> Account:
        found = self._client.ask(queries.SHOP)
        shop, now = found["shop"], self._client.web.now
        granted = {each["handle"] for each in found["currentAppInstallation"]["accessScopes"]}
        self._may_write = sorted(scope for scope in granted if scope.startswith("write_"))
        self._scopes = {scope.replace("write_", "read_", 1) for scope in granted}
        if missing := [scope for scope in _NEEDED if scope not in self._scopes]:
            raise AccessRefused(
                f"The Shopify app lacks the scope {' and '.join(missing)}. Add it, and install the app again."
            )
        self._zone = ZoneInfo(shop["ianaTimezone"])
        hidden_before = now - timedelta(VISIBLE_DAYS + 1)
        self._sees_all = (
            "read_all_orders" in self._scopes
            or datetime.fromisoformat(shop["createdAt"]) > hidden_before + timedelta(2)
            # An app made in the admin sees everything without that scope.
            or bool(
                self._client.ask(queries.ANY_ORDER, query=term("created_at", "<", hidden_before))["orders"][
                    "nodes"
                ]
            )
        )
        visible = None if self._sees_all else VISIBLE_DAYS
        return Account(
            shop["id"],
            shop["name"],
            shop["currencyCode"],
            now.astimezone(self._zone),
            shop["ianaTimezone"],
            visible,
        )

    def check(self) -> None:
        """Protected customer data is no scope: only asking for an order shows whether it is on."""
        self._client.ask(queries.ANY_ORDER)
        if self._may_write:
            self.log.note(
                f"The app may also write ({', '.join(self._may_write)}). Tango never does; remove those."
            )
        if "read_locations" not in self._scopes:
            self.log.note("Without read_locations, locations have no names and every sync reads all stock.")
        if not self._scopes >= HOLD_SCOPES:
            lacking = " and ".join(sorted(HOLD_SCOPES - self._scopes))
            self.log.note(f"Without {lacking}, the reason for a hold may be unknown.")

    def news(self, cursor: Cursor, held: Held, thorough: bool) -> Iterator[News]:
        """The cursor has `since`, and `orders_since`, which a long read of orders moves page by page."""
        started = self._client.web.now
        mark = (started - _OVERLAP).isoformat()
        cursor = {"since": mark, "orders_since": None} | cursor
        orders = Orders(self._client, self._scopes, self._zone, cursor.get("refunding", ()))
        changed = term("updated_at", ">=", cursor["since"])
        destroyed = f"action:destroy subject_type:ORDER {term('created_at', '>=', cursor['since'])}"
        with_locations = "read_locations" in self._scopes
        asked = queries.anything_new(orders.with_holds, with_locations)
        glance = self._client.ask(asked, changed=changed, destroyed=destroyed)

        self.log.doing = "Reading products"
        catalogue = Catalogue(self._client, held, with_locations)
        if thorough or not with_locations or glance["productVariantsCount"]["count"] <= _FEW_VARIANTS:
            yield from catalogue.whole()
        else:
            yield from catalogue.changed(changed, glance)
        yield Checkpoint(dict(cursor))

        self.log.doing = "Reading orders"
        doubtful = self._unsettled(held, thorough) | orders.refunding
        if glance.get("fulfillmentOrders", {}).get("nodes"):
            doubtful |= self._numbers(queries.CHANGED_HOLDS, "fulfillmentOrders", changed, "orderId")
        if cursor["orders_since"] != cursor["since"] or glance["orders"]["nodes"]:
            if thorough:
                self.log.expected_orders = self._count(cursor["orders_since"])
            for page, reached in orders.changed(cursor["orders_since"]):
                doubtful.difference_update(order.source_id for order in page)
                yield from page
                cursor |= {"orders_since": min(reached, mark, key=datetime.fromisoformat)}
                yield Checkpoint(cursor | {"refunding": sorted(orders.refunding)})
        yield from self._again(orders, doubtful, held)
        if glance["events"]["nodes"]:
            for number in sorted(self._numbers(queries.DESTROYED, "events", destroyed, "subjectId")):
                yield Removed("order", number)
        if thorough and not (self._sees_all and self._count(None) == len(held.orders)):
            visible = {number for number, order in held.orders.items() if self._is_visible(order.day)}
            listed = orders.numbers()
            yield from self._again(orders, (visible - listed) | (listed - held.orders.keys()), held)
        yield Checkpoint({"since": mark, "orders_since": mark, "refunding": sorted(orders.refunding)})

    def _again(self, orders: Orders, numbers: Iterable[str], held: Held) -> Iterator[News]:
        for number, order in orders.again(numbers):
            if order:
                yield order
            elif number in held.orders and self._is_visible(held.orders[number].day):
                yield Removed("order", number)

    def _unsettled(self, held: Held, thorough: bool) -> set[str]:
        today = self._client.web.now.date()
        numbers = {
            number
            for number, (day, status, _) in held.orders.items()
            if status in _UNSETTLED_DAYS
            and (today - day).days <= _UNSETTLED_DAYS[status]
            and self._is_visible(day)
        }
        return numbers if thorough or len(numbers) <= _FEW_ORDERS else set()

    def _is_visible(self, day: date) -> bool:
        """An order that has aged out of sight has not been deleted."""
        return self._sees_all or (self._client.web.now.date() - day).days < VISIBLE_DAYS - 2

    def _numbers(self, query: str, root: str, search: str, field: str) -> set[str]:
        nodes = chain.from_iterable(self._client.pages(query, root, query=search))
        return {number_in(each[field]) for each in nodes if field in each}

    def _count(self, since: str | None) -> int:
        found = self._client.ask(queries.ORDER_COUNT, query=since and term("updated_at", ">=", since))
        return int(found["ordersCount"]["count"])
