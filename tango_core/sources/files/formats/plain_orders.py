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
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import worth
from tango_core.sources.files.formats.plain_amounts import Amounts
from tango_core.sources.files.formats.plain_buyers import BUYER_FIELDS, read_buyers
from tango_core.sources.files.formats.plain_columns import ORDER_LINES, note_unused_columns
from tango_core.sources.files.formats.plain_statuses import Standing, standing, standing_with_payment
from tango_core.sources.files.grouping import Groups, grouped
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, Table, Unsuitable

_OF_THE_ORDER = ("date", "time", "status", "payment", "currency", "channel", *BUYER_FIELDS)


def _recognise(header: Header) -> Columns | None:
    columns = header.find(ORDER_LINES)
    found = {*columns, "sku"} if "name" in columns else set(columns)
    missing = [field for field in ("order_id", "date", "sku", "quantity") if field not in found]
    # Beside a stock column, a date is the day of the count.
    if len(missing) == 1 and ("order_id" in found or not header.has("stock, on hand, available, cost")):
        raise Unsuitable(
            f"looks like order lines, but has no {missing[0]} column. Add one, or give that name to the "
            "column that holds it."
        )
    return None if missing else columns


@lru_cache(cells.CACHED)
def _item(sku: str, name: str, category: str) -> Item:
    item = Item(cells.identifier(sku), cells.text(name), category=cells.text(category))
    if not (item.sku or item.name):
        raise cells.BadCell(sku, "is empty, and the line names no product. Fill one in, or delete the row.")
    return item


def _direction(line: Line) -> Decimal | int:
    """Above zero for a sale, below for a return."""
    return line.quantity if line.unit_price is None else line.quantity * line.unit_price


def _only_returns(lines: Sequence[Line]) -> bool:
    return max(map(_direction, lines)) <= 0 and any(map(_direction, lines))


class _Reader:
    def __init__(self, table: Table) -> None:
        note_unused_columns(table)
        self._table = table
        self._amounts = Amounts(table)
        self._moment = table.dates("date").moment

    def orders(self) -> Iterator[Order]:
        for groups in grouped(self._table, Batch.required_identifiers, "order_id"):
            yield from self._orders_in(groups)

    def _orders_in(self, groups: Groups) -> Iterator[Order]:
        batch, numbers, spans = groups
        lines = self._amounts.lines(batch, batch.read(_item, "sku", "name", "category"))
        starts = [start for start, _ in spans]
        facts = list(
            zip(*(batch.columns[field] for field in _OF_THE_ORDER if field in batch.columns), strict=True)
        )
        # Nearly always the rows of an order agree, and only its first need be read.
        changes = set(compress(count(1), map(ne, facts, facts[1:]))).difference(starts)
        heads = self._facts(batch.only(starts, *_OF_THE_ORDER))
        for number, (start, stop), head in zip(numbers, spans, heads, strict=True):
            at, buyer, (status, payment, _), currency, channel = head
            own = lines[start:stop]
            if at is None or payment == "refunded" or (changes and changes.intersection(range(start, stop))):
                order = self._reconciled(number, batch.part(start, stop), own)
            else:
                order = Order(TABLE, number, at, own, buyer, status, currency, "", payment, channel)
            if _direction(own[0]) <= 0 and _only_returns(order.lines):
                order.platform = TABLE_RETURNS
            yield order

    def _facts(self, batch: Batch) -> Iterator[tuple[datetime | None, Buyer, Standing, str, str]]:
        has_time = "time" in self._table.filled
        times = batch.read(self._moment_of, "date", "time") if has_time else batch.read(self._moment, "date")
        if "payment" not in self._table.filled:
            states = batch.read(standing, "status")
        else:
            states = batch.read(standing_with_payment, "status", "payment")
            for word in sorted(set(batch.cells("payment"))):
                if not standing_with_payment("", word).is_known:
                    self._table.remark("Tango does not know these payment statuses: {}.", word.strip())
        for word in sorted(set(batch.cells("status"))):
            if not standing(word).is_known:
                self._table.remark(
                    "Orders count as sales though Tango does not know their status: {}.", word.strip()
                )
        currencies = [self._amounts.currency] * len(batch)
        if "currency" in self._table.filled:
            currencies = batch.read(cells.currency, "currency")
        return zip(times, read_buyers(batch), states, currencies, batch.texts("channel"), strict=True)

    def _moment_of(self, day: str, time: str) -> datetime | None:
        return self._moment(
            day if ":" in day or ":" not in time or not day.strip() else f"{day.strip()} {time.strip()}"
        )

    def _reconciled(self, number: str, batch: Batch, lines: list[Line]) -> Order:
        """An order whose rows differ: a blank cell goes with the others, and a status applies to its line."""
        times, buyers, states, currencies, channels = zip(*self._facts(batch), strict=True)
        first = Row(batch, 0)
        if not any(times):
            raise first.refusal("date", "the date is missing. Fill it in.")
        if len(set(currencies) - {""}) > 1:
            raise first.refusal("currency", f"order {number} has lines in several currencies. Correct them.")
        placed_at = min(filter(None, times), key=lambda at: at.replace(tzinfo=None))
        if len(set(map(customer_key, buyers)) - {""}) > 1:
            self._table.remark("Rows of one order name different customers; the first was kept: {}.", number)
        buyer = next((each for each in buyers if customer_key(each)), max(buyers))
        for line, at in zip(lines, times, strict=True):
            if at and at.date() != placed_at.date():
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
