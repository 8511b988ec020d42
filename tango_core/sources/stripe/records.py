"""Stripe's Checkout Sessions, invoices and products as records. Nested lists arrive here whole."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any, NamedTuple

from tango_core.domain.money import digits
from tango_core.domain.records import (
    OUTSTANDING,
    Buyer,
    Item,
    Line,
    Order,
    Payment,
    Product,
    Refund,
)
from tango_core.sources.stripe.client import Row
from tango_core.sources.values import buyer, text, without_tax

# Where Stripe's minor unit is not ISO 4217's.
_DIGITS = {"ISK": 2, "UGX": 2, "MGA": 0}
_FAILED = ("canceled", "requires_payment_method")
_CLOSED_IN_FAVOUR = ("won", "warning_closed", "prevented")


class Reversals(NamedTuple):
    """What can take a sale's money back."""

    refunds: list[Row]
    disputes: list[Row]
    credit_notes: list[Row]


def major(minor: int | Decimal | None, currency: str) -> Decimal:
    code = currency.upper()
    return Decimal(minor or 0).scaleb(-_DIGITS.get(code, digits(code)))


def id_of(reference: Any) -> str:
    """An object comes as its id unless it was expanded."""
    return str(reference["id"] if isinstance(reference, dict) else reference or "")


def is_a_sale(session: Row) -> bool:
    """A session that makes an invoice, as every subscription does, is counted as that invoice."""
    makes_an_invoice = session["invoice"] or (session["invoice_creation"] or {}).get("enabled")
    return session["status"] == "complete" and session["mode"] == "payment" and not makes_an_invoice


def product_from(row: Row, prices: list[Row], currency: str, now: datetime) -> Product:
    """Its prices are not variants: a new price must not start a new sales history."""
    usable = [each for each in prices if each["currency"].upper() == currency and each["unit_amount_decimal"]]
    chosen = [each for each in usable if each["id"] == id_of(row["default_price"])] or usable
    return Product(
        "stripe",
        now,
        id=f"stripe:{row['id']}",
        sku=text(row["metadata"].get("sku") or row["metadata"].get("SKU")),
        title=text(row["name"]),
        description=text(row["description"]),
        status="active" if row["active"] else "archived",
        ships=row["shippable"] is not False,
        price=major(Decimal(chosen[0]["unit_amount_decimal"]), currency) if len(chosen) == 1 else None,
    )


def session_order(row: Row, reversals: Reversals, zone: tzinfo) -> Order:
    currency, intent = row["currency"].upper(), row["payment_intent"] or {}
    lines = []
    for each in row["line_items"]:
        amounts = each["amount_subtotal"], each["amount_discount"], each["amount_total"] - each["amount_tax"]
        lines.append(_line(each, id_of((each["price"] or {}).get("product")), currency, *amounts))
    details = row["customer_details"] or {}
    shipped_to = (row["collected_information"] or {}).get("shipping_details")
    who = _buyer(row, details.get("name"), details.get("email"), shipped_to, details.get("address"))
    placed_at = datetime.fromtimestamp(row["created"], zone)
    order = Order("stripe", id_of(intent) or row["id"], placed_at, lines, who, channel="checkout")
    order.tax, order.total = (
        major(row["total_details"]["amount_tax"], currency),
        major(row["amount_total"], currency),
    )
    order.payment_status = "paid"
    if row["payment_status"] == "unpaid":
        has_failed = intent.get("status") in _FAILED
        order.status, order.payment_status = ("cancelled", "failed") if has_failed else ("unknown", "pending")
    return _completed(order, row, reversals, None, zone)


def invoice_order(row: Row, reversals: Reversals, zone: tzinfo) -> Order:
    currency, times = row["currency"].upper(), row["status_transitions"]
    lines = []
    for each in row["lines"]:
        discount = sum(part["amount"] for part in each["discount_amounts"] or ())
        inside = sum(part["amount"] for part in each["taxes"] or () if part["tax_behavior"] == "inclusive")
        product = id_of(((each["pricing"] or {}).get("price_details") or {}).get("product"))
        lines.append(
            _line(each, product, currency, each["amount"], discount, each["amount"] - discount - inside)
        )
    who = _buyer(
        row, row["customer_name"], row["customer_email"], row["customer_shipping"], row["customer_address"]
    )
    placed_at = datetime.fromtimestamp(times["finalized_at"] or row["created"], zone)
    order = Order("stripe", text(row["number"]) or row["id"], placed_at, lines, who, channel="invoice")
    order.tax = major(sum(part["amount"] for part in row["total_taxes"] or ()), currency)
    order.total = major(row["total"], currency)
    order.payment_status = {"paid": "paid", "open": "pending", "void": "voided"}.get(row["status"], "failed")
    if row["status"] == "void":
        order.status, order.cancelled_at = "cancelled", _moment(times["voided_at"], zone)
    _completed(order, row, reversals, _moment(times["paid_at"], zone), zone)
    if row["status"] == "open" and row["amount_paid"]:
        order.payment_status = "partially_paid"
        order.payments = [*order.payments, Payment(OUTSTANDING, major(row["amount_remaining"], currency))]
    return order


def _moment(stamp: int | None, zone: tzinfo) -> datetime | None:
    return datetime.fromtimestamp(stamp, zone) if stamp else None


def _line(row: Row, product: str, currency: str, gross: int, discount: int, net: int) -> Line:
    item = Item("", text(row["description"]), f"stripe:{product}" if product else "")
    # Metered use can be a fraction of a unit, which comes as 0.
    quantity = row["quantity"] or int(bool(gross))
    before, off, left = (major(each, currency) for each in (gross, discount, net))
    if gross < 0:
        return Line(item, quantity, left / quantity, stated=(Decimal(0), Decimal(0), -left))
    return Line(item, quantity, before / (quantity or 1), stated=without_tax(before, off, left, currency))


def _buyer(row: Row, name: Any, email: Any, shipping: Row | None, billing: Row | None) -> Buyer:
    place = (shipping or {}).get("address") or billing or {}
    return buyer(id_of(row["customer"]), name, email, *map(place.get, ("city", "state", "country")))


def _completed(order: Order, row: Row, reversals: Reversals, paid_at: datetime | None, zone: tzinfo) -> Order:
    order.source_id, order.currency = row["id"], row["currency"].upper()
    if shipping := row["shipping_cost"]:
        order.shipping = major(shipping["amount_total"] - shipping["amount_tax"], order.currency)
    order.payments = [Payment(order.payment_status, order.total, at=paid_at)] + [
        Payment(
            "disputed",
            major(each["amount"], each["currency"]),
            text(each["reason"]),
            _moment(each["created"], zone),
        )
        for each in reversals.disputes
        if each["status"] not in _CLOSED_IN_FAVOUR
    ]
    order.refunds = [
        Refund(major(minor, order.currency), _moment(at, zone))
        for at, minor in sorted(_taken_back(reversals))
    ]
    if order.refunds and order.payment_status == "paid":
        is_whole = sum(refund.amount for refund in order.refunds) >= (order.total or 0)
        order.payment_status = "refunded" if is_whole else "partially_refunded"
    return order


def _taken_back(reversals: Reversals) -> Iterator[tuple[int, int]]:
    """When, and how much. A pending refund has already left the merchant's balance."""
    yield from (
        (each["created"], each["amount"])
        for each in reversals.refunds
        if each["status"] in ("succeeded", "pending")
    )
    yield from ((each["created"], each["amount"]) for each in reversals.disputes if each["status"] == "lost")
    for note in reversals.credit_notes:
        # The part that was paid back is among the refunds.
        paid_back = sum(each["amount_refunded"] for each in note["refunds"] if each["refund"])
        if note["status"] == "issued" and note["amount"] > paid_back:
            yield note["created"], note["amount"] - paid_back
