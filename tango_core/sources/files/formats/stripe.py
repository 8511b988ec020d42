"""Stripe's payments: an order of one line for each that went through."""

from collections.abc import Iterator
from datetime import UTC, datetime

from tango_core.domain.records import Buyer, Item, Line, Order, Payment, Refund
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import Format, Table

_AMOUNTS = ("Amount", "Amount Refunded", "Converted Amount", "Converted Amount Refunded")
_OTHERS = ("id", "Currency", "Converted Currency", "Status", "Captured", "Customer ID", "Customer Email")
_COLUMNS = {name: name for name in (*_AMOUNTS, *_OTHERS)} | {
    "created": "Created (UTC), Created date (UTC)",
    "refunded": "Refunded date (UTC)",
    "name": "Card Name, Customer Description",
    "country": "Shipping Address Country, Card Address Country",
}
_PAYMENT = Item(name="Stripe payment", ships=False)
_WENT_THROUGH = {
    **dict.fromkeys(
        ("paid", "succeeded", "partially_refunded", "partial_refund", "refunded", "disputed"), "paid"
    ),
    **dict.fromkeys(("pending", "processing"), "pending"),
    **dict.fromkeys(("uncaptured", "requires_capture"), "authorized"),
}
_ATTEMPTS = ("failed", "canceled", "cancelled", "blocked", "incomplete", "expired", "reversed", "requires_")
_ABOUT = (
    "Stripe's payments name no products, and include any tax and shipping. Days are in UTC, and sales are "
    "before Stripe's fees. If they pay for orders from another file, those sales now count twice."
)


def _recognise(header: Header) -> Columns | None:
    if not header.has("Amount Refunded", _COLUMNS["created"]):
        return None
    needing(header, "a Stripe payments export", "id", "Amount", "Currency", "Status")
    return header.find(_COLUMNS)


def _read(table: Table) -> Iterator[Order]:
    table.log.notes.append(_ABOUT)
    numbers, dates = table.numbers(*_AMOUNTS, usual="point"), table.dates("created", "refunded")
    for batch in table.batches():
        table.log.rows += len(batch)
        for row in batch.rows(0, len(batch)):
            status = row.read(cells.keyword, "Status")
            if status in _WENT_THROUGH:
                yield _order(table, row, status, numbers, dates)
            elif status.startswith(_ATTEMPTS):
                table.log.skipped["payment that did not go through"] += 1
            else:
                raise row.refusal("Status", "Tango cannot tell if it was paid. Write Paid or Failed.")


def _order(table: Table, row: Row, status: str, numbers: Numbers, dates: Dates) -> Order:
    def in_utc(field: str) -> datetime | None:
        at = row.read(dates.moment, field)
        return at and at.replace(tzinfo=at.tzinfo or UTC)

    # What the merchant got, so that payments in any currency add up.
    has_both = row.text("Converted Amount") and "Converted Amount Refunded" in table.columns
    prefix = "Converted " if has_both and row.text("Converted Currency") else ""
    amount, refunded = (row.read(numbers.amount, prefix + field) for field in ("Amount", "Amount Refunded"))
    if (placed_at := in_utc("created")) is None:
        raise row.refusal("created", "the date is missing. Fill it in.")
    if amount is None or amount < 0:
        raise row.refusal(prefix + "Amount", "a payment needs an amount of 0 or more. Correct it.")
    number, email = row.read(cells.required_identifier, "id"), row.text("Customer Email")
    if status == "disputed":
        table.remark("Disputed payments count as sales: {}.", number)
    payment = "authorized" if row.read(cells.flag, "Captured") is False else _WENT_THROUGH[status]
    if payment != "paid":
        table.remark("Payments that are pending or not yet captured count as sales: {}.", number)
    key = "" if email else row.read(cells.identifier, "Customer ID")
    buyer = Buyer(key, row.text("name"), email, country=row.read(cells.country, "country"))
    order = Order(
        "stripe", number, placed_at, [Line(_PAYMENT, 1, amount)], buyer, channel="stripe", total=amount
    )
    order.currency = row.read(cells.currency, prefix + "Currency")
    order.payments = [Payment(payment, amount, at=placed_at)]
    if refunded:
        order.refunds = [Refund(abs(refunded), in_utc("refunded"))]
        payment = "refunded" if abs(refunded) >= amount else "partially_refunded"
    order.payment_status = payment
    return order


FORMAT = Format("Stripe payments", _recognise, _read, ("id", "created"))
