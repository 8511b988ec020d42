"""Shopify's orders export: a row per line, with the order's own facts on one of them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from tango_core.domain.records import (
    LEAST_BALANCE,
    OUTSTANDING,
    ZERO,
    Buyer,
    Fulfilment,
    Item,
    Line,
    Order,
    OrderStatus,
    Payment,
    Refund,
)
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import needing, read_lines, worth
from tango_core.sources.files.formats.plain_labels import add_compare_at
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.formats.shopify_charges import Charges, apply_charges
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import Groups, grouped
from tango_core.sources.files.table import Format, InputTable, Unsuitable
from tango_core.sources.references import stripe_ids

_LINE = {"quantity": "Lineitem quantity", "price": "Lineitem price", "discount": "Lineitem discount"}
_ITEM = ("Lineitem sku", "Lineitem name", "Vendor", "Lineitem requires shipping")
_CHARGES = ("Subtotal", "Discount Amount", "Shipping", "Taxes", "Duties", "Total")
_TIMES = ("Created at", "Paid at", "Fulfilled at", "Cancelled at")
_TAX_NAMES = ("Tax 1 Name", "Tax 2 Name", "Tax 3 Name")
# Filled on one row of each order.
_ONCE = ("payment", "Total", "Currency", "Subtotal", "Fulfillment Status")
_LATER_AMOUNTS = ("Refunded Amount", "Outstanding Balance")
_OTHERS = ("Name", "Id", "Email", "Source", "Discount Code", "Payment Method", "Location", *_LATER_AMOUNTS)
_REFERENCES = ("Payment Reference", "Payment References", "Payment ID")
_LINE_STAGE = "Lineitem fulfillment status"
_COMPARE_AT = "Lineitem compare at price"
_NOTHING_TO_SHIP = ("fulfilled", "restocked", "not_eligible")
_ADDRESSES = [
    f"{kind} {part}" for kind in ("Shipping", "Billing") for part in ("Name", "City", "Province", "Country")
]
_OF_THE_ORDER = (*_CHARGES, *_TIMES, *_TAX_NAMES, *_ONCE, *_OTHERS, *_REFERENCES, *_ADDRESSES)
_COLUMNS = _LINE | {name: name for name in (*_ITEM, _COMPARE_AT, _LINE_STAGE, *_OF_THE_ORDER)}
_COLUMNS["payment"] = "Financial Status"
_STATED_STAGES = {"partial": "partly_shipped", "on_hold": "on_hold", "scheduled": "scheduled"}
_PARTLY_SHIPPED = [Fulfilment(_STATED_STAGES["partial"])]
_SHORT = "The lines of {} come to less than the subtotal: rows may be missing."
_WITHOUT = {
    "price": "The file has no prices, so units are known and revenue is not.",
    "Cancelled at": "The file has no 'Cancelled at' column, so only voided orders count as cancelled.",
    "Refunded Amount": "The file has no 'Refunded Amount' column, so partial refunds are not in the figures.",
    "Discount Amount": "The file has no 'Discount Amount' or 'Subtotal' column, so discounts may be too low.",
    "Total": "The file has no 'Total' column, so any tax is taken to be on top of the prices.",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has("Lineitem quantity, Lineitem name"):
        return None
    needing(
        header,
        "a Shopify orders export",
        "Name",
        "Created at",
        "Lineitem quantity",
        "Lineitem name, Lineitem sku",
    )
    return header.find(_COLUMNS)


@lru_cache(cells.CACHED)
def _item(sku: str, name: str, vendor: str, ships: str) -> Item:
    needs_shipping = cells.flag(ships) is not False
    return Item(cells.identifier(sku), cells.text(name), vendor=cells.text(vendor), ships=needs_shipping)


class _Rows(NamedTuple):
    """Of one order."""

    number: str
    start: int
    # How far from `start` the rows with the order's own facts are. Nearly always [0].
    heads: list[int]
    lines: list[Line]


class _Reader:
    def __init__(self, table: InputTable) -> None:
        self._table = table
        self._numbers = table.numbers(*_LINE, *_CHARGES, *_LATER_AMOUNTS)
        self._moment = table.dates(*_TIMES).moment
        self._statuses = Statuses(table)
        self._once = next((field for field in _ONCE if field in table.filled), "")

    def orders(self) -> Iterator[Order]:
        table = self._table
        if "payment" in table.columns.keys() - table.filled:
            raise Unsuitable(
                "holds abandoned checkouts (no row has a 'Financial Status'), which are not sales. "
                "Export from Orders instead."
            )
        known = table.columns.keys() - ({"price"} - table.filled)
        if "Subtotal" in known:
            known.add("Discount Amount")
        lacking = [note for field, note in _WITHOUT.items() if field not in known]
        table.log.notes += lacking if "price" in known else lacking[:1]
        for groups in grouped(table, Batch.required_identifiers, "Name"):
            yield from self._orders_in(groups)

    def _orders_in(self, groups: Groups) -> Iterator[Order]:
        batch = groups.batch
        lines = read_lines(self._table, batch, batch.read(_item, *_ITEM), self._numbers)
        for line, discount in zip(lines, batch.read(self._numbers.amount, "discount"), strict=True):
            if discount:
                line.discount = abs(discount)
        add_compare_at(batch, _COMPARE_AT, lines, self._numbers)
        found = list(self._headed(groups, lines))
        heads = batch.only([start + offsets[-1] for _, start, offsets, _ in found], *_OF_THE_ORDER)
        orders = self._orders(heads, [each.number for each in found])
        tax_names = zip(*map(heads.cells, _TAX_NAMES), strict=True)
        for (number, start, offsets, own), order, charges, names in zip(
            found, orders, self._charges(heads), tax_names, strict=True
        ):
            stop = start + len(own)
            if len(offsets) > 1:
                own = self._without_copies(Row(batch, start + offsets[-1]), charges, own, offsets)
            if order.status == "pending":
                stages = [row.read(cells.keyword, _LINE_STAGE) for row in batch.rows(stop - len(own), stop)]
                if order.fulfilments == _PARTLY_SHIPPED and _all_has_gone(own, stages):
                    order.status, order.fulfilments = "shipped", []
                else:
                    _mark_unshipped(own, stages)
            order.lines = own
            if "price" in self._table.filled:
                goods = worth(own)
                if charges.subtotal is not None and "Discount Amount" not in self._table.columns:
                    charges = charges._replace(discount=max(goods - charges.subtotal, ZERO))
                if charges.subtotal and charges.subtotal != goods and charges.shortfall(goods) > 0:
                    self._table.remark(_SHORT, number)
                apply_charges(order, charges, goods, names)
            if order.payment_status == "refunded" and "Refunded Amount" not in self._table.columns:
                order.refunds = [Refund(charges.total)] if charges.total else []
            yield order

    def _headed(self, groups: Groups, lines: list[Line]) -> Iterator[_Rows]:
        batch, numbers, spans = groups
        marked = [batch.cells(field) for field in (self._once, "Total") if field in self._table.filled]
        for number, (start, stop) in zip(numbers, spans, strict=True):
            offsets = [] if marked else [0]
            for marks in marked:
                offsets = offsets or list(compress(count(), map(str.strip, marks[start:stop])))
            if offsets:
                yield _Rows(number, start, offsets, lines[start:stop])
            else:
                self._table.log.skipped["line of an order whose first row is missing"] += stop - start
                self._table.remark("Left out, as the row with the status and totals is missing: {}.", number)

    def _charges(self, heads: Batch) -> list[Charges]:
        columns = [heads.read(self._numbers.amount, field) for field in _CHARGES]
        return [
            Charges(subtotal, abs(discount or ZERO), shipping or ZERO, tax or ZERO, duties or ZERO, total)
            for subtotal, discount, shipping, tax, duties, total in zip(*columns, strict=True)
        ]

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

    def _orders(self, heads: Batch, numbers: list[str]) -> Iterator[Order]:
        """Without their lines and charges."""
        placed, paid, fulfilled, cancelled = [heads.read(self._moment, field) for field in _TIMES]
        standings, methods = self._statuses.of(heads), heads.texts("Payment Method")
        words = heads.read(cells.keyword, "payment")
        stages = heads.read(cells.keyword, "Fulfillment Status")
        currencies, buyers = heads.read(cells.currency, "Currency"), _buyers(heads)
        ids, channels, codes = _ids(heads), heads.texts("Source"), heads.texts("Discount Code")
        refunds, balances = (heads.read(self._numbers.amount, field) for field in _LATER_AMOUNTS)
        references, locations = heads.read(stripe_ids, *_REFERENCES), heads.texts("Location")
        shows_cancellations = "Cancelled at" in self._table.columns
        for at, (number, placed_at, standing) in enumerate(zip(numbers, placed, standings, strict=True)):
            if placed_at is None:
                raise Row(heads, at).refusal("Created at", "the date is missing. Fill it in.")
            payment = standing.payment
            status = _status(stages[at], payment) if standing.status == "unknown" else standing.status
            # Shopify's own "voided" speaks only of the payment, unlike a word that means cancelled.
            if cancelled[at] or (payment == "voided" and not (shows_cancellations and words[at] == payment)):
                status = "cancelled"
            elif "bogus gateway" in methods[at].lower():
                status = "test"
            order = Order("shopify", number, placed_at, (), buyers[at], status, currencies[at], ids[at])
            order.payment_status, order.channel, order.discount_code = payment, channels[at], codes[at]
            order.cancelled_at, order.references, order.location = (
                cancelled[at],
                references[at],
                locations[at],
            )
            if refunded := refunds[at]:
                order.refunds = [Refund(abs(refunded))]
            if methods[at] or paid[at]:
                order.payments = [Payment(payment, None, methods[at], paid[at])]
            if (balance := balances[at]) and abs(balance) >= LEAST_BALANCE:
                order.payments = [*order.payments, Payment(OUTSTANDING, balance)]
            if fulfilled[at]:
                order.fulfilments = [Fulfilment("shipped", fulfilled[at])]
            elif status == "pending" and stages[at] in _STATED_STAGES:
                order.fulfilments = [Fulfilment(_STATED_STAGES[stages[at]])]
            yield order


def _mark_unshipped(lines: list[Line], stages: list[str]) -> None:
    """Of a line that is "partial", the export does not say how much has gone."""
    for line, stage in zip(lines, stages, strict=True):
        if stage in _NOTHING_TO_SHIP:
            line.unshipped = 0
        elif stage in ("pending", "unfulfilled"):
            line.unshipped = max(line.quantity, 0)


def _all_has_gone(lines: list[Line], stages: list[str]) -> bool:
    """A tip or a gift card that nobody marks fulfilled keeps an order "partial" for ever."""
    left = (line for line, stage in zip(lines, stages, strict=True) if stage not in _NOTHING_TO_SHIP)
    return "fulfilled" in stages and not any(line.item.ships for line in left)


def _status(fulfilment: str, payment: str) -> OrderStatus:
    if fulfilment == "fulfilled":
        return "shipped"
    # Nobody waits for an order that was paid back.
    is_open = fulfilment in ("unfulfilled", "partial", "on_hold", "scheduled") and payment != "refunded"
    return "pending" if is_open else "unknown"


def _ids(heads: Batch) -> list[str]:
    """A spreadsheet rounds these long ids; the order's name is enough to go on."""
    return cells.identifiers_at_once(heads.cells("Id")) or heads.read(
        lambda cell: "" if cells.is_mangled(cell.strip()) else cells.identifier(cell), "Id"
    )


def _buyers(heads: Batch) -> list[Buyer]:
    def places(kind: str) -> Iterator[tuple[str, str, str]]:
        countries = heads.read(cells.country, f"{kind} Country")
        return zip(heads.texts(f"{kind} City"), heads.texts(f"{kind} Province"), countries, strict=True)

    people = map(heads.texts, ("Billing Name", "Shipping Name", "Email"))
    # The parcel may be a gift; the person who pays is the customer.
    return [
        Buyer("", payer or recipient, email, *(shipping if shipping[2] or not any(billing) else billing))
        for payer, recipient, email, shipping, billing in zip(
            *people, places("Shipping"), places("Billing"), strict=True
        )
    ]


FORMAT = Format("Shopify orders", _recognise, lambda table: _Reader(table).orders(), ("Name", "Created at"))
