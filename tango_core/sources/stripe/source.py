"""What to ask Stripe on each sync. Its lists have no time of change, so events say what to read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tango_core.domain.errors import AccessRefused
from tango_core.domain.links import Access, Account, Checkpoint, Cursor, Held, News, Removed, SyncLog
from tango_core.domain.records import Product
from tango_core.sources.stripe.client import Client, NotPermitted, Row
from tango_core.sources.stripe.records import id_of, product_from
from tango_core.sources.stripe.sales import INVOICES, SESSIONS, Sales
from tango_core.sources.values import text

_OVERLAP_SECONDS = 10 * 60
# Stripe keeps events for 30 days.
_EVENTS_LAST_SECONDS = 28 * 86_400
_AUTHORISATIONS_LAST = timedelta(days=31)
_NEEDED = (
    *("products", "prices", SESSIONS, "payment_intents", INVOICES, "invoice_payments"),
    *("credit_notes", "refunds", "disputes", "events"),
)
# At most 20. Finalizing, paying or voiding an invoice also sends `invoice.updated`.
_EVENTS = (
    *(
        f"checkout.session.{each}"
        for each in ("completed", "async_payment_succeeded", "async_payment_failed")
    ),
    *(f"invoice.{each}" for each in ("finalized", "paid", "updated", "voided")),
    *(f"charge.dispute.{each}" for each in ("created", "closed")),
    *(f"refund.{each}" for each in ("created", "updated", "failed")),
    *(f"credit_note.{each}" for each in ("created", "voided")),
    *(f"{kind}.{each}" for kind in ("product", "price") for each in ("created", "updated")),
    *("product.deleted", "charge.captured"),
)
_ONLY_ORDERS = (
    "Stripe's Checkout Sessions and invoices are the orders. Payments made without either, as by another "
    "shop's checkout, are left out, and so are free trials. Sales are before Stripe's fees."
)


class StripeSource:
    def __init__(self, access: Access) -> None:
        self.log = SyncLog()
        self._key = access.secrets["key"]
        if self._key.startswith("pk_"):
            raise AccessRefused("That is a publishable key, which can read nothing. Create a restricted key.")
        self._client = Client(access, self.log)
        self._zone: tzinfo = UTC
        self._currency = ""

    def close(self) -> None:
        self._client.web.close()

    def account(self) -> Account:
        notes, is_test = [_ONLY_ORDERS], "_test_" in self._key
        if is_test:
            notes.append("This is Stripe's test mode, so none of it is real money.")
        try:
            found = self._client.get("account")
        except NotPermitted as refusal:
            # The refusal names the account.
            found = {"id": next(iter(re.findall(r"acct_\w+", str(refusal))), "unknown")}
            notes.append("The Stripe key may not read the account's time zone, so days are in UTC.")
        dashboard = (found.get("settings") or {}).get("dashboard") or {}
        zone = dashboard.get("timezone") or "UTC"
        self._zone, self._currency = ZoneInfo(zone), text(found.get("default_currency")).upper()
        name, now = (
            text(dashboard.get("display_name")) or found["id"],
            self._client.web.now.astimezone(self._zone),
        )
        return Account(
            f"{found['id']} test" if is_test else found["id"], name, self._currency, now, zone, notes=notes
        )

    def check(self) -> None:
        refused = []
        for path in _NEEDED:
            try:
                self._client.get(path, limit=1)
            except NotPermitted:
                refused.append(re.sub("[/_]", " ", path))
        if refused:
            raise AccessRefused(f"The Stripe key may not read: {', '.join(refused)}. Give it Read on those.")
        if self._key.startswith("sk_"):
            self.log.note("This key may also move money. Tango only reads, but a restricted key is safer.")

    def news(self, cursor: Cursor, held: Held, thorough: bool) -> Iterator[News]:
        """The cursor has `since` and, during a read of everything, the lists that are `left`."""
        now = int(self._client.web.now.timestamp())
        mark = now - _OVERLAP_SECONDS
        if now - cursor.get("since", 0) > _EVENTS_LAST_SECONDS:
            cursor = {"since": mark, "left": {SESSIONS: None, INVOICES: None}}
        sales, left = Sales(self._client, self._zone), dict(cursor.get("left", {}))
        self.log.doing = "Reading orders"
        for path, start in list(left.items()):
            for page, left[path] in sales.all_of(path, start):  # noqa: B020
                yield from page
                yield Checkpoint(cursor | {"left": dict(left)})
            del left[path]

        # An event is in the API version of its day, so only ids are taken from it.
        touched: defaultdict[str, set[str]] = defaultdict(set)
        for event in self._client.every("events", created={"gte": cursor["since"]}, types=list(_EVENTS)):
            kind, key = _subject(event["data"]["object"])
            touched[kind].add(key)
        for intent in sorted(touched["payment"] - {""}):
            touched["sale"] |= sales.paid_by(intent)
        if thorough and "left" not in cursor:
            touched["sale"] |= self._awaiting_capture(held)
        yield from map(sales.one, sorted(touched["sale"]))
        if thorough or touched["catalogue"] or "left" in cursor:
            self.log.doing = "Reading products"
            yield from self._catalogue(held)
        yield Checkpoint({"since": mark})

    def _awaiting_capture(self, held: Held) -> set[str]:
        """The event for a lapsed authorisation is not read, since every abandoned checkout sends it too."""
        oldest = self._client.web.now.date() - _AUTHORISATIONS_LAST
        return {
            key
            for key, order in held.orders.items()
            if key.startswith("cs_") and order.status == "not_paid" and order.day >= oldest
        }

    def _catalogue(self, held: Held) -> Iterator[Product | Removed]:
        prices: defaultdict[str, list[Row]] = defaultdict(list)
        for price in self._client.every("prices", active=True):
            prices[id_of(price["product"])].append(price)
        currencies = {price["currency"].upper() for some in prices.values() for price in some}
        currency = self._currency or (currencies.pop() if len(currencies) == 1 else "")
        unseen = set(held.products)
        for row in self._client.every("products"):
            yield (product := product_from(row, prices[row["id"]], currency, self._client.web.now))
            unseen.discard(product.id or "")
        yield from (Removed("product", key) for key in sorted(unseen))


def _subject(changed: Row) -> tuple[str, str]:
    match changed["object"]:
        case "checkout.session" | "invoice" if changed.get("status") != "draft":
            return "sale", changed["id"]
        case "credit_note":
            return "sale", id_of(changed["invoice"])
        case "refund" | "dispute" | "charge":
            return "payment", id_of(changed.get("payment_intent"))
        case "product" | "price":
            return "catalogue", changed["id"]
    return "other", ""
