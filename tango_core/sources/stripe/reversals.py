"""What takes a sale's money back: refunds, disputes and credit notes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tango_core.sources.stripe.client import Client, NotPermitted, Row, id_of

_LISTS = ("refunds", "disputes", "credit_notes")
# What can tie one to a sale. An invoice from before March 2019 was paid by a charge alone.
_TIES = ("payment_intent", "charge", "invoice")
_CLOSED_IN_FAVOUR = ("won", "warning_closed")


class TakenBack(NamedTuple):
    at: int
    amount: int
    # The refund or dispute.
    row: Row

    @property
    def is_final(self) -> bool:
        """Unlike a dispute that is still open."""
        return self.row["object"] != "dispute" or self.row["status"] in ("lost", "prevented")


class Reversals:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._all: dict[tuple[str, str], list[Row]] | None = None

    def read_all(self) -> set[str]:
        """Far fewer reads than asking for each sale's. Returns their ids."""
        self._all = defaultdict(list)
        for listed in _LISTS:
            for row in {row["id"]: row for row in self._client.every(listed)}.values():
                for field in _TIES:
                    self._all[listed, id_of(row.get(field))].append(row)
        return {row["id"] for rows in self._all.values() for row in rows}

    def confirm(self, payment: str, refunded: int) -> None:
        """Asks for a payment's refunds if the list of all has less than its charge says."""
        key = "refunds", _field_of(payment), payment
        if self._all is not None and sum(each["amount"] for each in self._tied(*key)) < refunded:
            self._all["refunds", payment] = list(self._client.every("refunds", **{key[1]: payment}))

    def of_payment(self, payment: str, released: int = 0) -> list[TakenBack]:
        """By its intent's id or, without one, its charge's. `released` was authorised and not captured."""
        refunds, disputes = (self._tied(listed, _field_of(payment), payment) for listed in _LISTS[:2])
        # A pending refund has already left the merchant's balance.
        refunds = [each for each in refunds if each["status"] in ("succeeded", "pending")]
        if refunds and refunds[0]["amount"] == released and self._is_release(refunds[0]):
            del refunds[0]
        disputes = [each for each in disputes if _stands(each, bool(refunds))]
        return [TakenBack(each["created"], each["amount"], each) for each in (*refunds, *disputes)]

    def credit_notes(self, invoice: str) -> list[Row]:
        return [each for each in self._tied("credit_notes", "invoice", invoice) if each["status"] == "issued"]

    def share(self, taken: TakenBack, invoice: str, paid: Mapping[str, int]) -> TakenBack:
        """Of a payment that `paid` several invoices. A credit note says whose a refund is."""
        claimed = {
            other: sum(
                each["amount_refunded"]
                for note in self.credit_notes(other)
                for each in note["refunds"]
                if id_of(each["refund"]) == taken.row["id"]
            )
            for other in paid
        }
        rest, whole = taken.amount - sum(claimed.values()), sum(paid.values()) or 1
        # By running totals, so that the shares add up to the cent.
        before = sum(amount for other, amount in paid.items() if other < invoice)
        share = rest * (before + paid[invoice]) // whole - rest * before // whole
        return taken._replace(amount=claimed[invoice] + share)

    def _tied(self, listed: str, field: str, key: str) -> list[Row]:
        """Oldest first."""
        rows = (
            self._client.every(listed, **{field: key})
            if self._all is None
            else self._all.get((listed, key), ())
        )
        # A list that ignores its filter must not give one sale the refunds of all.
        own = {row["id"]: row for row in rows if id_of(row.get(field)) == key}
        return sorted(own.values(), key=lambda row: (row["created"], row["id"]))

    def _is_release(self, refund: Row) -> bool:
        """A capture made with an API from before 2025 lists what it let go as a refund. Later ones do not."""
        try:
            moved = id_of(refund.get("balance_transaction"))
            found = self._client.get(f"balance_transactions/{moved}") if moved else {}
        except NotPermitted:
            return True
        return found.get("reporting_category") != "refund"


def credited(notes: list[Row]) -> Iterator[TakenBack]:
    """The part that was paid back is among the refunds."""
    for note in notes:
        paid_back = sum(each["amount_refunded"] for each in note["refunds"] if each["refund"])
        yield TakenBack(note["created"], note["amount"] - paid_back, note)


def _field_of(payment: str) -> str:
    return "payment_intent" if payment.startswith("pi_") else "charge"


def _stands(dispute: Row, is_refunded: bool) -> bool:
    """Stripe prevents one by blocking it, or by resolving it, which gives the buyer the money."""
    if dispute["status"] != "prevented":
        return dispute["status"] not in _CLOSED_IN_FAVOUR
    if moved := dispute.get("balance_transactions"):
        return bool(sum(each["amount"] for each in moved) < 0)
    card = (dispute.get("payment_method_details") or {}).get("card") or {}
    return card.get("case_type") == "resolution" and not is_refunded
