"""Stripe's payments: an order of one line for each, which is a sale once its money has been captured.

Amounts are in the converted currency, and days are by UTC. A pending or uncaptured payment is `not_paid`
until an export shows it captured. `Amount Captured` gives a partial capture, and a `Dispute Status` of lost a
refund. Declined cards are skipped, test mode is no sale, and an unknown status is asked about. Fees are read
too.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

from tango_core.domain.records import ZERO, Buyer, Cost, Item, Line, Order, Payment, Refund
from tango_core.domain.statuses import Standing
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable
from tango_core.sources.references import ORDER_KEYS, orders_named, stripe_ids

_AMOUNTS = (
    "Amount",
    "Amount Refunded",
    "Converted Amount",
    "Converted Amount Refunded",
    "Disputed Amount",
    "Fee",
)
_IDS = ("PaymentIntent ID", "Invoice ID", "Checkout Session ID")
_OTHERS = ("id", "Currency", "Converted Currency", "Mode", "Captured", "Dispute Status", "Description")
_COLUMNS = {name: name for name in (*_AMOUNTS, *_IDS, *_OTHERS, "Customer ID", "Customer Email")} | {
    "payment": "Status",
    "captured": "Amount Captured, Captured Amount",
    "created": "Created (UTC), Created date (UTC)",
    "refunded": "Refunded date (UTC)",
    "disputed": "Dispute Date (UTC)",
    "name": "Card Name, Customer Description",
    "city": "Shipping Address City, Card Address City",
    "region": "Shipping Address State, Card Address State",
    "country": "Shipping Address Country, Card Address Country",
    **{key: f"{key} (metadata), {key}" for key in ORDER_KEYS},
}
_PAYMENT = Item(name="Stripe payment", ships=False)
_WORDS = {
    "paid": "partially_captured partial_capture refund_pending dispute_won dispute_lost",
    "pending": "incomplete requires_payment_method requires_confirmation requires_action requires_source "
    "requires_source_action",
    "authorized": "uncaptured requires_capture",
    "voided": "reversed",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_CAPTURED = ("paid", "partially_refunded", "refunded")
_ABOUT = "Stripe's payments name no products, and include any tax and shipping. Days are in UTC."
_UNDECIDED = "The file has no 'Dispute Status', so it does not say whether these disputes were lost: {}."


def _recognise(header: Header) -> Columns | None:
    if not header.has("Amount Refunded", _COLUMNS["created"]):
        return None
    needing(header, "a Stripe payments export", "id", "Amount", "Currency", "Status")
    return header.find(_COLUMNS)


class _Reader:
    def __init__(self, table: InputTable) -> None:
        self._table = table
        self._amount = table.numbers(*_AMOUNTS, "captured", usual="point").amount
        self._dates = table.dates("created", "refunded", "disputed")

    def orders(self) -> Iterator[Order | Cost]:
        log, statuses = self._table.log, Statuses(self._table, _MEANINGS)
        log.notes.append(_ABOUT)
        for batch in self._table.batches():
            log.rows += len(batch)
            for row, standing in zip(batch.rows(0, len(batch)), statuses.of(batch), strict=True):
                if _is_mere_attempt(row.text("id"), payment := _payment(row, standing)):
                    log.skipped["payment that did not go through"] += 1
                else:
                    yield (order := self._order(row, payment))
                    if order.status != "test" and (fee := row.read(self._amount, "Fee")):
                        currency = row.read(cells.currency, "Converted Currency") or order.currency
                        yield Cost("stripe", order.placed_at.date(), "fees", fee, currency, order.number)

    def _order(self, row: Row, payment: str) -> Order:
        if (placed_at := self._in_utc(row, "created")) is None:
            raise row.refusal("created", "the date is missing. Fill it in.")
        amount, refunded, currency = self._money(row, payment)
        number, lines = row.read(cells.required_identifier, "id"), [Line(_PAYMENT, 1, amount)]
        order = Order("stripe", number, placed_at, lines, _buyer(row), currency=currency, total=amount)
        order.channel, order.references = "stripe", _references(row)
        order.payment_status = payment
        order.payment_method = "Stripe"
        order.payments = [Payment("paid" if payment in _CAPTURED else payment, amount, at=placed_at)]
        if payment not in _CAPTURED:
            order.status = "not_paid"
            return order
        if row.read(cells.keyword, "Mode") == "test":
            order.status = "test"
        if payment == "refunded":
            refunded = refunded or amount
        if refunded:
            order.refunds = [Refund(refunded, self._in_utc(row, "refunded"))]
        self._add_dispute(order, row, amount, amount - refunded)
        if order.refunds:
            is_whole = sum(refund.amount for refund in order.refunds) >= amount
            order.payment_status = "refunded" if is_whole else "partially_refunded"
        return order

    def _money(self, row: Row, payment: str) -> tuple[Decimal, Decimal, str]:
        """What the merchant got and gave back, in the account's currency, so that all payments add up."""
        own, settled = (row.read(cells.currency, field) for field in ("Currency", "Converted Currency"))
        is_paid = payment in _CAPTURED
        has_both = row.text("Converted Amount") and "Converted Amount Refunded" in self._table.columns
        prefix = "Converted " if is_paid and has_both and settled else ""
        amount, refunded = self._amounts(row, prefix)
        currency, captured = settled if prefix else own, row.read(self._amount, "captured")
        if not (is_paid and captured):
            return amount, refunded, currency
        asked, back = self._amounts(row, "")
        released, is_all_back = asked - captured, payment == "refunded"
        # Until 2025, Stripe settled the whole amount, and listed what was not captured as a refund.
        if released > 0 and (back > captured or (back == released and not is_all_back)):
            return amount * captured / asked, amount * max(back - released, ZERO) / asked, currency
        return (captured, back, currency) if currency == own else (amount, refunded, currency)

    def _amounts(self, row: Row, prefix: str) -> tuple[Decimal, Decimal]:
        amount, refunded = (row.read(self._amount, prefix + field) for field in ("Amount", "Amount Refunded"))
        if amount is None or amount < 0:
            raise row.refusal(prefix + "Amount", "a payment needs an amount of 0 or more. Correct it.")
        return amount, abs(refunded or ZERO)

    def _add_dispute(self, order: Order, row: Row, amount: Decimal, kept: Decimal) -> None:
        """As in a sync, a dispute takes the money only once it is lost."""
        status, outcome = (row.read(cells.keyword, field) for field in ("payment", "Dispute Status"))
        if status == "disputed" and not outcome:
            self._table.remark(_UNDECIDED, order.number)
        if outcome == "lost" or status == "dispute_lost":
            disputed, asked = (row.read(self._amount, field) for field in ("Disputed Amount", "Amount"))
            lost = min(amount * abs(disputed) / asked, kept) if disputed and asked else kept
            if lost > 0:
                order.refunds = [*order.refunds, Refund(lost, self._in_utc(row, "disputed"))]

    def _in_utc(self, row: Row, field: str) -> datetime | None:
        at = row.read(self._dates.moment, field)
        return at and at.replace(tzinfo=at.tzinfo or UTC)


def _payment(row: Row, standing: Standing) -> str:
    if not row.text("payment"):
        raise row.refusal("payment", "Tango cannot tell if it was paid. Write Paid or Failed.")
    if standing.payment in _CAPTURED and row.read(cells.flag, "Captured") is False:
        # An authorisation that was let go shows as refunded.
        return "voided" if standing.payment == "refunded" else "authorized"
    return standing.payment or "pending"


def _is_mere_attempt(number: str, payment: str) -> bool:
    """No other export can show it in another state: a card is declined at once, unlike a debit (py_)."""
    if payment == "failed":
        return not number.startswith(("py_", "pi_"))
    return payment not in _CAPTURED and not number


def _buyer(row: Row) -> Buyer:
    email = row.text("Customer Email")
    key = "" if email else row.read(cells.identifier, "Customer ID")
    return Buyer(
        key, row.text("name"), email, row.text("city"), row.text("region"), row.read(cells.country, "country")
    )


def _references(row: Row) -> list[str]:
    # Free text of any length must not refuse the file.
    description, *numbers = (row.read(str.strip, field) for field in ("Description", *ORDER_KEYS))
    return stripe_ids(*map(row.text, ("id", *_IDS))) + orders_named(numbers, description)


FORMAT = Format("Stripe payments", _recognise, lambda table: _Reader(table).orders(), ("id", "created"))
