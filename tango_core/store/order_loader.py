"""Writes orders in batches. One that is already stored is replaced, never doubled."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import select

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.identity import customer_key
from tango_core.domain.records import Item, Order
from tango_core.store import tables
from tango_core.store.bulk import CHUNK, fetch_rows, insert_rows, next_id
from tango_core.store.customers import CustomerIds
from tango_core.store.documents import Document, document_for, lookup_form, read_documents
from tango_core.store.expressions import among
from tango_core.store.journal import SYNCS, Change
from tango_core.store.later_events import with_later_events
from tango_core.store.links import read_links
from tango_core.store.order_versions import are_unrelated, differ, is_cut_from, is_older
from tango_core.store.outlines import read_items

Outcome = Literal["new", "updated", "unchanged", "repeated"]
Remark = Literal["older", "cut", "moved", "reused"]
_REFUNDED_AT = list(tables.refunds.c.keys()).index("at")


class _ItemIds(dict[Item, int]):
    def __init__(self, change: Change) -> None:
        self._connection = change.connection
        self.by_id = read_items(self._connection)
        super().__init__({item: number for number, item in self.by_id.items()})
        self._next = next_id(self._connection, tables.items)

    def __missing__(self, item: Item) -> int:
        insert_rows(self._connection, tables.items, [(self._next, *item)])
        self[item], self.by_id[self._next] = self._next, item
        self._next += 1
        return self[item]


class OrderWriter:
    """Turns the orders of one change into documents, writes them, and counts what became of each."""

    def __init__(self, change: Change, currency: str) -> None:
        """`currency` is that of orders which name none."""
        self.change = change
        self.outcomes: Counter[Outcome] = Counter()
        self.remarks: defaultdict[Remark, list[str]] = defaultdict(list)
        self.lines = 0
        self._item_ids = _ItemIds(change)
        self.items = self._item_ids.by_id
        self.next_id = next_id(change.connection, tables.orders)
        self._currency = currency
        self._customers = CustomerIds(change.connection)
        self._seen_before = bytearray(self.next_id)
        self._documents: list[Document] = []
        self._replaced: list[int] = []

    def expect(self, orders: Sequence[Order]) -> list[str]:
        """Their customers' keys."""
        keys = [customer_key(order.buyer) for order in orders]
        self._customers.learn(keys)
        self.lines += sum(len(order.lines) for order in orders)
        return keys

    def document(self, order: Order, customer: str, order_id: int | None = None) -> Document:
        """Without `order_id`, for the next one to be added."""
        return document_for(
            order,
            order_id or self.next_id,
            order.currency or self._currency,
            self._customers.by_key[customer],
            self._item_ids.__getitem__,
            self.change.id,
        )

    def add(self, document: Document) -> None:
        self.next_id += 1
        self.outcomes["new"] += 1
        self._documents.append(document)

    def replace(self, document: Document) -> None:
        self._replaced.append(document.value("id"))
        self._documents.append(document)

    def restate(self, new: Document, old: Document, is_at_an_end: bool) -> None:
        """Replaces `old`, unless the file shows it as it was earlier, or only in part."""
        replaces, number = not new.says_the_same_as(old), old.value("number")
        if replaces and is_at_an_end and is_cut_from(new, old):
            replaces = False
            self.remarks["cut"].append(number)
        elif replaces and is_older(new, old):
            replaces = False
            self.remarks["older"].append(number)
        elif replaces and new.value("day") != old.value("day"):
            self.remarks["moved"].append(number)
        if replaces:
            self.replace(new)

        order_id = old.value("id")
        if order_id >= len(self._seen_before) or self._seen_before[order_id]:
            self.outcomes["repeated"] += 1
        else:
            self._seen_before[order_id] = True
            self.outcomes["updated" if replaces else "unchanged"] += 1

    def write(self) -> None:
        self.change.remove_orders(self._replaced)
        self.change.add_orders(self._documents)
        self._documents, self._replaced = [], []


class PlatformOrders:
    """One source's orders, where a platform's number names one order for ever."""

    def __init__(self, writer: OrderWriter) -> None:
        self._writer, self._change = writer, writer.change
        self._batch: dict[tuple[str, str], Order] = {}
        self._ends: list[Order] = []
        self._syncs = set(self._change.connection.scalars(SYNCS))
        self._linked = {link.platform for link in read_links(self._change.connection)}

    def add(self, order: Order) -> None:
        identity = order.platform, order.number
        if len(self._batch) >= CHUNK or identity in self._batch:
            self._flush()
        if not self._ends:
            self._ends.append(order)
        self._batch[identity] = order

    def finish(self) -> None:
        self._ends += list(self._batch.values())[-1:]
        self._flush()

    def _flush(self) -> None:
        writer, batch, self._batch = self._writer, self._batch, {}
        stored_ids = self._stored_ids(batch)
        stored = read_documents(self._change.connection, list(stored_ids.values()))
        for (identity, order), key in zip(batch.items(), writer.expect(list(batch.values())), strict=True):
            if order_id := stored_ids.get(identity):
                self._restate(order, writer.document(order, key, order_id), stored[order_id].as_stated())
            else:
                writer.add(writer.document(order, key))
        writer.write()

    def _stored_ids(self, batch: dict[tuple[str, str], Order]) -> dict[tuple[str, str], int]:
        """By the number as it is or, failing that, as a spreadsheet saves it."""
        columns = tables.orders.c
        alike = among(columns.lookup, [lookup_form(number) for _, number in batch])
        chosen = select(columns.platform, columns.number, columns.lookup, columns.placed_at, columns.id)
        rows = fetch_rows(self._change.connection, chosen.where(alike))
        found = {
            (platform, number): row_id for platform, number, *_, row_id in rows if (platform, number) in batch
        }
        others = {(row[0], row[2], row[3][:10]): row[4] for row in rows if row[:2] not in batch}
        for identity, order in batch.items() if others else ():
            alike_one = others.pop(
                (order.platform, lookup_form(order.number), str(order.placed_at.date())), None
            )
            if alike_one and identity not in found:
                found[identity] = alike_one
        return found

    def _is_synced(self, document: Document) -> bool:
        return document.value("change_id") in self._syncs

    def _restate(self, order: Order, new: Document, old: Document) -> None:
        if differ(new, old, "source_id") or are_unrelated(new, old):
            raise UnreadableFile(
                f"This shop already has a different order numbered {order.number}. If the file comes from "
                f"another shop, import it with {option('shop', 'NAME')}."
            )
        new = new.with_values(number=max(old.value("number"), order.number, key=len))
        # A sync knows more of an order than an export does, such as its refunds' dates.
        was_synced = self._is_synced(old) or any(refund[_REFUNDED_AT] for refund in old.refunds)
        if order.platform in self._linked and was_synced and old.value("source_id"):
            new = with_later_events(old, new, self._writer.items).with_compare_at_from(new)
        self._writer.restate(new, old, any(order is end for end in self._ends))
