"""Reads sales whole. A payment counts as its Checkout Session, as its invoices, or else by itself."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import tzinfo
from functools import cache

from tango_core.domain.links import Fact, Held, Removed
from tango_core.domain.records import Order
from tango_core.sources.stripe.client import Client, NotPermitted, Row, id_of
from tango_core.sources.stripe.records import (
    charge_order,
    has_gone_through,
    invoice_order,
    is_a_sale,
    payment_of,
    released,
    session_order,
)
from tango_core.sources.stripe.reversals import Reversals, TakenBack, credited
from tango_core.sources.values import reading, text

# In the order of a read of everything: each charge is a sale, until a session or an invoice claims it.
LISTS = CHARGES, SESSIONS, INVOICES = "charges", "checkout/sessions", "invoices"
_EXPANDED = {CHARGES: (), SESSIONS: ("line_items", "payment_intent"), INVOICES: ("payments",)}


class Sales:
    def __init__(self, client: Client, zone: tzinfo, held: Held) -> None:
        self._client, self._zone, self._held = client, zone, held
        self._reversals = Reversals(client)
        # The charge and the amount of each payment of an invoice.
        self._intents: dict[str, tuple[str, int]] = {}
        self._location = cache(self._location_named)
        # The ids of every sale, payment and reversal that has been read.
        self.read: set[str] = set()
        self.paid_invoices: set[str] = set()
        self._sharing: set[str] = set()

    def prepare_for_all(self, resumes: bool) -> None:
        self.read |= self._reversals.read_all()
        for row in self._client.every("invoice_payments", expand=["data.payment.payment_intent"]):
            if row["status"] == "paid" and (payment := payment_of(row["payment"])):
                intent = row["payment"].get("payment_intent")
                self._remember(intent if isinstance(intent, dict) else {"id": payment})
                self.paid_invoices.add(id_of(row["invoice"]))
        if resumes:
            known = {sale.number for sale in self._held.sales.values()} | self._intents.keys()
            self.read.update(each["id"] for each in self._client.every(CHARGES) if payment_of(each) in known)

    def unclaimed(self) -> set[str]:
        """After all lists: the payments that still count by themselves, though they paid for a sale."""
        of_sessions = {sale.number for key, sale in self._held.sales.items() if key.startswith("cs_")}
        return (of_sessions | self._intents.keys()) & self._held.orders.keys()

    def all_of(self, path: str, after: str | None) -> Iterator[tuple[list[Fact], str | None]]:
        """Each page, with the last id that is sure to remain: a draft can be deleted."""
        only = {"status": "complete"} if path == SESSIONS else {}
        expand = [f"data.{each}" for each in _EXPANDED[path]]
        for rows in self._client.pages(path, after, expand=expand, **only):
            after = next((row["id"] for row in reversed(rows) if row["status"] != "draft"), after)
            yield [fact for row in rows for fact in self._facts(path, row)], after

    def these(self, sales: Iterable[str], payments: Iterable[str]) -> Iterator[Fact]:
        """The sales with those ids, and the ones that those payments paid for."""
        yield from self._by_id(sales)
        for payment in sorted(payments):
            if payment not in self.read:
                yield from self._paid_by(payment)

    def _by_id(self, sales: Iterable[str]) -> Iterator[Fact]:
        """With the invoices that share a payment with them, whose parts of a refund may have moved."""
        waiting = set(sales) - self.read
        while waiting:
            self.read.add(key := waiting.pop())
            path = SESSIONS if key.startswith("cs_") else INVOICES
            row = self._client.get(f"{path}/{key}", expand=list(_EXPANDED[path]))
            facts = self._facts(path, row) if row else []
            yield from facts
            if not any(isinstance(each, Order) for each in facts):
                yield Removed("order", key)
            waiting |= self._sharing - self.read

    def _paid_by(self, payment: str) -> Iterator[Fact]:
        every, charge = self._client.every, {}
        if payment.startswith("pi_"):
            sessions = [
                x for x in every(SESSIONS, payment_intent=payment) if id_of(x["payment_intent"]) == payment
            ]
            complete = [each for each in sessions if each["status"] == "complete"]
            sales = {each["id"] for each in complete if is_a_sale(each)} or set(self._invoices_of(payment))
            if complete or sales:
                yield from self._by_id(sales | {each["id"] for each in complete})
                return
            charges = (each for each in every(CHARGES, payment_intent=payment) if payment_of(each) == payment)
            charge = next(filter(has_gone_through, charges), {})
        elif (charge := self._client.get(f"{CHARGES}/{payment}")) and charge["customer"]:
            # Nothing finds an invoice by a charge that has no intent.
            its_own = every(INVOICES, customer=id_of(charge["customer"]), expand=["data.payments"])
            paid = {
                x["id"]
                for x in its_own
                if payment in (payment_of(y["payment"]) for y in x["payments"]["data"])
            }
            if paid:
                yield from self._by_id(paid)
                return
        facts = self._facts(CHARGES, charge) if charge else []
        yield from facts or self._removed(payment)

    def _facts(self, path: str, row: Row) -> list[Fact]:
        read = {CHARGES: self._charge, SESSIONS: self._session, INVOICES: self._invoice}[path]
        with reading(row["id"]):
            return list(read(row))

    def _charge(self, row: Row) -> Iterator[Fact]:
        if has_gone_through(row):
            self.read.add(row["id"])
            self._reversals.confirm(payment_of(row), row["amount_refunded"])
            taken = self._reversals.of_payment(payment_of(row), row["amount"] - row["amount_captured"])
            order, method = charge_order(row, taken, self._zone), row.get("payment_method_details") or {}
            if reader_at := (method.get(method.get("type")) or {}).get("location"):
                order.location = self._location(reader_at)
            yield order

    def _session(self, row: Row) -> Iterator[Fact]:
        intent = row["payment_intent"] or {}
        if row["status"] == "complete":
            yield from self._removed(id_of(intent))
        if is_a_sale(row):
            self.read.add(id_of(intent))
            row["line_items"] = self._client.whole(row["line_items"], f"{SESSIONS}/{row['id']}/line_items")
            taken = self._reversals.of_payment(intent["id"], released(intent)) if intent else []
            yield session_order(row, taken, self._zone)

    def _invoice(self, row: Row) -> Iterator[Fact]:
        if row["status"] == "draft":
            return
        is_credited = row["pre_payment_credit_notes_amount"] or row["post_payment_credit_notes_amount"]
        taken = list(credited(self._reversals.credit_notes(row["id"]))) if is_credited else []
        row["paid_by"] = []
        for each in self._client.whole(row["payments"], "invoice_payments", invoice=row["id"]):
            if each["status"] != "canceled" and (payment := payment_of(each["payment"])):
                row["paid_by"].append(payment)
                yield from self._removed(payment)
                if each["status"] == "paid":
                    self.read.add(payment)
                    charge, received = self._intent(payment)
                    row["paid_by"].append(charge)
                    taken += self._taken_from(row["id"], payment, each.get("amount_paid", 0) >= received > 0)
        row["lines"] = self._client.whole(row["lines"], f"{INVOICES}/{row['id']}/lines")
        # Not so at the start of a free trial.
        if any(line["amount"] for line in row["lines"]):
            yield invoice_order(row, taken, self._zone)

    def _taken_from(self, invoice: str, payment: str, is_all_its_own: bool) -> list[TakenBack]:
        taken = self._reversals.of_payment(payment)
        paid = self._invoices_of(payment) if taken and not is_all_its_own else {}
        if len(paid) < 2 or invoice not in paid:
            return taken
        self._sharing.update(paid)
        return [self._reversals.share(each, invoice, paid) for each in taken]

    def _invoices_of(self, intent: str) -> dict[str, int]:
        """With what it paid of each."""
        chosen = {"type": "payment_intent", "payment_intent": intent}
        rows = self._client.every("invoice_payments", payment=chosen) if intent.startswith("pi_") else ()
        return {
            id_of(row["invoice"]): row.get("amount_paid") or 0
            for row in rows
            if row["status"] != "canceled" and payment_of(row["payment"]) == intent
        }

    def _intent(self, payment: str) -> tuple[str, int]:
        if payment.startswith("pi_") and payment not in self._intents:
            self._remember(self._client.get(f"payment_intents/{payment}") or {"id": payment})
        return self._intents.get(payment, ("", 0))

    def _remember(self, intent: Row) -> None:
        self._intents[intent["id"]] = id_of(intent.get("latest_charge")), intent.get("amount_received", 0)

    def _removed(self, payment: str) -> list[Fact]:
        """If it has counted by itself."""
        return [Removed("order", payment)] if payment in self._held.orders else []

    def _location_named(self, key: str) -> str:
        with suppress(NotPermitted):
            return text(self._client.get(f"terminal/locations/{key}").get("display_name")) or key
        return key
