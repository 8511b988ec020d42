"""Reads a sale whole: a Checkout Session or an invoice, with what was later taken back."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import tzinfo

from tango_core.domain.links import Removed
from tango_core.domain.records import Order
from tango_core.sources.stripe.client import Client, Row
from tango_core.sources.stripe.records import Reversals, id_of, invoice_order, is_a_sale, session_order
from tango_core.sources.values import reading

SESSIONS, INVOICES = "checkout/sessions", "invoices"
_EXPANDED = {SESSIONS: ("line_items", "payment_intent"), INVOICES: ("payments",)}
_REVERSALS = ("refunds", "disputes", "credit_notes")
# What can tie a reversal to a sale. An invoice from before March 2019 was paid by a charge alone.
_TIES = ("payment_intent", "charge", "invoice")


class Sales:
    def __init__(self, client: Client, zone: tzinfo) -> None:
        self._client, self._zone = client, zone
        self._reversals: dict[tuple[str, str], list[Row]] | None = None

    def all_of(self, path: str, after: str | None) -> Iterator[tuple[list[Order], str | None]]:
        """Each page, with the last id that is sure to remain: a draft can be deleted."""
        if self._reversals is None:
            # Far fewer reads than asking for each sale's.
            self._reversals = defaultdict(list)
            for listed in _REVERSALS:
                for row in self._client.every(listed):
                    for field in _TIES:
                        self._reversals[listed, id_of(row.get(field))].append(row)
        only = {"status": "complete"} if path == SESSIONS else {}
        for rows in self._client.pages(
            path, after, expand=[f"data.{each}" for each in _EXPANDED[path]], **only
        ):
            after = next((row["id"] for row in reversed(rows) if row["status"] != "draft"), after)
            yield [order for row in rows if (order := self._order(path, row))], after

    def one(self, sale_id: str) -> Order | Removed:
        self._reversals = None
        path = SESSIONS if sale_id.startswith("cs_") else INVOICES
        row = self._client.get(f"{path}/{sale_id}", expand=list(_EXPANDED[path]))
        return (self._order(path, row) if row else None) or Removed("order", sale_id)

    def paid_by(self, intent: str) -> set[str]:
        sessions = {
            row["id"] for row in self._client.every(SESSIONS, payment_intent=intent) if is_a_sale(row)
        }
        payment = {"type": "payment_intent", "payment_intent": intent}
        return sessions or {
            id_of(row["invoice"]) for row in self._client.every("invoice_payments", payment=payment)
        }

    def _order(self, path: str, row: Row) -> Order | None:
        with reading(row["id"]):
            return self._whole(path, row)

    def _whole(self, path: str, row: Row) -> Order | None:
        whole = self._client.whole
        if path == SESSIONS:
            if not is_a_sale(row):
                return None
            row["line_items"] = whole(row["line_items"], f"{path}/{row['id']}/line_items")
            return session_order(row, self._reversals_of([row]), self._zone)
        if row["status"] == "draft":
            return None
        row["lines"] = whole(row["lines"], f"{path}/{row['id']}/lines")
        # As at the start of a free trial.
        if not any(line["amount"] for line in row["lines"]):
            return None
        row["payments"] = whole(row["payments"], "invoice_payments", invoice=row["id"])
        paid = [each["payment"] for each in row["payments"] if each["status"] == "paid"]
        is_credited = row["pre_payment_credit_notes_amount"] or row["post_payment_credit_notes_amount"]
        return invoice_order(row, self._reversals_of(paid, row["id"] if is_credited else ""), self._zone)

    def _reversals_of(self, payments: list[Row], invoice: str = "") -> Reversals:
        def tied_to(listed: str, ties: list[tuple[str, str]]) -> Iterator[Row]:
            for field, key in ties:
                if self._reversals is None:
                    yield from self._client.every(listed, **{field: key})
                else:
                    yield from self._reversals.get((listed, key), ())

        named = ([(field, id_of(each[field])) for field in _TIES[:2] if each.get(field)] for each in payments)
        paid = [ties[0] for ties in named if ties]
        ties = paid, paid, [("invoice", invoice)] if invoice else []
        return Reversals(*(list(tied_to(*each)) for each in zip(_REVERSALS, ties, strict=True)))
