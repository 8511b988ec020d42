"""What Stripe charged, from a balance transaction or from its row in an export."""

from datetime import date
from decimal import Decimal

from tango_core.domain.records import Cost

PAYMENTS = ("charge", "payment")
# Billed apart from any payment.
_FEES = ("fee", "stripe_fee", "stripe_fx_fee", "tax_fee", "tax", "network_cost")


def fees_in(kind: str, day: date, gross: Decimal, fee: Decimal, currency: str, source: str) -> list[Cost]:
    """`kind` is its reporting category or its type."""
    if kind in PAYMENTS:
        return [Cost("stripe", day, "fees", fee, currency, source, paid=gross)]
    amount = fee - gross if kind in _FEES else fee
    return [Cost("stripe", day, "fees", amount, currency)] if amount else []
