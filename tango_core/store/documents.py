"""An order as rows: making them from a record, and reading, writing and removing them together."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.money import divide, micros_per_minor, to_micros
from tango_core.domain.order_amounts import account_for
from tango_core.domain.order_numbers import as_written, without_zeros
from tango_core.domain.payment_methods import paid_by
from tango_core.domain.periods import YEARS, day_number
from tango_core.domain.quantities import exact
from tango_core.domain.records import CUSTOMER_TYPES, ORDER_TYPES, Item, Order
from tango_core.domain.text import fold
from tango_core.store.bulk import Row, chunks, fetch_rows, insert_rows
from tango_core.store.tables import ORDER_PARTS, orders

TABLES = (orders, *ORDER_PARTS)
_STATED = ("stated_status", "as_stated", "stated_customer")
_COLUMN = {name: position for position, name in enumerate(orders.c.keys())}


class Document(NamedTuple):
    """The rows of one order, a list for each of `TABLES`."""

    orders: list[Row]
    lines: list[Row]
    refunds: list[Row]
    refund_lines: list[Row]
    payments: list[Row]
    fulfilments: list[Row]

    def value(self, column: str) -> Any:
        return self.orders[0][_COLUMN[column]]

    def by_name(self) -> list[list[dict[str, Any]]]:
        return [
            [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
            for table, rows in zip(TABLES, self, strict=True)
        ]

    def with_values(self, **values: Any) -> "Document":
        row = dict(zip(_COLUMN, self.orders[0], strict=True)) | values
        return self._replace(orders=[tuple(row.values())])

    def as_stated(self) -> "Document":
        """Without what other orders have overruled or added."""
        status, parts, customer = map(self.value, _STATED)
        if status is parts is customer is None:
            return self
        stated = self.with_values(
            status=status or self.value("status"),
            customer_id=self.value("customer_id") if customer is None else customer,
            **dict.fromkeys(_STATED),
        )
        own = json.loads(parts or "{}")
        stated = stated.with_values(updated_at=own.pop("updated_at", self.value("updated_at")))
        return stated._replace(**{part: list(map(tuple, rows)) for part, rows in own.items()})

    def added_to(self, fuller: "Document") -> "Document":
        """With the lines and refunds that other orders have added to in `fuller`."""
        stated, parts = self.as_stated(), ("lines", "refunds", "refund_lines")
        own = {part: getattr(stated, part) for part in parts} | {"updated_at": stated.value("updated_at")}
        kept = None if fuller[1:] == stated[1:] else json.dumps(own)
        return fuller._replace(orders=self.orders).with_values(
            as_stated=kept, updated_at=fuller.value("updated_at")
        )

    def with_compare_at_from(self, other: "Document") -> "Document":
        """A sync is not told the compare-at prices, so it takes an export's, by quantity and price."""
        pairs = zip(self.lines, other.lines, strict=False)
        lines = [(*own[:-1], own[-1] or its[-1]) if own[3:5] == its[3:5] else own for own, its in pairs]
        return self._replace(lines=lines + self.lines[len(lines) :])

    def says_the_same_as(self, other: "Document") -> bool:
        """All but the last column, which is the change that wrote it."""
        return self.orders[0][:-1] == other.orders[0][:-1] and self[1:] == other[1:]


def lookup_form(number: str) -> str:
    return without_zeros(as_written(number).lstrip("#").casefold())


def document_for(
    order: Order,
    order_id: int,
    currency: str,
    customer_id: int,
    item_id: Callable[[Item], int],
    change_id: int,
) -> Document:
    account = account_for(order, currency)
    placed_at, day = _text(order.placed_at), _day(order, order.placed_at)
    lines = [
        (
            order_id,
            position,
            item_id(line.item),
            exact(line.quantity),
            None if line.unit_price is None else to_micros(line.unit_price),
            units,
            gross,
            discounts,
            returns,
            None if line.unshipped is None else exact(line.unshipped),
            to_micros(line.compare_at) if line.compare_at else None,
        )
        for position, (line, units, gross, discounts, returns) in enumerate(
            zip(order.lines, account.units, account.gross, account.discounts, account.returns, strict=True)
        )
    ]
    document = Document([], lines, [], [], [], [])
    cancelled_at = _text(order.cancelled_at)
    times = [placed_at, cancelled_at]
    for position, refund in enumerate(account.refunds):
        times.append(at := _text(refund.at))
        refund_day = _day(order, refund.at) if refund.at else day
        rest = refund.amounts.shipping, refund.amounts.tax, refund.amounts.adjustments
        document.refunds.append((order_id, position, at, refund_day, refund.itemised, refund.amount, *rest))
        for line, *moved in refund.lines:
            row = order_id, len(document.refund_lines), position, lines[line][2], *moved
            document.refund_lines.append(row)
    for position, payment in enumerate(order.payments):
        times.append(at := _text(payment.at))
        paid = (
            None if payment.amount is None else divide(to_micros(payment.amount), micros_per_minor(currency))
        )
        document.payments.append((order_id, position, payment.status, payment.method, at, paid))
    for position, step in enumerate(order.fulfilments):
        times.append(at := _text(step.at))
        document.fulfilments.append(
            (order_id, position, step.stage, at, step.carrier, step.tracking, step.error)
        )

    # It becomes the shop's `asOf`, which dates are counted from.
    if (updated_at := max(times)) != placed_at:
        _day(order, datetime.fromisoformat(updated_at))
    method = order.payment_method or paid_by([(each.status, each.method) for each in order.payments])
    types = CUSTOMER_TYPES.get(order.customer_type, ""), ORDER_TYPES.get(order.order_type, "")
    buyer, amounts = order.buyer, account.amounts
    document.orders.append(
        (
            order_id, lookup_form(order.number), order.platform, order.number, order.source_id,
            placed_at, updated_at, cancelled_at,
            account.status, order.payment_status, order.channel, order.discount_code, currency,
            day, int(account.priced), customer_id,
            buyer.name, buyer.name and fold(buyer.name), buyer.email, buyer.city, buyer.region, buyer.country,
            amounts.shipping, amounts.tax, amounts.adjustments, amounts.total,
            " ".join(order.references) or None, None, None, None,
            order.location, method, *types,
            change_id,
        )
    )  # fmt: skip
    return document


def read_documents(connection: Connection, order_ids: Sequence[int]) -> dict[int, Document]:
    documents = {order_id: Document([], [], [], [], [], []) for order_id in order_ids}
    for part, table in enumerate(TABLES):
        key = list(table.primary_key)
        for chunk in chunks(order_ids):
            for row in fetch_rows(connection, select(table).where(key[0].in_(chunk)).order_by(*key)):
                documents[row[0]][part].append(row)
    return documents


def insert_documents(connection: Connection, documents: Sequence[Document]) -> None:
    for part, table in enumerate(TABLES):
        insert_rows(connection, table, [row for document in documents for row in document[part]])


def delete_documents(connection: Connection, order_ids: Iterable[int]) -> None:
    for chunk in chunks(order_ids):
        for table in reversed(TABLES):
            connection.execute(delete(table).where(table.columns[0].in_(chunk)))


def rewrite_documents(connection: Connection, documents: Sequence[Document]) -> None:
    delete_documents(connection, [document.value("id") for document in documents])
    insert_documents(connection, documents)


def _text(time: datetime | None) -> str:
    return time.isoformat("T", "seconds") if time else ""


def _day(order: Order, time: datetime) -> int:
    if time.year not in YEARS:
        raise UnreadableFile(
            f"Order {order.number} is dated {time.date()}, which cannot be right. Correct it."
        )
    return day_number(time)
