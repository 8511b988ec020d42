"""What to ask Shopify on each sync."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from itertools import chain
from math import inf
from zoneinfo import ZoneInfo

from tango_core.domain.errors import AccessRefused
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
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.backlog import Backlog
from tango_core.sources.shopify.catalogue import Catalogue
from tango_core.sources.shopify.client import Client
from tango_core.sources.shopify.counts import confirm_gone, miscounted
from tango_core.sources.shopify.orders import HOLD_SCOPES, Orders
from tango_core.sources.shopify.records import number_in
from tango_core.sources.shopify.reports import total_sales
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
        # Once this sync has exported every order, nothing is gained by reading one again.
        self._has_exported_all = False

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
        if "read_reports" not in self._scopes:
            self.log.note(
                "Without read_reports, orders are counted, but not checked against Shopify's sales."
            )
        if not self._scopes >= HOLD_SCOPES:
            lacking = " and ".join(sorted(HOLD_SCOPES - self._scopes))
            self.log.note(f"Without {lacking}, the reason for a hold may be unknown.")

    def news(self, cursor: Cursor, held: Held, thorough: bool) -> Iterator[News]:
        mark = (self._client.web.now - _OVERLAP).isoformat()
        is_new, since = "since" not in cursor, cursor.get("since", mark)
        orders = Orders(self._client, self._scopes, self._zone, cursor.get("refunding", ()))
        visible = ""
        if not self._sees_all:
            visible = term("processed_at", ">=", datetime.combine(self._visible_from, time(), self._zone))
        backlog = Backlog(self._client, orders, self.log, {"since": since} | cursor, mark, visible)
        changed = term("updated_at", ">=", since)
        deleted_since = min(since, cursor.get("orders_since") or since, key=datetime.fromisoformat)
        destroyed = f"action:destroy subject_type:ORDER {term('created_at', '>=', deleted_since)}"
        with_locations = "read_locations" in self._scopes
        asked = queries.anything_new(orders.with_holds, with_locations)
        glance = self._client.ask(asked, changed=changed, ordered=backlog.search, destroyed=destroyed)
        doubtful = self._unsettled(held, thorough) | orders.refunding | held.doubted
        if is_new:
            # A shop that has orders already stays as it is until all have been read.
            backlog.begin(in_parts=self._sees_all and not held.orders)

        self.log.doing = "Reading products"
        catalogue = Catalogue(self._client, held, with_locations, self.log)
        count = glance["productVariantsCount"]["count"]
        if thorough or not with_locations or count <= _FEW_VARIANTS:
            yield from catalogue.whole(count)
        else:
            yield from catalogue.changed(changed, glance)
        yield backlog.checkpoint()

        self.log.doing = "Reading orders"
        yield from backlog.news(glance["ordersCount"]["count"])
        self._has_exported_all |= backlog.has_exported_all
        if self._has_exported_all:
            doubtful = {number for number in doubtful if number not in held.orders}
        if glance.get("fulfillmentOrders", {}).get("nodes"):
            doubtful |= {
                number_in(each["orderId"])
                for page in self._client.pages(queries.CHANGED_HOLDS, "fulfillmentOrders", query=changed)
                for each in page
            }
        yield from self._again(orders, doubtful - backlog.read, held)
        if glance["events"]["nodes"]:
            # Shopify ignores a filter that it does not know, and an old order cannot be read again.
            for event in chain.from_iterable(
                self._client.pages(queries.DESTROYED, "events", query=destroyed)
            ):
                if (event.get("action"), event.get("subjectType")) == ("destroy", "ORDER"):
                    yield Removed("order", number_in(event["subjectId"]))

        self.log.doing = "Counting orders"
        search, counted = "", list(held.orders)
        if latest_from := backlog.latest_from:
            search = term("updated_at", ">=", latest_from)
        elif not self._sees_all:
            search = visible
            counted = [number for number, order in held.orders.items() if order.day >= self._visible_from]
        yield from self._again(orders, miscounted(self._client, orders, search, counted), held)
        whole_from = latest_from and datetime.fromisoformat(latest_from).astimezone(self._zone) + timedelta(1)
        yield Checkpoint(
            backlog.checkpoint().cursor | {"since": mark}, whole_from.date() if whole_from else None
        )

    def reported(self, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
        return total_sales(self._client, first, last, by) if "read_reports" in self._scopes else None

    def _again(self, orders: Orders, numbers: Iterable[str], held: Held) -> Iterator[News]:
        for number, facts in orders.again(filter(str.isdecimal, numbers)):
            yield from facts
            if not facts and (number not in held.orders or held.orders[number].day >= self._visible_from):
                confirm_gone(self._client, orders, number)
                yield from [Removed("order", number)] if number in held.orders else ()

    def _unsettled(self, held: Held, thorough: bool) -> set[str]:
        today, first = self._client.web.now.date(), self._visible_from
        numbers = {
            number
            for number, (day, status, _) in held.orders.items()
            if (today - day).days <= _UNSETTLED_DAYS.get(status, -inf) and day >= first
        }
        return numbers if thorough or len(numbers) <= _FEW_ORDERS else set()

    @property
    def _visible_from(self) -> date:
        """An order that has aged out of sight has not been deleted."""
        return date.min if self._sees_all else self._client.web.now.date() - timedelta(VISIBLE_DAYS - 3)
