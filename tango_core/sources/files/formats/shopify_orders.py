"""Shopify's orders export: a row per line, with the order's own facts on one of them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from tango_core.domain.records import ZERO, Buyer, Fulfilment, Item, Line, Order, OrderStatus, Payment, Refund
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import read_lines, worth
from tango_core.sources.files.formats.shopify_charges import Charges, apply_charges
from tango_core.sources.files.grouping import grouped
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, Table, Unsuitable

_LINE = {"quantity": "Lineitem quantity", "price": "Lineitem price", "discount": "Lineitem discount"}
_ITEM = ("Lineitem sku", "Lineitem name", "Vendor", "Lineitem requires shipping")
_CHARGES = ("Subtotal", "Discount Amount", "Shipping", "Taxes", "Duties", "Total")
_TIMES = ("Created at", "Paid at", "Fulfilled at", "Cancelled at")
_TAX_NAMES = ("Tax 1 Name", "Tax 2 Name", "Tax 3 Name")
# Filled on one row of each order.
_ONCE = ("Financial Status", "Total", "Currency", "Subtotal", "Fulfillment Status")
_OTHERS = ("Name", "Id", "Email", "Source", "Discount Code", "Payment Method", "Refunded Amount")
_ADDRESSES = [
    f"{kind} {part}" for kind in ("Shipping", "Billing") for part in ("Name", "City", "Province", "Country")
]
_COLUMNS = _LINE | {
    name: name for name in (*_ITEM, *_CHARGES, *_TIMES, *_TAX_NAMES, *_ONCE, *_OTHERS, *_ADDRESSES)
}
_WITHOUT = {
    "price": "The file has no prices, so units are known and revenue is not.",
    "Cancelled at": "The file has no 'Cancelled at' column, so only voided orders count as cancelled.",
    "Refunded Amount": "The file has no 'Refunded Amount' column, so refunds are missing from the figures.",
    "Discount Amount": "The file has no 'Discount Amount' column, so discounts may be too low.",
    "Total": "The file has no 'Total' column, so any tax is taken to be on top of the prices.",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Lineitem quantity, Lineitem name"):
        return None
    for needed in ("Name", "Created at", "Lineitem quantity", "Lineitem name, Lineitem sku"):
        if not header.has(needed):
            name = needed.partition(",")[0]
            raise Unsuitable(f"is a Shopify orders export without its '{name}' column. Export it again.")
    return header.find(_COLUMNS)


@lru_cache(cells.CACHED)
def _item(sku: str, name: str, vendor: str, ships: str) -> Item:
    needs_shipping = cells.flag(ships) is not False
    return Item(cells.identifier(sku), cells.text(name), vendor=cells.text(vendor), ships=needs_shipping)


class _Reader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._numbers = table.numbers(*_LINE, *_CHARGES, "Refunded Amount")
        self._moment = table.dates(*_TIMES).moment
        self._once = next((field for field in _ONCE if field in table.filled), None)

    def orders(self) -> Iterator[Order]:
        table = self._table
        if "Financial Status" in table.columns.keys() - table.filled:
            raise Unsuitable(
                "holds abandoned checkouts (no row has a 'Financial Status'), which are not sales. "
                "Export from Orders instead."
            )
        known = table.columns.keys() - ({"price"} - table.filled)
        lacking = [note for field, note in _WITHOUT.items() if field not in known]
        table.log.notes += lacking if "price" in known else lacking[:1]
        for batch, numbers, spans in grouped(table, lru_cache(64)(cells.required_identifier), "Name"):
            lines = read_lines(table, batch, batch.read(_item, *_ITEM), self._numbers)
            for line, discount in zip(lines, batch.read(self._numbers.amount, "discount"), strict=True):
                line.discount = abs(discount or ZERO)
            for number, (start, stop) in zip(numbers, spans, strict=True):
                if order := self._whole_order(number, batch, start, lines[start:stop]):
                    yield order

    def _whole_order(self, number: str, batch: Batch, start: int, lines: list[Line]) -> Order | None:
        table = self._table
        marks = batch.columns[self._once][start : start + len(lines)] if self._once else ["first"]
        heads = [offset for offset, mark in enumerate(marks) if mark.strip()]
        if not heads and "Total" in table.filled:
            heads = [
                offset
                for offset, row in enumerate(batch.rows(start, start + len(lines)))
                if row.text("Total")
            ]
        if not heads:
            return self._skip_part(number, lines)
        head = Row(batch, start + heads[-1])
        subtotal, *amounts, total = [head.read(self._numbers.amount, field) for field in _CHARGES]
        discount, shipping, tax, duties = [amount or ZERO for amount in amounts]
        charges = Charges(subtotal, abs(discount), shipping, tax, duties, total)
        if len(heads) > 1:
            lines = self._without_copies(head, charges, lines, heads)
        order = self._order(number, head, lines)
        if "price" in table.filled:
            goods = worth(lines)
            if charges.shortfall(goods) > 0:
                table.remark("The lines of {} come to less than the subtotal: rows may be missing.", number)
            apply_charges(order, charges, goods, [head.text(name) for name in _TAX_NAMES] if tax else ())
        return order

    def _skip_part(self, number: str, lines: Sequence[Line]) -> None:
        self._table.log.skipped["line of an order whose first row is missing"] += len(lines)
        self._table.remark("Left out, as the row with the status and totals is missing: {}.", number)

    def _without_copies(self, head: Row, charges: Charges, lines: list[Line], heads: list[int]) -> list[Line]:
        """Totals on several rows were either filled down, or overlapping exports were pasted together."""
        last_copy = lines[heads[-1] :]
        if "price" in self._table.filled and charges.subtotal is not None:
            is_copy = abs(charges.shortfall(worth(last_copy))) < abs(charges.shortfall(worth(lines)))
        else:
            is_copy = False
        is_copy |= lines == last_copy * len(heads) and (len(last_copy) > 1 or not charges.subtotal)
        if not is_copy:
            return lines
        if lines[: len(last_copy)] != last_copy:
            raise head.refusal(
                "Name", "this order is in the file twice, with other lines. Delete one of them."
            )
        self._table.log.skipped["order repeated in the file"] += heads[-1]
        return last_copy

    def _order(self, number: str, head: Row, lines: list[Line]) -> Order:
        placed_at, paid_at, fulfilled_at, cancelled_at = [head.read(self._moment, field) for field in _TIMES]
        if placed_at is None:
            raise head.refusal("Created at", "the date is missing. Fill it in.")
        payment, method = head.read(cells.keyword, "Financial Status"), head.text("Payment Method")
        status = _status(head.read(cells.keyword, "Fulfillment Status"), payment)
        if cancelled_at or (payment == "voided" and "Cancelled at" not in self._table.columns):
            status = "cancelled"
        elif "bogus gateway" in method.lower():
            status = "test"
        refunded: Decimal | None = head.read(self._numbers.amount, "Refunded Amount")
        source_id = head.text("Id")
        return Order(
            "shopify",
            number,
            placed_at,
            lines,
            _buyer(head),
            status,
            head.read(cells.currency, "Currency"),
            # A spreadsheet rounds these long ids; the order's name is enough to go on.
            source_id="" if cells.is_mangled(source_id) else cells.identifier(source_id),
            payment_status=payment,
            channel=head.text("Source"),
            discount_code=head.text("Discount Code"),
            cancelled_at=cancelled_at,
            refunds=[Refund(abs(refunded))] if refunded else (),
            payments=[Payment(payment, None, method, paid_at)] if method or paid_at else (),
            fulfilments=[Fulfilment("shipped", fulfilled_at)] if fulfilled_at else (),
        )


def _status(fulfilment: str, payment: str) -> OrderStatus:
    if fulfilment == "fulfilled":
        return "shipped"
    # Nobody waits for an order that was paid back.
    is_open = fulfilment in ("unfulfilled", "partial", "on_hold", "scheduled") and payment != "refunded"
    return "pending" if is_open else "unknown"


def _buyer(head: Row) -> Buyer:
    address = "Shipping" if head.text("Shipping Country") else "Billing"
    return Buyer(
        # The parcel may be a gift; the person who pays is the customer.
        name=head.text("Billing Name") or head.text("Shipping Name"),
        email=head.text("Email"),
        city=head.text(f"{address} City"),
        region=head.text(f"{address} Province"),
        country=head.read(cells.country, f"{address} Country"),
    )


FORMAT = Format("Shopify orders", _recognise, lambda table: _Reader(table).orders(), ("Name", "Created at"))
