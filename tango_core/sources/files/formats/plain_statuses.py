"""The words that people put in a status column."""

from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.records import OrderStatus
from tango_core.sources.files import cells


class Standing(NamedTuple):
    status: OrderStatus = "unknown"
    payment: str = ""
    is_known: bool = True


_WORDS = {
    Standing(): "",
    Standing("pending"): (
        "pending processing approved invoiced open new created confirmed unfulfilled unshipped on_hold "
        "in_progress in_process "
        "awaiting_shipment awaiting_fulfillment backordered packed partial picking packing ready_to_ship "
        "not_shipped partially_shipped partly_shipped partially_fulfilled"
    ),
    Standing("pending", "pending"): "unpaid pending_payment awaiting_payment",
    Standing("pending", "failed"): "payment_failed",
    Standing("shipped"): "shipped fulfilled dispatched despatched sent in_transit complete completed",
    Standing("delivered"): "delivered collected picked_up",
    Standing("unknown", "paid"): "paid",
    Standing("unknown", "refunded"): "refunded returned return refund",
    Standing("cancelled"): (
        "cancelled canceled cancel void voided failed declined rejected draft checkout_draft abandoned "
        "deleted storniert annulé annulée cancelado cancelada annullato geannuleerd"
    ),
    Standing("test"): "test",
}
_STANDINGS = {word: standing for standing, words in _WORDS.items() for word in words.split(" ")}
_PAYMENT_WORDS = {
    "": "",
    "paid": "paid captured complete completed succeeded settled",
    "pending": "pending unpaid not_paid open due overdue pending_payment awaiting_payment",
    "failed": "failed declined rejected payment_failed",
    "authorized": "authorized authorised",
    **{word: word for word in ("refunded", "partially_refunded", "partially_paid", "voided", "expired")},
}
_PAYMENTS = {word: payment for payment, words in _PAYMENT_WORDS.items() for word in words.split(" ")}


@lru_cache(maxsize=256)
def standing_with_payment(status: str, payment: str) -> Standing:
    """For a table with a column for each."""
    found, paid = standing(status), _PAYMENTS.get(cells.keyword(payment))
    if paid is None:
        return found._replace(is_known=False)
    return found if found.payment == "refunded" else found._replace(payment=paid or found.payment)


@lru_cache(maxsize=256)
def standing(cell: str) -> Standing:
    word = cells.keyword(cell).removeprefix("wc_")
    if word.startswith(("cancelled_", "canceled_")):
        return Standing("cancelled")
    return _STANDINGS.get(word, Standing(is_known=False))
