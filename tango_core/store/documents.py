"""An order as rows: reading, writing and removing them together."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from tango_core.domain.order_numbers import as_written, without_zeros
from tango_core.store.bulk import Row, chunks, fetch_rows, insert_rows
from tango_core.store.tables import ORDER_PARTS, orders

TABLES = (orders, *ORDER_PARTS)
_STATED = ("stated_status", "as_stated", "stated_customer")
_ADDED_TO = ("updated_at", "rate", "shipping", "tax", "adjustments", "total")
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

    def with_id(self, order_id: int) -> "Document":
        return Document._make([(order_id, *row[1:]) for row in rows] for rows in self)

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
        stated = stated.with_values(**{name: own.pop(name) for name in _ADDED_TO if name in own})
        return stated._replace(**{part: list(map(tuple, rows)) for part, rows in own.items()})

    def added_to(self, fuller: "Document") -> "Document":
        """With the lines and refunds that other orders have added to in `fuller`."""
        stated, parts = self.as_stated(), ("lines", "refunds", "refund_lines")
        before, after = ({name: each.value(name) for name in _ADDED_TO} for each in (stated, fuller))
        own = {part: getattr(stated, part) for part in parts} | before
        kept = None if fuller[1:] == stated[1:] and before == after else json.dumps(own)
        return fuller._replace(orders=self.orders).with_values(as_stated=kept, **after)

    def with_compare_at_from(self, other: "Document") -> "Document":
        """A sync is not told the compare-at prices, so it takes an export's, by quantity and price."""
        pairs = zip(self.lines, other.lines, strict=False)
        lines = [(*own[:-1], own[-1] or its[-1]) if own[3:5] == its[3:5] else own for own, its in pairs]
        return self._replace(lines=lines + self.lines[len(lines) :])

    def says_the_same_as(self, other: "Document") -> bool:
        """All but the last two columns, which say where it came from."""
        return self.orders[0][:-2] == other.orders[0][:-2] and self[1:] == other[1:]


def lookup_form(number: str) -> str:
    """Also as a spreadsheet or a data frame saves it."""
    return without_zeros(as_written(number).lstrip("#").casefold().removesuffix(".0"))


def read_documents(connection: Connection, order_ids: Sequence[int]) -> dict[int, Document]:
    documents = {order_id: Document([], [], [], [], [], []) for order_id in order_ids}
    for chunk in chunks(sorted(documents)):
        for part, table in enumerate(TABLES):
            key = list(table.primary_key)
            is_a_run = chunk[-1] - chunk[0] < len(chunk)
            chosen = key[0].between(chunk[0], chunk[-1]) if is_a_run else key[0].in_(chunk)
            for row in fetch_rows(connection, select(table).where(chosen).order_by(*key)):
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
