"""Writes orders in batches. One that is already stored is replaced, never doubled."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import select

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

Outcome = Literal["new", "updated", "unchanged", "repeated"]
Remark = Literal["older", "cut", "moved", "unrelated", "lines_lost"]
# An export of these is a snapshot, so an old file must not undo a refund that a newer one brought.
_SNAPSHOTS = {"shopify", "etsy", "stripe"}
# An export of these lists payments and a sync lists sales, and nothing in the export ties the two.
EXPORTED_APART = {"stripe"}
_STAGES = {"pending": 1, "shipped": 2, "delivered": 3, "cancelled": 4}
# A few may be corrections. More are another shop's, or numbering that started again.
_MOST_UNRELATED = 9
_REFUNDED = list(tables.refunds.c.keys()).index("amount")
_REFUNDED_AT = list(tables.refunds.c.keys()).index("at")


class _ItemIds(dict[Item, int]):
    def __init__(self, change: Change) -> None:
        self._connection = change.connection
        stored = fetch_rows(self._connection, select(tables.items))
        super().__init__({Item._make((*row[1:6], bool(row[6]))): row[0] for row in stored})
        self._next = next_id(self._connection, tables.items)

    def __missing__(self, item: Item) -> int:
        insert_rows(self._connection, tables.items, [(self._next, *item)])
        self[item] = self._next
        self._next += 1
        return self[item]


class OrderLoader:
    def __init__(self, change: Change, currency: str) -> None:
        """`currency` is that of orders which name none."""
        self.outcomes: Counter[Outcome] = Counter()
        self.remarks: defaultdict[Remark, list[str]] = defaultdict(list)
        self.lines = 0
        self._change = change
        self._currency = currency
        self._items = _ItemIds(change)
        self._customers = CustomerIds(change.connection)
        self._next_id = next_id(change.connection, tables.orders)
        self._seen_before = bytearray(self._next_id)
        self._batch: dict[tuple[str, str], Order] = {}
        self._ends_of_source: list[Order] = []
        self._syncs = set(change.connection.scalars(SYNCS))
        self._linked = {link.platform for link in read_links(change.connection)}
        self._not_from_files = set() if change.id in self._syncs else self._linked & EXPORTED_APART

    def add(self, order: Order) -> None:
        if order.platform in self._not_from_files:
            raise UnreadableFile(
                f"This shop gets its {order.platform.title()} sales by sync, and the file would count them "
                "again. Import it with `--shop NAME` into another shop."
            )
        identity = order.platform, order.number
        if len(self._batch) >= CHUNK or identity in self._batch:
            self._flush()
        if not self._ends_of_source:
            self._ends_of_source.append(order)
        self._batch[identity] = order

    def end_source(self) -> None:
        self._ends_of_source += list(self._batch.values())[-1:]
        self._flush()
        self._ends_of_source.clear()

    def _flush(self) -> None:
        batch, self._batch = self._batch, {}
        stored_ids = self._stored_ids(batch)
        stored = read_documents(self._change.connection, list(stored_ids.values()))
        keys = [customer_key(order.buyer) for order in batch.values()]
        self._customers.learn(keys)
        customer_ids, item_id, change_id = self._customers.by_key, self._items.__getitem__, self._change.id

        documents, replaced = [], []
        for (identity, order), key in zip(batch.items(), keys, strict=True):
            order_id = stored_ids.get(identity, self._next_id)
            currency = order.currency or self._currency
            document = document_for(order, order_id, currency, customer_ids[key], item_id, change_id)
            self.lines += len(document.lines)
            if order_id == self._next_id:
                self._next_id += 1
                documents.append(document)
                continue
            document = self._combined(order, document, stored[order_id])
            if self._replaces(order, document, stored[order_id]):
                replaced.append(order_id)
                documents.append(document)
        self.outcomes["new"] += len(documents) - len(replaced)
        self._change.remove_orders(replaced)
        self._change.add_orders(documents)

    def _stored_ids(self, batch: dict[tuple[str, str], Order]) -> dict[tuple[str, str], int]:
        columns = tables.orders.c
        alike = among(columns.lookup, [lookup_form(number) for _, number in batch])
        rows = fetch_rows(
            self._change.connection, select(columns.platform, columns.number, columns.id).where(alike)
        )
        return {(platform, number): found for platform, number, found in rows if (platform, number) in batch}

    def _is_synced(self, document: Document) -> bool:
        return document.value("change_id") in self._syncs

    def _combined(self, order: Order, new: Document, old: Document) -> Document:
        """A sync knows more of an order than an export does, such as its refunds' dates."""
        was_synced = self._is_synced(old) or any(refund[_REFUNDED_AT] for refund in old.refunds)
        if order.platform in self._linked and was_synced and not _differ(new, old, "source_id"):
            return with_later_events(old, new)
        return new

    def _replaces(self, order: Order, new: Document, old: Document) -> bool:
        if _differ(new, old, "source_id"):
            raise _another_order(order)
        replaces = not new.says_the_same_as(old)
        if replaces and any(order is end for end in self._ends_of_source) and _is_cut_from(new, old):
            replaces = False
            self.remarks["cut"].append(order.number)
        elif replaces and _is_older(order.platform, new, old):
            replaces = False
            self.remarks["older"].append(order.number)
        elif replaces and new.value("day") != old.value("day"):
            self.remarks["unrelated" if _are_unrelated(new, old) else "moved"].append(order.number)
            if len(self.remarks.get("unrelated", ())) > _MOST_UNRELATED:
                raise _another_order(order)
        elif replaces and not _item_ids(old) <= _item_ids(new) and order.platform not in _SNAPSHOTS:
            self.remarks["lines_lost"].append(order.number)

        order_id = old.value("id")
        if order_id >= len(self._seen_before) or self._seen_before[order_id]:
            self.outcomes["repeated"] += 1
        else:
            self._seen_before[order_id] = True
            self.outcomes["updated" if replaces else "unchanged"] += 1
        return replaces


def _another_order(order: Order) -> UnreadableFile:
    return UnreadableFile(
        f"This shop already has a different order numbered {order.number}. If the file comes from another "
        "shop, import it with `--shop NAME`, or from another platform, with `--channel NAME`. If numbers are "
        "reused, make them unique, such as 2026-001."
    )


def _differ(new: Document, old: Document, column: str) -> bool:
    values = new.value(column), old.value(column)
    return all(values) and values[0] != values[1]


def _are_unrelated(new: Document, old: Document) -> bool:
    """For two documents of different days. A corrected date changes neither the customer nor the goods."""
    if new.value("source_id") and old.value("source_id"):
        return False
    return _differ(new, old, "customer_id") or not _item_ids(new) & _item_ids(old)


def _is_older(platform: str, new: Document, old: Document) -> bool:
    """A table may be corrected by hand, so there only the same lines at an earlier stage count as older."""
    if platform in _SNAPSHOTS:
        return _progress(new) < _progress(old)
    if new.value("day") != old.value("day") or _as_written(new) != _as_written(old):
        return False
    stages = [5 if each.refunds else _STAGES.get(each.value("status"), 0) for each in (new, old)]
    return 0 < stages[0] < stages[1] and new.value("status") != "cancelled"


def _progress(document: Document) -> tuple[Any, ...]:
    """Grows as an order's life goes on."""
    refunded = sum(refund[_REFUNDED] for refund in document.refunds)
    cancelled = document.value("status") == "cancelled"
    return document.value("priced"), cancelled, refunded, document.value("updated_at")


def _as_written(document: Document) -> Sequence[tuple[Any, ...]]:
    """Item, quantity and price of each line."""
    return [line[2:5] for line in document.lines]


def _item_ids(document: Document) -> Counter[int]:
    return Counter(line[0] for line in _as_written(document))


def _is_cut_from(part: Document, whole: Document) -> bool:
    """A file that was split by rows starts or ends in the middle of an order."""
    few, all_lines = _as_written(part), _as_written(whole)
    return 0 < len(few) < len(all_lines) and few in (all_lines[: len(few)], all_lines[-len(few) :])
