"""A plain table of order lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from itertools import compress, count
from operator import ne

from tango_core.domain.identity import customer_key
from tango_core.domain.records import (
    TABLE,
    TABLE_RETURNS,
    VOID_STATUSES,
    ZERO,
    Buyer,
    Item,
    Line,
    Order,
    Refund,
)
from tango_core.domain.statuses import Standing
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.channels import channel_of
from tango_core.sources.files.formats.lines import worth
from tango_core.sources.files.formats.plain_amounts import Amounts
from tango_core.sources.files.formats.plain_buyers import BUYER_FIELDS, read_buyers
from tango_core.sources.files.formats.plain_charges import add_charges
from tango_core.sources.files.formats.plain_columns import NO_LINES, ORDER_LINES, note_unused_columns
from tango_core.sources.files.formats.plain_progress import TIMES, Progress
from tango_core.sources.files.grouping import Groups, grouped
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, Table, Unsuitable
from tango_core.sources.files.tidying import TOTALS

_OF_THE_ORDER = (
    "date",
    "time",
    "status",
    "payment",
    "row_type",
    "returned",
    "currency",
    "channel",
    *BUYER_FIELDS,
)
# Not "credit", which is also a card payment, or money coming in.
_RETURN_TYPES = frozenset(("refund", "return", "credit_note", "credit_memo"))


def _recognise(header: Header) -> Columns | None:
    columns = header.find(ORDER_LINES)
    found = {*columns, "sku"} if "name" in columns else set(columns)
    missing = [field for field in ("order_id", "date", "sku", "quantity") if field not in found]
    # Beside a stock column, a date is the day of the count.
    if len(missing) == 1 and ("order_id" in found or not header.has("stock, on hand, available, cost")):
        raise Unsuitable(
            f"looks like order lines, but has no {missing[0]} column. Name the one that holds it with "
            f"`--map {missing[0]}=NAME`, or import it together with the file of its orders."
        )
    if missing == ["date", "quantity"] and "price" in found:
        raise Unsuitable("holds order items without dates. Import it together with the file of their orders.")
    if missing == ["sku", "quantity"]:
        raise Unsuitable(
            "holds orders without their products. Import it together with the file of their items, or name "
            "its columns with `--map sku=NAME --map quantity=NAME`."
        )
    return None if missing else columns


@lru_cache(cells.CACHED)
def _item(sku: str, name: str, category: str) -> Item:
    item = Item(cells.identifier(sku), cells.text(name), category=cells.text(category))
    if not (item.sku or item.name):
        raise cells.BadCell(sku, "is empty, and the line names no product. Fill one in, or delete the row.")
    if not item.sku and item.name in TOTALS:
        raise cells.BadCell(
            name, "adds up other rows. Delete such rows or, if it is a product, give it a SKU."
        )
    return item


def _direction(line: Line) -> Decimal | int:
    """Above zero for a sale, below for a return."""
    return line.quantity if line.unit_price is None else line.quantity * line.unit_price


def _only_returns(lines: Sequence[Line]) -> bool:
    return max(map(_direction, lines)) <= 0 and any(map(_direction, lines))


def _items_in(batch: Batch) -> list[Item]:
    return batch.read(_item, "sku", "name", "category")


class _Reader:
    def __init__(self, table: Table) -> None:
        self._table, self._channel = table, channel_of(table)
        self._dates = table.dates("date", *TIMES)
        self._progress = Progress(table, self._dates)
        self._amounts = Amounts(table, _items_in, self._progress.standings)
        note_unused_columns(table)
        if "quantity" not in table.places.columns:
            table.log.notes.append("There is no quantity column, so each row counts as one unit.")
        if "returned" in table.filled:
            table.log.notes.append("Orders listed as returned count as refunded in full, on their own day.")

    def orders(self) -> Iterator[Order]:
        for groups in grouped(self._table, Batch.required_identifiers, "order_id"):
            yield from self._orders_in(groups)
        self._amounts.conclude()

    def _orders_in(self, groups: Groups) -> list[Order]:
        batch, numbers, spans = groups
        lines = self._amounts.lines(batch)
        if "row_type" in self._table.filled:
            self._turn_returns(batch, lines)
        charges = self._amounts.settle(batch, spans, lines)
        starts = [start for start, _ in spans]
        facts = list(
            zip(*(batch.columns[field] for field in _OF_THE_ORDER if field in batch.columns), strict=True)
        )
        # Nearly always the rows of an order agree, and only its first need be read.
        changes = set(compress(count(1), map(ne, facts, facts[1:]))).difference(starts)
        heads, orders = batch.only(starts, *_OF_THE_ORDER, *TIMES, NO_LINES), []
        for number, (start, stop), head in zip(numbers, spans, self._facts(heads), strict=True):
            at, buyer, (status, payment, _), currency, channel = head
            own = lines[start:stop]
            if at is None or payment == "refunded" or (changes and changes.intersection(range(start, stop))):
                order = self._reconciled(number, batch.part(start, stop), own)
            else:
                order = Order(TABLE, number, at, own, buyer, status, currency, "", payment, channel)
            if charges:
                add_charges(order, charges[start:stop])
            if _direction(own[0]) <= 0 and _only_returns(order.lines):
                order.platform = TABLE_RETURNS
            orders.append(order)
        self._progress.add_times(heads, orders)
        for order, is_bare in zip(orders, heads.cells(NO_LINES), strict=True):
            if is_bare:
                order.lines, order.refunds = [], ()
                self._table.log.rows -= 1
                self._table.remark(
                    "Orders that have no items are stored, and are not sales: {}.", order.number
                )
            if named := self._channel:
                order.platform, order.channel = f"{order.platform}/{fold(named)}", order.channel or named
        return orders

    def _turn_returns(self, batch: Batch, lines: list[Line]) -> None:
        """A ledger may mark its returns by a word, and write no minus sign."""
        for line, word in zip(lines, batch.read(cells.keyword, "row_type"), strict=True):
            if word in _RETURN_TYPES and _direction(line) > 0:
                line.quantity = -line.quantity
                self._table.remark("Rows of these types count as returns: {}.", word)

    def _facts(self, batch: Batch) -> Iterator[tuple[datetime | None, Buyer, Standing, str, str]]:
        has_time = "time" in self._table.filled
        times = (
            batch.read(self._dates.moment_of, "date", "time")
            if has_time
            else batch.read(self._dates.moment, "date")
        )
        states = self._progress.standings(batch)
        currencies = [self._amounts.currency] * len(batch)
        if "currency" in self._table.filled:
            currencies = batch.read(cells.currency, "currency")
        return zip(times, read_buyers(batch), states, currencies, batch.texts("channel"), strict=True)

    def _reconciled(self, number: str, batch: Batch, lines: list[Line]) -> Order:
        """An order whose rows differ: a blank cell goes with the others, and a status applies to its line."""
        times, buyers, states, currencies, channels = zip(*self._facts(batch), strict=True)
        first = Row(batch, 0)
        if not any(times):
            raise first.refusal("date", "the date is missing. Fill it in.")
        if len(set(currencies) - {""}) > 1:
            raise first.refusal("currency", f"order {number} has lines in several currencies. Correct them.")
        if len({fold(channel) for channel in channels} - {""}) > 1:
            raise first.refusal(
                "channel",
                f"order {number} is in several channels. Import each one's rows with `--channel NAME`.",
            )
        placed_at = min(filter(None, times), key=lambda at: at.replace(tzinfo=None))
        if len(set(map(customer_key, buyers)) - {""}) > 1:
            self._table.remark("Rows of one order name different customers; the first was kept: {}.", number)
        buyer = next((each for each in buyers if customer_key(each)), max(buyers))
        day = placed_at.date()
        sold = {line.item for line, at in zip(lines, times, strict=True) if not at or at.date() == day}
        for line, at, state in zip(lines, times, states, strict=True):
            if at and at.date() != day:
                # The sale has its own row, so this one is the refund alone.
                if state.payment == "refunded" and line.item in sold and _direction(line) > 0:
                    line.quantity = -line.quantity
                if worth([line]) < 0:
                    line.returned_at = at
                else:
                    self._table.remark(
                        "Rows of one order have different days; the first was kept: {}.", number
                    )
        order = Order(TABLE, number, placed_at, lines, buyer, currency=max(currencies), channel=max(channels))
        stated = next((state for state in states if state != Standing()), Standing())
        self._apply_states(order, [stated if state == Standing() else state for state in states])
        return order

    def _apply_states(self, order: Order, states: list[Standing]) -> None:
        live = [pair for pair in zip(order.lines, states, strict=True) if pair[1].status not in VOID_STATUSES]
        if not live:
            order.status = states[0].status
            return
        if len(live) < len(states):
            self._table.log.skipped["cancelled line of an order that went ahead"] += len(states) - len(live)
        order.lines = [line for line, _ in live]
        kept = [state for _, state in live if state.payment != "refunded"]
        leading = next(
            (state for state in kept if state.status == "pending"), kept[0] if kept else live[0][1]
        )
        order.status, order.payment_status = leading.status, leading.payment
        # Negative lines already say what came back.
        if any(worth([line]) < 0 for line in order.lines):
            return
        if kept:
            returned = [line for line, state in live if state.payment == "refunded"]
            order.lines += [replace(line, quantity=-line.quantity) for line in returned]
        else:
            order.refunds = [Refund(worth(order.lines) - sum((line.discount for line in order.lines), ZERO))]


FORMAT = Format(
    "Table of order lines", _recognise, lambda table: _Reader(table).orders(), ("order_id", "date")
)
