"""What the marketplaces' statements share. A row is money that moved, and only some rows are sales."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from tango_core.domain.records import RETURNS, STATEMENT, ZERO, Cost, Line, Order, OrderStatus
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.row_groups import grouped
from tango_core.sources.files.table import InputTable


def posted(platform: str, number: str, at: datetime, lines: list[Line], is_refund: bool) -> Order:
    """A sale or a refund as one row has it. The store makes one order of all that have its number."""
    name = f"{platform}{STATEMENT}{RETURNS if is_refund else ''}/{at.date()}"
    status: OrderStatus = "credit_note" if is_refund else "unknown"
    return Order(name, number, at, lines, status=status, payment_status="paid", channel=platform)


def read_statement(
    table: InputTable, read_row: Callable[[Row], Iterable[Order | Cost]]
) -> Iterator[Order | Cost]:
    """The field `order` has the numbers. An order's rows of one day become one document."""

    def keys_in(batch: Batch, field: str) -> list[str]:
        return [key or f"row {row}" for key, row in zip(batch.texts(field), batch.numbers, strict=True)]

    for batch, _, spans in grouped(table, keys_in, "order"):
        for span in spans:
            documents = defaultdict(list)
            for record in (record for row in batch.rows(*span) for record in read_row(row)):
                if isinstance(record, Order):
                    documents[record.platform].append(record)
                elif record.amount:
                    yield record
            yield from map(_together, documents.values())


def _together(parts: list[Order]) -> Order:
    order, *others = sorted(parts, key=lambda each: each.placed_at.replace(tzinfo=None))
    for other in others:
        order.lines = [*order.lines, *other.lines]
        order.payments = [*order.payments, *other.payments]
        order.shipping += other.shipping
        order.tax += other.tax
        order.tax_in_prices += other.tax_in_prices
        order.total = (order.total or ZERO) + (other.total or ZERO)
        order.rate = order.rate or other.rate
    return order
