"""A plain table of order lines.

- The rows of an order need not be next to each other. Identical lines are kept, since an order can list an
  item twice.
- A negative quantity or a negative price is a return, and both at once are refused. So is a missing date,
  quantity or price, or a line named `Subtotal` or `Total` that has no SKU.
- A document with nothing but returns is a credit note, and one with nothing but zero prices is a stock
  adjustment. Neither counts as an order.
- A row whose `row_type` is `refund`, `return`, `credit note` or `credit memo` is a return, whatever its sign.
  So is a `refunded` row that repeats a product of its order on a later day. A quote there is no sale. `no` in
  `restocked` keeps a return's cost from coming back.
- `cancelled` and `returned` hold a yes or a date. `refund` is money that went back, on the day in
  `refunded_at` or else the order's. A status of `partially refunded` alone does not say how much did.
- `net_price` is what a unit sold for. Beside a discount column it is read only if the two agree in over nine
  rows of ten.
- A shipping date later than the file's own is a plan, and is ignored.
- A sign that means one currency (`€`, `£`, `Price (GBP)`) sets the currency. `$` does not.
- `kind` is `goods`, `postage`, `fee`, `tip` or `gift card`. `customer_type` is `new` or `returning`.
  `order_type` is `paid`, or `free`, `sample` or `exchange`, which count as free. Where a cell has another
  word or none, Tango works it out.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import accumulate, compress, count, pairwise
from operator import attrgetter, ne, not_

import numpy as np

from tango_core.accounts.coded import Flags, combined
from tango_core.accounts.order_columns import Columns as Records
from tango_core.accounts.order_columns import OrderColumns, none_of
from tango_core.domain.advice import option
from tango_core.domain.records import (
    TABLE,
    TABLE_RETURNS,
    Fulfilment,
    Item,
    Line,
    Order,
    Payment,
)
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.channels import channel_of
from tango_core.sources.files.data_rows import TOTALS
from tango_core.sources.files.formats.plain_amounts import Amounts
from tango_core.sources.files.formats.plain_buyers import BUYER_FIELDS, read_buyers
from tango_core.sources.files.formats.plain_charges import add_charges
from tango_core.sources.files.formats.plain_columns import NO_LINES, ORDER_LINES, note_unused_columns
from tango_core.sources.files.formats.plain_labels import (
    ORDER_LABELS,
    add_compare_at,
    label,
    label_orders,
    order_label,
)
from tango_core.sources.files.formats.plain_progress import TIMES, Progress
from tango_core.sources.files.formats.plain_rows import Facts, direction, order_from, orders_among
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.order_rows import Read, from_records, orders_by_number
from tango_core.sources.files.row_groups import GroupedBlock, Groups
from tango_core.sources.files.table import Format, InputTable, UnnamedColumns, Unsuitable

_OF_THE_ORDER = (
    "date",
    "time",
    "status",
    "payment",
    "row_type",
    "returned",
    "cancelled",
    "currency",
    "channel",
    *BUYER_FIELDS,
)
_LABELS = ("vendor", "size", "color", "tags", "supplier", "kind")
_OF_A_LINE = ("sku", "name", "category", *_LABELS, "compare_at", "row_type", "restocked")
# Not "credit", which is also a card payment, or money coming in.
_RETURN_TYPES = frozenset(("refund", "return", "credit_note", "credit_memo"))


def _recognise(header: Header) -> Columns | None:
    columns = header.find(ORDER_LINES)
    found = {*columns, "sku"} if "name" in columns else set(columns)
    missing = [field for field in ("order_id", "date", "sku", "quantity") if field not in found]
    # Beside a stock column, a date is the day of the count.
    if len(missing) == 1 and ("order_id" in found or not header.has("stock, on hand, available, cost")):
        raise UnnamedColumns(
            f"looks like order lines, but has no {missing[0]} column.",
            f"Name the one that holds it with {option('map', f'{missing[0]}=NAME')}, or import it together "
            "with the file of its orders.",
        )
    if missing == ["date", "quantity"] and "price" in found:
        raise Unsuitable("holds order items without dates. Import it together with the file of their orders.")
    if missing == ["sku", "quantity"]:
        raise UnnamedColumns(
            "holds orders without their products. Import it together with the file of their items, or name "
            "its columns",
            f"with {option('map', 'sku=NAME', 'quantity=NAME')}.",
        )
    return None if missing else columns


@lru_cache(cells.CACHED)
def _item(sku: str, name: str, category: str, *labels: str) -> Item:
    vendor, size, color, *rest = map(label, labels, _LABELS)
    named = cells.identifier(sku), cells.text(name), "", cells.text(category)
    item = Item(*named, vendor, True, size or None, color or None, *rest)
    if not (item.sku or item.name):
        raise cells.BadCell(sku, "is empty, and the line names no product. Fill one in, or delete the row.")
    if not item.sku and item.name in TOTALS:
        raise cells.BadCell(
            name, "adds up other rows. Delete such rows or, if it is a product, give it a SKU."
        )
    return item


def _only_returns(lines: Sequence[Line]) -> bool:
    return max(map(direction, lines)) <= 0 and any(map(direction, lines))


def _has_refunds(order: Order) -> bool:
    return bool(order.refunds) or min(map(direction, order.lines)) < 0


def _with_mixed_rows(groups: Groups, fields: Sequence[str]) -> set[int]:
    """The starts of the spans whose rows differ in one of the fields."""
    columns, starts = groups.batch.columns, [start for start, _ in groups.spans]
    rows = list(zip(*(columns[field] for field in fields if field in columns), strict=True))
    changes = set(compress(count(1), map(ne, rows, rows[1:]))).difference(starts)
    return {starts[bisect(starts, position) - 1] for position in changes}


def _items_in(batch: Batch) -> list[Item]:
    return batch.read(_item, "sku", "name", "category", *_LABELS)


class _Reader:
    def __init__(self, table: InputTable) -> None:
        self._table, self._channel = table, channel_of(table)
        self._dates = table.dates("date", *TIMES)
        self._progress = Progress(table, self._dates)
        self._amounts = Amounts(table, _items_in, self._progress.statuses.of)
        self._numbers = table.numbers("price", "compare_at")
        note_unused_columns(table)
        if "quantity" not in table.places.columns:
            table.log.notes.append("There is no quantity column, so each row counts as one unit.")
        if "returned" in table.filled and "refunded_at" not in table.filled:
            table.log.notes.append("What is marked as returned counts as refunded, on its order's own day.")

    def orders(self) -> Iterator[OrderColumns]:
        reading = self._amounts.reading
        yield from orders_by_number(self._table, "order_id", self._read, reading and (reading, self._channel))
        self._amounts.conclude()

    def _read(self, groups: GroupedBlock) -> Iterator[Read]:
        """By column those orders whose rows say it all, and the others one by one."""
        are_simple = np.zeros(len(groups.sizes), bool)
        if not (self._amounts.go_by_order or self._table.filled & {*TIMES, NO_LINES}):
            are_simple = self._are_simple(groups)
        if are_simple.any():
            yield self._by_column(groups.only(are_simple)), np.flatnonzero(are_simple)
        places, orders = iter(np.flatnonzero(~are_simple).tolist()), []
        whole: dict[str, int] = {}
        for some in groups.only(~are_simple).batches(Batch.required_identifiers, "order_id"):
            whole |= dict(zip(some.keys, places, strict=False))
            orders += self._orders_in(some)
        yield from_records(
            orders, {key: at for key, at in whole.items() if key not in self._progress.planned}
        )

    def _are_simple(self, groups: GroupedBlock) -> Flags:
        differs, heads = groups.block.changes(*_OF_THE_ORDER, *ORDER_LABELS), groups.heads
        differs[groups.bounds[:-1]] = False
        is_refunded = self._progress.statuses.of_block(heads).flags(lambda each: "refunded" in each.payment)
        is_dated = heads.parse(cells.is_blank, "date").flags(not_)
        return np.asarray((np.bincount(groups.owners, differs) == 0) & is_dated & ~is_refunded)

    def _by_column(self, groups: GroupedBlock) -> OrderColumns:
        heads, owners = groups.heads, groups.owners
        lines = groups.block.read(self._priced_lines, *_OF_A_LINE, *self._amounts.fields)
        sells, goes_back = (
            np.bincount(owners, lines.flags(lambda line: direction(line) * sign > 0)) > 0  # noqa: B023
            for sign in (1, -1)
        )
        states = self._progress.statuses.of_block(heads)
        orders = Records(
            Order,
            np.arange(len(heads)),
            platform=combined(self._platform, goes_back & ~sells),
            number=heads.read(lambda batch: batch.identifiers("order_id"), "order_id"),
            placed_at=heads.read(self._times, "date", "time"),
            buyer=heads.read(read_buyers, *BUYER_FIELDS),
            status=states.map(attrgetter("status")),
            currency=heads.read(self._currencies, "currency"),
            payment_status=states.map(attrgetter("payment")),
            channel=heads.texts("channel").map(lambda channel: channel or self._channel),
            **{field: heads.parse(partial(order_label, field), field) for field in ORDER_LABELS},
        )
        return OrderColumns(orders, Records.of(Line, owners, lines), none_of(Payment), none_of(Fulfilment))

    def _lines(self, batch: Batch) -> list[Line]:
        lines = self._amounts.lines(batch)
        add_compare_at(batch, "compare_at", lines, self._numbers)
        if "row_type" in self._table.filled:
            self._turn_returns(batch, lines)
        for line, cell in zip(lines, batch.columns.get("restocked", ()), strict=False):
            if cells.flag(cell) is False and direction(line) < 0:
                line.written_off = max(line.quantity, -line.quantity)
        return lines

    def _priced_lines(self, batch: Batch) -> list[Line]:
        self._amounts.settle(batch, (), lines := self._lines(batch))
        return lines

    def _platform(self, only_returns: bool) -> str:
        platform = TABLE_RETURNS if only_returns else TABLE
        return f"{platform}/{fold(self._channel)}" if self._channel else platform

    def _orders_in(self, groups: Groups) -> list[Order]:
        lines = self._lines(groups.batch)
        # Nearly always the rows of an order agree, and only its first need be read.
        if mixed := _with_mixed_rows(groups, ("date", "channel", *BUYER_FIELDS)):
            groups, lines = self._apart(groups, lines, mixed)
        batch, numbers, spans = groups
        charges = self._amounts.settle(batch, spans, lines)
        starts, mixed = [start for start, _ in spans], _with_mixed_rows(groups, _OF_THE_ORDER)
        heads, orders = batch.only(starts, *_OF_THE_ORDER, *TIMES, NO_LINES), []
        for number, (start, stop), head in zip(numbers, spans, self._facts(heads), strict=True):
            at, buyer, (status, payment, *_), currency, channel = head
            own = lines[start:stop]
            if at is None or payment == "refunded" or start in mixed:
                order = self._reconciled(number, batch.part(start, stop), own)
            else:
                order = Order(TABLE, number, at, own, buyer, status, currency, "", payment, channel)
            if charges:
                add_charges(order, charges[start:stop])
            order.platform = self._platform(direction(own[0]) <= 0 and _only_returns(order.lines))
            order.channel = order.channel or self._channel
            if order.payment_status == "partially_refunded" and not _has_refunds(order):
                self._table.remark(
                    "These orders are partly refunded, and no column says by how much: {}.", number
                )
            orders.append(order)
        label_orders(batch, spans, orders)
        self._progress.add_times(heads, orders)
        for order, is_bare in zip(orders, heads.cells(NO_LINES), strict=True):
            if is_bare:
                order.lines, order.refunds = [], ()
                self._table.log.rows -= 1
                self._table.remark(
                    "Orders that have no items are stored, and are not sales: {}.", order.number
                )
        return orders

    def _turn_returns(self, batch: Batch, lines: list[Line]) -> None:
        """A ledger may mark its returns by a word, and write no minus sign."""
        for line, word in zip(lines, batch.read(cells.keyword, "row_type"), strict=True):
            if word in _RETURN_TYPES and direction(line) > 0:
                line.quantity = -line.quantity
                self._table.remark("Rows of these types count as returns: {}.", word)

    def _facts(self, batch: Batch) -> list[Facts]:
        columns = self._times(batch), read_buyers(batch), self._progress.statuses.of(batch)
        return list(map(Facts, *columns, self._currencies(batch), batch.texts("channel")))

    def _times(self, batch: Batch) -> list[datetime | None]:
        if "time" in self._table.filled:
            return batch.read(self._dates.moment_of, "date", "time")
        return batch.read(self._dates.moment, "date")

    def _currencies(self, batch: Batch) -> list[str]:
        if "currency" in self._table.filled:
            return batch.read(cells.currency, "currency")
        return [self._amounts.currency] * len(batch)

    def _apart(self, groups: Groups, lines: list[Line], mixed: set[int]) -> tuple[Groups, list[Line]]:
        """With a span for each order, where one number is that of several."""
        batch, numbers, spans = groups
        parts = [
            [
                [start + at for at in rows]
                for rows in self._orders_among(batch.part(start, stop), lines[start:stop])
            ]
            if start in mixed
            else [range(start, stop)]
            for start, stop in spans
        ]
        in_turn = [at for some in parts for rows in some for at in rows]
        ends = accumulate((len(rows) for some in parts for rows in some), initial=0)
        numbers = [number for number, some in zip(numbers, parts, strict=True) for _ in some]
        return Groups(batch.only(in_turn), numbers, list(pairwise(ends))), [lines[at] for at in in_turn]

    def _orders_among(self, batch: Batch, lines: list[Line]) -> list[list[int]]:
        return orders_among(self._facts(batch), lines, batch.numbers)

    def _reconciled(self, number: str, batch: Batch, lines: list[Line]) -> Order:
        facts = self._facts(batch)
        if not any(each.at for each in facts):
            raise Row(batch, 0).refusal("date", "the date is missing. Fill it in.")
        if len({each.currency for each in facts} - {""}) > 1:
            raise Row(batch, 0).refusal(
                "currency", f"order {number} has lines in several currencies. Correct them."
            )
        order = order_from(number, facts, lines)
        if left_out := len(set(map(id, lines)).difference(map(id, order.lines))):
            self._table.log.skipped["cancelled line of an order that went ahead"] += left_out
        return order


FORMAT = Format(
    "Table of order lines", _recognise, lambda table: _Reader(table).orders(), ("order_id", "date")
)
