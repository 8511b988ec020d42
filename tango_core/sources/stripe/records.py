"""Stripe's Checkout Sessions, invoices, charges and products as records. Nested lists arrive here whole."""

from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

from tango_core.domain.links import Fees
from tango_core.domain.money import digits
from tango_core.domain.records import (
    OUTSTANDING,
    ZERO,
    Buyer,
    Item,
    Line,
    Order,
    Payment,
    Product,
    Refund,
)
from tango_core.sources.references import ORDER_KEYS, orders_named, stripe_ids
from tango_core.sources.stripe.client import Row, id_of
from tango_core.sources.stripe.fees import fees_in
from tango_core.sources.stripe.reversals import TakenBack
from tango_core.sources.values import buyer, text, units, without_tax

# Where Stripe's minor unit is not ISO 4217's.
_DIGITS = {"ISK": 2, "UGX": 2, "MGA": 0}
_FAILED = ("canceled", "requires_payment_method")
_PAYMENT = Item(name="Stripe payment", ships=False)


def major(minor: int | Decimal | None, currency: str) -> Decimal:
    code = currency.upper()
    return Decimal(minor or 0).scaleb(-_DIGITS.get(code, digits(code)))


def payment_of(row: Row) -> str:
    """The id by which Tango knows the payment that a charge, a refund or an invoice's payment is about."""
    return id_of(row.get("payment_intent") or (row if row.get("object") == "charge" else row.get("charge")))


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


def session_order(row: Row, taken: list[TakenBack], zone: tzinfo) -> Order:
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
    order.references = stripe_ids(row["id"], id_of(intent), id_of(intent.get("latest_charge")))
    order.references += _orders_named(row, intent)
    order.shipping, order.payment_status = _shipping(row), "paid"
    # The session does not show whether a card that it authorised was then charged.
    state = intent.get("status", "processing" if row["payment_status"] == "unpaid" else "succeeded")
    if state in _FAILED:
        order.status, order.payment_status = "cancelled", "failed"
    elif state != "succeeded":
        order.status = "not_paid"
        order.payment_status = "authorized" if state == "requires_capture" else "pending"
    elif "amount_received" in intent and intent["currency"] == row["currency"]:
        # More or less may have been captured than the session asked for.
        if intent["amount_received"] < row["amount_total"]:
            _reduce(order, Decimal(intent["amount_received"]) / row["amount_total"], currency)
        order.total = major(intent["amount_received"], currency)
    return _completed(order, row, taken, None, zone)


def has_gone_through(charge: Row) -> bool:
    return bool(charge["status"] == "succeeded" and charge["captured"] and charge["amount_captured"])


def charge_order(row: Row, taken: list[TakenBack], zone: tzinfo) -> Order:
    """For a payment with neither a session nor an invoice, as a payments export would have it."""
    paid, details = major(row["amount_captured"], row["currency"]), row["billing_details"]
    email = details.get("email") or row.get("receipt_email")
    who = _buyer(row, details.get("name"), email, row.get("shipping"), details.get("address"))
    placed_at = datetime.fromtimestamp(row["created"], zone)
    order = Order("stripe", payment_of(row), placed_at, [Line(_PAYMENT, 1, paid)], who, total=paid)
    order.channel, order.payment_status = "stripe", "paid"
    order.references = stripe_ids(order.number, row["id"]) + _orders_named(row)
    return _completed(order, row | {"id": order.number}, taken, placed_at, zone)


def fees_of(transaction: Row, zone: tzinfo) -> Fees:
    """Sales tax that Stripe withheld is among its fees, and is no cost."""
    currency, day = (
        transaction["currency"].upper(),
        datetime.fromtimestamp(transaction["created"], zone).date(),
    )
    withheld = sum(each["amount"] for each in transaction["fee_details"] if each["type"] == "withheld_tax")
    gross, fee = (major(each, currency) for each in (transaction["amount"], transaction["fee"] - withheld))
    kind, source = transaction["reporting_category"], id_of(transaction["source"])
    return Fees(transaction["id"], fees_in(kind, day, gross, fee, currency, source))


def invoice_order(row: Row, taken: list[TakenBack], zone: tzinfo) -> Order:
    currency, times = row["currency"].upper(), row["status_transitions"]
    lines = []
    for each in row["lines"]:
        discount = sum(part["amount"] for part in each["discount_amounts"] or ())
        # Billing credits, which were sold earlier or given away. The list repeats the discounts.
        credits = each.get("pretax_credit_amounts") or ()
        discount += sum(part["amount"] for part in credits if part["type"] != "discount")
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
    order.references = stripe_ids(row["id"], *row["paid_by"]) + _orders_named(row)
    order.shipping = _shipping(row)
    if row["status"] == "void":
        order.status, order.cancelled_at = "cancelled", _moment(times["voided_at"], zone)
    elif row["status"] == "uncollectible" and row["amount_paid"]:
        order.payment_status = "paid"
        _reduce(order, 1 - Decimal(row["amount_remaining"]) / row["total"], currency)
    elif row["status"] != "paid" and not (row["amount_paid"] or _is_on_credit(row)):
        order.status = "not_paid"
    _completed(order, row, taken, _moment(times["paid_at"], zone), zone)
    if row["status"] == "open" and row["amount_paid"]:
        order.payment_status = "partially_paid"
        order.payments = [*order.payments, Payment(OUTSTANDING, major(row["amount_remaining"], currency))]
    return order


def _is_on_credit(invoice: Row) -> bool:
    """One that was sent to be paid later is a sale, unlike a renewal whose card has not been charged."""
    return invoice["status"] == "open" and invoice.get("collection_method") != "charge_automatically"


def _reduce(order: Order, share: Decimal, currency: str) -> None:
    """To the share that was paid. What was let go of the goods is a discount."""
    total, shipping, tax = (
        round(amount * share, digits(currency)) for amount in (order.total or ZERO, order.shipping, order.tax)
    )
    order.discount = (order.total or ZERO) - total - (order.shipping - shipping) - (order.tax - tax)
    order.total, order.shipping, order.tax = total, shipping, tax


def _orders_named(*rows: Row) -> list[str]:
    numbers = [text((row.get("metadata") or {}).get(key)) for row in rows for key in ORDER_KEYS]
    return orders_named(numbers, text(rows[-1].get("description")))


def _shipping(row: Row) -> Decimal:
    cost = row["shipping_cost"]
    return major(cost["amount_total"] - cost["amount_tax"], row["currency"]) if cost else ZERO


def _moment(stamp: int | None, zone: tzinfo) -> datetime | None:
    return datetime.fromtimestamp(stamp, zone) if stamp else None


def _line(row: Row, product: str, currency: str, gross: int, discount: int, net: int) -> Line:
    item = Item("", text(row["description"]), f"stripe:{product}" if product else "")
    # An invoice's `quantity` is cut to a whole number.
    quantity = units(row.get("quantity_decimal") or row["quantity"]) or int(bool(gross))
    before, off, left = (major(each, currency) for each in (gross, discount, net))
    if gross < 0:
        return Line(item, quantity, left / quantity, stated=(Decimal(0), Decimal(0), -left))
    return Line(item, quantity, before / (quantity or 1), stated=without_tax(before, off, left, currency))


def _buyer(row: Row, name: Any, email: Any, shipping: Row | None, billing: Row | None) -> Buyer:
    place = (shipping or {}).get("address") or billing or {}
    return buyer(id_of(row["customer"]), name, email, *map(place.get, ("city", "state", "country")))


def _completed(
    order: Order, row: Row, taken: list[TakenBack], paid_at: datetime | None, zone: tzinfo
) -> Order:
    order.source_id, order.currency, order.payment_method = row["id"], row["currency"].upper(), "Stripe"
    order.payments, order.refunds = [Payment(order.payment_status, order.total, at=paid_at)], []
    for each in sorted((each for each in taken if each.amount > 0), key=lambda each: each[:2]):
        amount, at = major(each.amount, order.currency), _moment(each.at, zone)
        if each.row["object"] == "dispute":
            order.payments = [*order.payments, Payment("disputed", amount, text(each.row["reason"]), at)]
        if each.is_final:
            order.refunds = [*order.refunds, Refund(amount, at)]
    if order.refunds and order.payment_status == "paid":
        is_whole = sum(refund.amount for refund in order.refunds) >= (order.total or 0)
        order.payment_status = "refunded" if is_whole else "partially_refunded"
    return order
