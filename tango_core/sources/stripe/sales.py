"""Reads sales whole. A payment counts as its Checkout Session, as its invoices, or else by itself."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import tzinfo
from functools import cache, lru_cache

from tango_core.domain.links import Fact, Held, Removed
from tango_core.domain.records import Order
from tango_core.sources.stripe.client import Client, Missing, NotPermitted, Row, id_of
from tango_core.sources.stripe.records import (
    charge_order,
    has_gone_through,
    invoice_order,
    is_a_sale,
    payment_of,
    session_order,
)
from tango_core.sources.stripe.reversals import Reversals, TakenBack, credited
from tango_core.sources.values import reading, text

# In the order of a read of everything: each charge is a sale, until a session or an invoice claims it.
LISTS = CHARGES, SESSIONS, INVOICES = "charges", "checkout/sessions", "invoices"
_EXPANDED = {CHARGES: (), SESSIONS: ("line_items", "payment_intent"), INVOICES: ("payments",)}
# A sale that is read by itself brings its charge, which says what has been taken back.
_EXPANDED_ALONE = _EXPANDED | {SESSIONS: ("line_items", "payment_intent.latest_charge")}


class Sales:
    def __init__(self, client: Client, zone: tzinfo, held: Held) -> None:
        self._client, self._zone, self._held = client, zone, held
        # The charge and the amount of each payment of an invoice.
        self._intents: dict[str, tuple[str, int]] = {}
        self._location, self._charge_of = cache(self._location_named), lru_cache(1)(self._fetch_charge)
        # The ids of every sale, payment and reversal that has been read.
        self.read: set[str] = set()
        self._reversals = Reversals(client, self.read)
        # The sales that the lists of all must show.
        self._awaited: set[str] = set()
        # The invoice that a payment's session has made.
        self._made: dict[str, str] = {}
        self._sharing: set[str] = set()

    def prepare_for_all(self, resumes: bool) -> None:
        self._reversals.read_all()
        for row in self._client.every("invoice_payments", expand=["data.payment.payment_intent"]):
            if row["status"] == "paid" and (payment := payment_of(row["payment"])):
                intent = row["payment"].get("payment_intent") or {}
                self._intents[payment] = id_of(intent.get("latest_charge")), intent.get("amount_received", 0)
                self._awaited.add(id_of(row["invoice"]))
        if not resumes:
            self._awaited.update(key for key in self._held.orders if key.startswith(("cs_", "in_")))
        else:
            self._awaited -= self._held.orders.keys()
            known = {sale.number for sale in self._held.sales.values()} | self._intents.keys()
            for charge in self._client.every(CHARGES):
                if payment_of(charge) in known:
                    self._note(charge)

    def unlisted(self) -> set[str]:
        """After all lists: the sales that they left out."""
        return self._awaited - self.read

    def unclaimed(self) -> set[str]:
        """After all lists: the payments for a sale that still count by themselves, or not at all."""
        claimed = self._held_sessions().keys() | self._intents.keys()
        return (claimed & self._held.orders.keys()) | self._unsettled()

    def all_of(self, path: str, after: str | None) -> Iterator[tuple[list[Fact], str | None]]:
        """Each page, with the last id that is sure to remain: a draft can be deleted."""
        only = {"status": "complete"} if path == SESSIONS else {}
        expand = [f"data.{each}" for each in _EXPANDED[path]]
        for rows in self._client.pages(path, after, expand=expand, **only):
            after = next((row["id"] for row in reversed(rows) if row["status"] != "draft"), after)
            self.read.update(row["id"] for row in rows if path != CHARGES)
            yield [fact for row in rows for fact in self._facts(path, row)], after

    def these(self, sales: Iterable[str], payments: Iterable[str]) -> Iterator[Fact]:
        """The sales with those ids, and the ones that those payments paid for."""
        yield from self._by_id(sales)
        unread = {*payments, *self._unsettled()} - self.read - {""}
        sessions = self._held_sessions() if unread else {}
        for payment in sorted(unread):
            if payment not in self.read:
                yield from self._paid_by(payment, sessions.get(payment))

    def _held_sessions(self) -> dict[str, str]:
        """By their payments."""
        return {sale.number: key for key, sale in self._held.sales.items() if key.startswith("cs_")}

    def _unsettled(self) -> set[str]:
        """The payments whose session has made an invoice, where that has not yet taken their place."""
        held = self._held.orders
        return {payment for payment, invoice in self._made.items() if payment in held or invoice not in held}

    def _by_id(self, sales: Iterable[str]) -> Iterator[Fact]:
        """With the invoices that share a payment with them, whose parts of a refund may have moved."""
        waiting = set(sales) - self.read
        while waiting:
            self.read.add(key := waiting.pop())
            path = SESSIONS if key.startswith("cs_") else INVOICES
            row = self._client.get(f"{path}/{key}", expand=list(_EXPANDED_ALONE[path]))
            facts = self._facts(path, row) if row else []
            yield from facts
            if not any(isinstance(each, Order) for each in facts):
                yield Removed("order", key)
            waiting |= self._sharing - self.read

    def _paid_by(self, payment: str, held_session: str | None) -> Iterator[Fact]:
        """A list can be wrongly empty, so a payment counts by itself only when no way leads to a sale."""
        for sales in self._leads(payment, held_session):
            yield from self._by_id(sales)
            if payment in self.read:
                return
        if self._made.get(payment) in self._held.orders:
            yield from self._removed(payment)
            return
        charge = self._charge_of(payment)
        facts = self._facts(CHARGES, charge) if charge else []
        yield from facts or self._removed(payment)

    def _leads(self, payment: str, held_session: str | None) -> Iterator[Iterable[str]]:
        """The ids of the sales that it may have paid for, the cheapest to find first."""
        yield filter(None, [held_session])
        if payment.startswith("pi_"):
            sessions = self._client.every(SESSIONS, payment_intent=payment, status="complete")
            yield [each["id"] for each in sessions if id_of(each["payment_intent"]) == payment]
            yield [*self._invoices_of(payment), *filter(None, [self._made.get(payment)])]
        # The only way to an invoice from a charge that has no intent.
        if customer := id_of(self._charge_of(payment).get("customer")):
            yield [
                invoice["id"]
                for invoice in self._client.every(INVOICES, customer=customer, expand=["data.payments"])
                if payment in (payment_of(each["payment"]) for each in invoice["payments"]["data"])
            ]

    def _fetch_charge(self, payment: str) -> Row:
        """By id. Empty if there is none."""
        if payment.startswith("pi_"):
            intent = self._client.get(f"payment_intents/{payment}", expand=["latest_charge"])
            return intent.get("latest_charge") or {}
        return self._client.get(f"{CHARGES}/{payment}")

    def _note(self, charge: Row) -> None:
        if has_gone_through(charge):
            self.read.add(charge["id"])
            self._reversals.expect(payment_of(charge), charge)

    def _facts(self, path: str, row: Row) -> list[Fact]:
        read = {CHARGES: self._charge, SESSIONS: self._session, INVOICES: self._invoice}[path]
        with reading(row["id"]):
            return list(read(row))

    def _charge(self, row: Row) -> Iterator[Fact]:
        if has_gone_through(row):
            self._note(row)
            taken = self._reversals.of_payment(payment_of(row))
            order, method = charge_order(row, taken, self._zone), row.get("payment_method_details") or {}
            if reader_at := (method.get(method.get("type")) or {}).get("location"):
                order.location = self._location(reader_at)
            yield order

    def _session(self, row: Row) -> Iterator[Fact]:
        intent = row["payment_intent"] or {}
        payment = id_of(intent)
        if payment and row["invoice"]:
            self._made[payment] = id_of(row["invoice"])
        if is_a_sale(row):
            self.read.add(payment)
            yield from self._removed(payment)
            if isinstance(charge := intent.get("latest_charge"), dict):
                self._note(charge)
            row["line_items"] = self._client.whole(row["line_items"], f"{SESSIONS}/{row['id']}/line_items")
            taken = self._reversals.of_payment(payment) if payment else []
            yield session_order(row, taken, self._zone)

    def _invoice(self, row: Row) -> Iterator[Fact]:
        if row["status"] == "draft":
            return
        taken = list(credited(self._reversals.credit_notes(row)))
        row["paid_by"] = []
        for each in self._client.whole(row["payments"], "invoice_payments", invoice=row["id"]):
            if each["status"] != "canceled" and (payment := payment_of(each["payment"])):
                row["paid_by"].append(payment)
                yield from self._removed(payment)
                self.read.add(payment)
                if each["status"] == "paid":
                    charge, received = self._intent(payment)
                    row["paid_by"].append(charge)
                    taken += self._taken_from(row["id"], payment, each.get("amount_paid", 0) >= received > 0)
        row["lines"] = self._client.whole(row["lines"], f"{INVOICES}/{row['id']}/lines")
        # Not so at the start of a free trial.
        if any(line["amount"] for line in row["lines"]):
            yield invoice_order(row, taken, self._zone)

    def _taken_from(self, invoice: str, payment: str, is_all_its_own: bool) -> list[TakenBack]:
        taken = self._reversals.of_payment(payment)
        if is_all_its_own or not payment.startswith("pi_"):
            return taken
        # Also with nothing taken, since the others may hold parts of a refund that has failed.
        self._sharing.update(paid := self._invoices_of(payment))
        if invoice not in paid:
            raise Missing(f"the invoices that {payment} paid")
        return [self._reversals.share(each, invoice, paid) for each in taken]

    def _invoices_of(self, intent: str) -> dict[str, int]:
        """With what it paid of each."""
        chosen = {"type": "payment_intent", "payment_intent": intent}
        rows = self._client.every("invoice_payments", payment=chosen)
        return {
            id_of(row["invoice"]): row.get("amount_paid") or 0
            for row in rows
            if row["status"] != "canceled" and payment_of(row["payment"]) == intent
        }

    def _intent(self, payment: str) -> tuple[str, int]:
        if payment not in self._intents:
            if charge := self._charge_of(payment):
                self._note(charge)
            self._intents[payment] = charge.get("id", ""), charge.get("amount_captured", 0)
        return self._intents[payment]

    def _removed(self, payment: str) -> list[Fact]:
        """If it has counted by itself."""
        return [Removed("order", payment)] if payment in self._held.orders else []

    def _location_named(self, key: str) -> str:
        with suppress(NotPermitted):
            return text(self._client.get(f"terminal/locations/{key}").get("display_name")) or key
        return key
