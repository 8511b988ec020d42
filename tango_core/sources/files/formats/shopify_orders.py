"""Shopify's orders export: a row per line, with the order's own facts on one of them.

- Tax is inside the prices if the order's `Total` adds up better that way, and is then taken out of sales and
  discounts. The rate in the tax's name shows whether shipping holds tax too.
- `Discount Amount` is taken once, as it includes the lines' discounts. A part that `Subtotal` does not show
  comes off shipping. Without that column, the discount is what `Subtotal` lacks.
- `Refunded Amount` counts on the order's day. Without that column, an order marked `refunded` is refunded in
  full.
- `Duties`, and totals that do not add up, are `adjustments`.
- An order with `Cancelled at`, or paid through the Bogus Gateway, is stored and left out of sales. An unknown
  `Financial Status` is asked about.
- `Payment Method` is one label, such as `Gift Card + Shopify Payments`. `Payment Reference`, `Payment
  References` and `Payment ID` are kept only where they are Stripe's ids, which tie a payment to its order.
- `Lineitem compare at price` is the price before a markdown. A sync does not give it, and keeps an export's.
- Without `Lineitem price`, units are known and revenue is not.
- Lines whose order has no row with totals are skipped and reported: the file was cut in the middle of an
  order.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter

import numpy as np

from tango_core.accounts.coded import Coded, Flags, Numbers, combined, repeated
from tango_core.accounts.order_columns import Columns as Records
from tango_core.accounts.order_columns import OrderColumns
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
from tango_core.domain.statuses import Standing
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.block import Block
from tango_core.sources.files.formats.lines import needing, read_lines, required, worth
from tango_core.sources.files.formats.plain_labels import add_compare_at
from tango_core.sources.files.formats.plain_statuses import Statuses
from tango_core.sources.files.formats.shopify_charges import NOTHING, Amounts, Charges, apply_charges
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.order_rows import Read, orders_by_number
from tango_core.sources.files.row_groups import GroupedBlock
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


class _Reader:
    def __init__(self, table: InputTable) -> None:
        self._table = table
        self._numbers = table.numbers(*_LINE, *_CHARGES, *_LATER_AMOUNTS)
        self._moment = table.dates(*_TIMES).moment
        self._statuses = Statuses(table)
        self._once = next((field for field in _ONCE if field in table.filled), "")

    def orders(self) -> Iterator[OrderColumns]:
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
        return orders_by_number(table, "Name", self._orders_in, reading=())

    def _orders_in(self, groups: GroupedBlock) -> Iterator[Read]:
        block, lines = groups.block, groups.block.read(self._lines, *_LINE, *_ITEM, _COMPARE_AT)
        head_rows, kept = self._heads(groups, lines)
        places = np.flatnonzero(head_rows >= 0)
        if not len(places):
            return
        heads, lines = block.only(*_OF_THE_ORDER).take(head_rows[places]), lines.take(kept)
        owners = np.searchsorted(places, groups.owners[kept])
        orders, payments, shipments = self._orders(heads)

        is_pending = orders["status"].flags("pending".__eq__)
        if is_pending.any():
            stages = block.only(_LINE_STAGE).take(kept).parse(cells.keyword, _LINE_STAGE)
            has_gone = is_pending & _all_has_gone(heads, lines, stages, owners)
            orders["status"] = combined(
                lambda own, gone: "shipped" if gone else own, orders["status"], has_gone
            )
            shipments = shipments.only(~has_gone[shipments.owners])
            lines = combined(_with_unshipped, lines, stages, (is_pending & ~has_gone)[owners])
        if "price" in self._table.filled:
            self._add_charges(orders, heads, lines, owners)
        yield OrderColumns(orders, Records.of(Line, owners, lines), payments, shipments), places

    def _lines(self, batch: Batch) -> list[Line]:
        lines = read_lines(self._table, batch, batch.read(_item, *_ITEM), self._numbers)
        for line, discount in zip(lines, batch.read(self._numbers.amount, "discount"), strict=True):
            if discount:
                line.discount = abs(discount)
        add_compare_at(batch, _COMPARE_AT, lines, self._numbers)
        return lines

    def _heads(self, groups: GroupedBlock, lines: Coded[Line]) -> tuple[Numbers, Flags]:
        """The row with each order's own facts, or -1, and which rows are orders' lines."""
        block, owners, count = groups.block, groups.owners, len(groups.sizes)
        is_head = np.zeros(len(block), bool)
        is_head[groups.bounds[:-1]] = not self._once
        for field in (self._once, "Total") if self._once else ():
            is_head |= block.are_filled(field) & (np.bincount(owners, is_head, count) == 0)[owners]
        head_rows, times = np.full(count, -1), np.bincount(owners, is_head, count)
        head_rows[owners[is_head]] = np.flatnonzero(is_head)
        kept = times[owners] > 0
        for group in np.flatnonzero(times != 1).tolist():
            start, stop = groups.bounds[group : group + 2]
            if times[group]:
                own, offsets = [lines[row] for row in range(start, stop)], np.flatnonzero(is_head[start:stop])
                head = block.part(head_rows[group], head_rows[group] + 1)
                kept[start : start + self._copied_rows(head, own, offsets.tolist())] = False
            else:
                [number] = block.part(start, start + 1).batch().identifiers("Name")
                self._table.log.skipped["line of an order whose first row is missing"] += int(stop - start)
                self._table.remark("Left out, as the row with the status and totals is missing: {}.", number)
        return head_rows, kept

    def _copied_rows(self, head: Block, lines: list[Line], heads: list[int]) -> int:
        """Totals on several rows were either filled down, or overlapping exports were pasted together."""
        last_copy, charges = lines[heads[-1] :], self._charges(head)
        gaps = [abs(charges.shortfall(np.array([worth(each)]))[0]) for each in (last_copy, lines)]
        is_copy = "price" in self._table.filled and gaps[0] < gaps[1]
        is_copy |= lines == last_copy * len(heads) and (len(last_copy) > 1 or not charges.subtotal[0])
        if not is_copy:
            return 0
        if lines[: len(last_copy)] != last_copy:
            raise Row(head.batch(), 0).refusal(
                "Name", "this order is in the file twice, with other lines. Delete one of them."
            )
        self._table.log.skipped["order repeated in the file"] += heads[-1]
        return heads[-1]

    def _charges(self, heads: Block, stated: list[Coded[Decimal | None]] | None = None) -> Charges:
        stated = stated or [heads.parse(self._numbers.amount, field) for field in _CHARGES]
        subtotal, discount, *rest = (each.map(lambda amount: amount or ZERO).array() for each in stated)
        are_stated = (each.flags(lambda amount: amount is not None) for each in (stated[0], stated[-1]))
        return Charges._make((subtotal, abs(discount), *rest, *are_stated))

    def _add_charges(self, orders: Records, heads: Block, lines: Coded[Line], owners: Numbers) -> None:
        stated = [heads.parse(self._numbers.amount, field) for field in _CHARGES]
        charges, starts = self._charges(heads, stated), np.flatnonzero(np.diff(owners, prepend=-1))
        goods: Amounts = np.add.reduceat(lines.map(lambda line: worth([line])).array(), starts)
        if "Discount Amount" not in self._table.columns:
            lacking = np.maximum(goods - charges.subtotal, NOTHING)
            charges = charges._replace(discount=np.where(charges.has_subtotal, lacking, NOTHING))
        if (may_be_short := (charges.subtotal != goods) & (charges.subtotal != ZERO)).any():
            for at in np.flatnonzero(may_be_short & (charges.shortfall(goods) > 0)).tolist():
                self._table.remark(_SHORT, orders["number"][at])
        off_lines = np.add.reduceat(lines.map(attrgetter("discount")).array(), starts)
        apply_charges(orders, charges, goods, off_lines, heads.parse(lambda *x: " ".join(x), *_TAX_NAMES))
        orders["tax"], orders["total"] = stated[3].map(lambda tax: tax or ZERO), stated[-1]

    def _orders(self, heads: Block) -> tuple[Records, Records, Records]:
        """Without their lines and charges, and then their payments and shipments."""
        paid, fulfilled, cancelled = (heads.parse(self._moment, field) for field in _TIMES[1:])
        standings, methods = self._statuses.of_block(heads), heads.texts("Payment Method")
        words, stages = (heads.parse(cells.keyword, field) for field in ("payment", "Fulfillment Status"))
        orders = Records(
            Order,
            np.arange(len(heads)),
            platform=repeated("shopify", len(heads)),
            number=heads.read(lambda batch: batch.identifiers("Name"), "Name"),
            placed_at=heads.read(lambda batch: required(batch, self._moment, "Created at"), "Created at"),
            buyer=heads.read(_buyers, "Email", *_ADDRESSES),
            status=combined(self._status, standings, stages, words, cancelled.flags(), methods),
            currency=heads.parse(cells.currency, "Currency"),
            source_id=heads.read(_ids, "Id"),
            payment_status=standings.map(attrgetter("payment")),
            channel=heads.texts("Source"),
            discount_code=heads.texts("Discount Code"),
            cancelled_at=cancelled,
            references=heads.parse(stripe_ids, *_REFERENCES),
            location=heads.texts("Location"),
        )
        refunded, balances = (heads.parse(self._numbers.amount, field) for field in _LATER_AMOUNTS)
        if "Refunded Amount" not in self._table.columns:
            is_refunded = orders["payment_status"].flags("refunded".__eq__)
            refunded = combined(
                lambda x, y: x if y else None, heads.parse(self._numbers.amount, "Total"), is_refunded
            )
        orders["refunds"] = refunded.map(lambda amount: [Refund(abs(amount))] if amount else ())

        everyone = orders.owners
        charged = Records(Payment, everyone, status=orders["payment_status"], method=methods, at=paid)
        owed = Records(Payment, everyone, status=repeated(OUTSTANDING, len(heads)), amount=balances)
        payments = charged.only(methods.flags() | paid.flags()).beside(
            owed.only(balances.flags(lambda balance: balance and abs(balance) >= LEAST_BALANCE))
        )
        steps = combined(_step, orders["status"], stages, fulfilled.flags())
        return orders, payments, Records(Fulfilment, everyone, stage=steps, at=fulfilled).only(steps.flags())

    def _status(
        self, standing: Standing, stage: str, word: str, is_cancelled: bool, method: str
    ) -> OrderStatus:
        # Shopify's own "voided" speaks only of the payment, unlike a word that means cancelled.
        is_its_own = word == "voided" and "Cancelled at" in self._table.columns
        if is_cancelled or (standing.payment == "voided" and not is_its_own):
            return "cancelled"
        if "bogus gateway" in method.lower():
            return "test"
        return _by_stage(stage, standing.payment) if standing.status == "unknown" else standing.status


def _step(status: OrderStatus, stage: str, is_fulfilled: bool) -> str:
    if is_fulfilled:
        return "shipped"
    return _STATED_STAGES.get(stage, "") if status == "pending" else ""


def _with_unshipped(line: Line, stage: str, is_pending: bool) -> Line:
    """Of a line that is "partial", the export does not say how much has gone."""
    if is_pending and stage in _NOTHING_TO_SHIP:
        return replace(line, unshipped=0)
    if is_pending and stage in ("pending", "unfulfilled"):
        return replace(line, unshipped=max(line.quantity, 0))
    return line


def _all_has_gone(heads: Block, lines: Coded[Line], stages: Coded[str], owners: Numbers) -> Flags:
    """A tip or a gift card that nobody marks fulfilled keeps an order "partial" for ever."""
    is_partial = heads.parse(cells.keyword, "Fulfillment Status").flags("partial".__eq__)
    is_left = lines.flags(lambda line: line.item.ships) & ~stages.flags(_NOTHING_TO_SHIP.__contains__)
    some_gone, some_left = (
        np.bincount(owners, each) > 0 for each in (stages.flags("fulfilled".__eq__), is_left)
    )
    return np.asarray(is_partial & ~heads.are_filled("Fulfilled at") & some_gone & ~some_left)


def _by_stage(fulfilment: str, payment: str) -> OrderStatus:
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
