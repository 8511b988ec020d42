"""What takes a sale's money back: refunds, disputes and credit notes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from tango_core.sources.stripe.client import Client, Missing, NotPermitted, Row, id_of

_LISTS = ("refunds", "disputes", "credit_notes")
# What can tie one to a sale. An invoice from before March 2019 was paid by a charge alone.
_TIES = ("payment_intent", "charge", "invoice")
_CLOSED_IN_FAVOUR = ("won", "warning_closed")
# 31 March 2025. Until then every partial capture listed what it let go as a refund. Older APIs still do.
_ALWAYS_RELEASED_UNTIL = 1_743_379_200


class TakenBack(NamedTuple):
    at: int
    amount: int
    # The refund or dispute.
    row: Row

    @property
    def is_final(self) -> bool:
        """Unlike a dispute that is still open."""
        return self.row["object"] != "dispute" or self.row["status"] in ("lost", "prevented")


class _Charged(NamedTuple):
    """What a charge says of itself."""

    captured: int = 0
    # Authorised, and let go by a partial capture.
    released: int = 0
    refunded: int = 0
    is_disputed: bool = False


class Reversals:
    def __init__(self, client: Client, read: set[str]) -> None:
        """It adds the ids of those that it reads to `read`."""
        self._client, self._read = client, read
        self._all: dict[tuple[str, str], list[Row]] | None = None
        self._charged: dict[str, _Charged] = {}

    def read_all(self) -> None:
        """Far fewer reads than asking for each sale's."""
        self._all = defaultdict(list)
        for listed in _LISTS:
            for row in self._client.every(listed):
                self._read.add(row["id"])
                for field in _TIES:
                    self._all[listed, id_of(row.get(field))].append(row)

    def expect(self, payment: str, charge: Row) -> None:
        """The payment's lists must hold all that its charge tells of."""
        captured = charge["amount_captured"]
        released = max(charge["amount"] - captured, 0)
        charged = _Charged(captured, released, charge["amount_refunded"], bool(charge.get("disputed")))
        if any(charged[1:]):
            self._charged[payment] = charged

    def of_payment(self, payment: str) -> list[TakenBack]:
        """By its intent's id or, without one, its charge's."""
        charged, field = self._charged.get(payment, _Charged()), _field_of(payment)
        refunds = self._tied("refunds", field, payment, lambda rows: _sum(rows) >= charged.refunded)
        disputes = self._tied("disputes", field, payment, lambda rows: bool(rows) or not charged.is_disputed)
        # A pending refund has already left the merchant's balance.
        refunds = [each for each in refunds if each["status"] in ("succeeded", "pending")]
        if (
            refunds
            and refunds[0]["amount"] == charged.released
            and self._starts_with_release(refunds, charged)
        ):
            del refunds[0]
        disputes = [each for each in disputes if _stands(each, bool(refunds))]
        return [TakenBack(each["created"], each["amount"], each) for each in (*refunds, *disputes)]

    def credit_notes(self, invoice: Row) -> list[Row]:
        if not (
            credit := sum(invoice.get(f"{when}_payment_credit_notes_amount", 0) for when in ("pre", "post"))
        ):
            return []
        notes = self._tied("credit_notes", "invoice", invoice["id"], lambda rows: _sum(rows) >= credit)
        return [each for each in notes if each["status"] == "issued"]

    def share(self, taken: TakenBack, invoice: str, paid: Mapping[str, int]) -> TakenBack:
        """Of a payment that `paid` several invoices. A credit note says whose a refund is."""
        claimed = {
            other: sum(
                each["amount_refunded"]
                for note in self.credit_notes(self._client.get(f"invoices/{other}"))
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

    def _tied(self, listed: str, field: str, key: str, is_whole: Callable[[list[Row]], bool]) -> list[Row]:
        """Oldest first. A list that falls short is asked for again."""
        for at_hand in (self._all, None):
            rows = (
                self._client.every(listed, **{field: key})
                if at_hand is None
                else at_hand.get((listed, key), ())
            )
            # A list that ignores its filter must not give one sale the refunds of all.
            own = {row["id"]: row for row in rows if id_of(row.get(field)) == key}
            if is_whole(found := sorted(own.values(), key=lambda row: (row["created"], row["id"]))):
                self._read.update(own)
                return found
        raise Missing(f"all {listed.replace('_', ' ')} of {key}")

    def _starts_with_release(self, refunds: list[Row], charged: _Charged) -> bool:
        """Rather than with a refund that happens to be as large. Stripe does not say when it captured."""
        first = refunds[0]
        if first["created"] < _ALWAYS_RELEASED_UNTIL or _sum(refunds) > charged.captured:
            return True
        with suppress(NotPermitted):
            moved = id_of(first.get("balance_transaction"))
            found = self._client.get(f"balance_transactions/{moved}") if moved else {}
            return found.get("reporting_category") != "refund"
        if first.get("reason") in ("duplicate", "fraudulent", "requested_by_customer"):
            return False
        self._client.log.caveat(
            "The Stripe key may not read the Balance, so a refund may have been mistaken for the uncaptured "
            "rest of a payment, or the reverse. Give it Read on Balance, and run `tango sync --full`."
        )
        return ((first.get("destination_details") or {}).get("card") or {}).get("type") == "reversal"


def _sum(rows: list[Row]) -> int:
    return sum(row["amount"] for row in rows)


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
