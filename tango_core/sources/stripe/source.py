"""What to ask Stripe on each sync. Its lists have no time of change, so events say what to read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tango_core.domain.errors import AccessRefused
from tango_core.domain.links import Access, Account, Checkpoint, Cursor, Held, News, Removed, SyncLog
from tango_core.domain.records import Product
from tango_core.sources.stripe.client import Client, Missing, NotPermitted, Row, id_of
from tango_core.sources.stripe.feeds import Feed
from tango_core.sources.stripe.records import fees_of, payment_of, product_from
from tango_core.sources.stripe.sales import LISTS, Sales
from tango_core.sources.values import reading, text

_EVENTS_LATE_SECONDS, _BALANCE_LATE_SECONDS = 10 * 60, 6 * 3_600
# How much further back a thorough sync looks for fees.
_FEES_LATE_SECONDS = 7 * 86_400
_BALANCE = "balance_transactions"
# The list that has a balance transaction's source, by how its id starts.
_MOVES_MONEY = {
    **dict.fromkeys(("ch", "py"), "charges"),
    **dict.fromkeys(("re", "pyr"), "refunds"),
    **dict.fromkeys(("dp", "du"), "disputes"),
}
# Stripe keeps events for 30 days.
_EVENTS_LAST_SECONDS = 28 * 86_400
_AUTHORISATIONS_LAST = timedelta(days=31)
_NEEDED = (
    *("products", "prices", *LISTS, "payment_intents", "invoice_payments"),
    *("credit_notes", "refunds", "disputes", "events"),
)
# At most 20. Finalizing, paying or voiding an invoice also sends `invoice.updated`.
_EVENTS = (
    *(f"checkout.session.{each}" for each in ("completed", "async_payment_failed")),
    *(f"invoice.{each}" for each in ("finalized", "paid", "updated", "voided")),
    *(f"charge.dispute.{each}" for each in ("created", "closed")),
    *(f"refund.{each}" for each in ("created", "updated", "failed")),
    *(f"credit_note.{each}" for each in ("created", "voided")),
    *(f"{kind}.{each}" for kind in ("product", "price") for each in ("created", "updated")),
    *("product.deleted", "charge.succeeded", "charge.captured"),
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
        notes, is_test = [], "_test_" in self._key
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
        """The cursor has each feed's place, when that was, and the lists `left` of a read of everything."""
        now = int(self._client.web.now.timestamp())
        events = Feed(self._client, "events", cursor.get("events", {}), _EVENTS_LATE_SECONDS)
        if abs(now - cursor.get("at", 0)) > _EVENTS_LAST_SECONDS:
            events.skip_to_now()
            cursor = {"at": now, "events": events.place, "left": dict.fromkeys(LISTS)}
        self.log.doing = "Reading orders"
        touched, sales = defaultdict[str, set[str]](set), Sales(self._client, self._zone, held)
        if "left" in cursor:
            yield from self._everything(sales, cursor)
            # The lists check each other.
            touched.update(payment=sales.unclaimed(), sale=sales.unlisted())
        elif thorough:
            touched["sale"] = self._awaiting_capture(held)

        # A read that was resumed has seen later refunds, but not the sales that it had passed by then.
        read_until = events.since or cursor["at"] - _EVENTS_LAST_SECONDS
        # An event is in the API version of its day, so only ids are taken from it.
        for event in events.unseen(types=list(_EVENTS)):
            kind, key = _subject(event["data"]["object"])
            touched[kind].add(key)
        balance = Feed(self._client, _BALANCE, cursor.get("balance", {}), _BALANCE_LATE_SECONDS)
        # A key that has just been allowed the Balance brings the fees of all time.
        is_new = not ("left" in cursor or balance.place)
        checked_from = cursor["at"] - _BALANCE_LATE_SECONDS if is_new else balance.since
        moved_money = set()
        for row in self._unseen_in(balance, thorough):
            with reading(row["id"]):
                fees = fees_of(row, self._zone)
            yield from [fees] if fees.costs else ()
            source, created = id_of(row["source"]), row["created"]
            if created >= checked_from and (source not in sales.read or created >= read_until):
                moved_money.add(source)
        changed = Sales(self._client, self._zone, held)
        yield from changed.these(touched["sale"], touched["payment"])
        # The check: all that has moved money must have been read.
        yield from changed.these((), set(self._payments_of(moved_money - changed.read)))
        if thorough or touched["catalogue"] or "left" in cursor:
            self.log.doing = "Reading products"
            yield from self._catalogue(held)
        yield Checkpoint({"at": now, "events": events.place, "balance": balance.place})

    def _everything(self, sales: Sales, cursor: Cursor) -> Iterator[News]:
        left = dict(cursor["left"])
        sales.prepare_for_all(resumes=left != dict.fromkeys(LISTS))
        for path, start in list(left.items()):
            for page, left[path] in sales.all_of(path, start):  # noqa: B020
                yield from page
                yield Checkpoint(cursor | {"left": dict(left)})
            del left[path]

    def _payments_of(self, sources: set[str]) -> Iterator[str]:
        for source in sorted(sources):
            if path := _MOVES_MONEY.get(source.partition("_")[0]):
                if not (row := self._client.get(f"{path}/{source}")):
                    raise Missing(f"{source}, which is in its balance")
                yield payment_of(row)

    def _unseen_in(self, balance: Feed, thorough: bool) -> Iterator[Row]:
        try:
            yield from balance.unseen(_FEES_LATE_SECONDS if thorough else 0)
        except NotPermitted:
            self.log.note("The Stripe key may not read the Balance, so it gives no fees and checks no sync.")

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
            return "payment", payment_of(changed)
        case "product" | "price":
            return "catalogue", changed["id"]
    return "other", ""
