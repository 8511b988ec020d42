"""Writes orders in batches. One that is already stored is replaced, never doubled."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import select

from tango_core.accounts.coded import Flags, Numbers
from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import Sample, which_shop
from tango_core.domain.records import Item, Order
from tango_core.store import tables
from tango_core.store.bulk import CHUNK, fetch_rows, insert_rows, next_id, update_rows
from tango_core.store.customers import CustomerIds
from tango_core.store.documents import Document, read_documents
from tango_core.store.drafts import Drafts, drafts_of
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
        self.by_id = read_items(change.connection)
        super().__init__({item: number for number, item in self.by_id.items()})
        self._next = next_id(change.connection, tables.items)
        self.unsaved: list[tuple[object, ...]] = []

    def __missing__(self, item: Item) -> int:
        self.unsaved.append((self._next, *item))
        self[item], self.by_id[self._next] = self._next, item
        self._next += 1
        return self[item]


class Draft(NamedTuple):
    """One order that has to be compared with what is stored."""

    document: Document
    customer_key: str
    # Whether it is its source's first or last.
    is_at_an_end: bool


class OrderWriter:
    """Turns the orders of one change into documents, writes them, and counts what became of each."""

    def __init__(self, change: Change, currency: str) -> None:
        """`currency` is that of orders which name none."""
        self.change, self.currency = change, currency
        self.outcomes: Counter[Outcome] = Counter()
        self.remarks: defaultdict[Remark, list[str]] = defaultdict(list)
        self.lines = self.new_items = 0
        self._item_ids = _ItemIds(change)
        self.items = self._item_ids.by_id
        self.next_id = next_id(change.connection, tables.orders)
        self._customers = CustomerIds(change.connection)
        self._seen_before = np.zeros(self.next_id, bool)
        self._documents: list[Document] = []
        self._replaced: list[int] = []
        self._fingerprints: list[tuple[int, int]] = []

    def drafts(self, batch: OrderColumns) -> Drafts:
        self.lines += len(batch.lines.owners)
        drafts = drafts_of(batch, self.currency, self._customers, self._item_ids.__getitem__, self.change.id)
        insert_rows(self.change.connection, tables.items, self._item_ids.unsaved)
        self.new_items += len(self._item_ids.unsaved)
        self._item_ids.unsaved = []
        return drafts

    def add_all(self, drafts: Drafts) -> None:
        self.change.add_drafts(drafts, self.next_id)
        self.next_id += len(drafts)
        self.outcomes["new"] += len(drafts)

    def add(self, document: Document) -> None:
        self._documents.append(document.with_id(self.next_id))
        self.next_id += 1
        self.outcomes["new"] += 1

    def replace(self, document: Document) -> None:
        self._replaced.append(document.value("id"))
        self._documents.append(document)

    def restate(self, new: Document, old: Document, is_at_an_end: bool) -> None:
        """Replaces `old`, unless the file shows it as it was earlier, or only in part."""
        replaces, number, order_id = not new.says_the_same_as(old), old.value("number"), old.value("id")
        if not replaces and new.value("fingerprint") not in (0, old.value("fingerprint")):
            self._fingerprints.append((new.value("fingerprint"), order_id))
        elif replaces and is_at_an_end and is_cut_from(new, old):
            replaces = False
            self.remarks["cut"].append(number)
        elif replaces and is_older(new, old):
            replaces = False
            self.remarks["older"].append(number)
        elif replaces and new.value("day") != old.value("day"):
            self.remarks["moved"].append(number)
        if replaces:
            self.replace(new)
        self.count(np.array([order_id]), "updated" if replaces else "unchanged")

    def count(self, order_ids: Numbers, outcome: Outcome) -> None:
        earlier = order_ids[order_ids < len(self._seen_before)]
        first_times = len(earlier) - int(np.count_nonzero(self._seen_before[earlier]))
        self._seen_before[earlier] = True
        self.outcomes[outcome] += first_times
        self.outcomes["repeated"] += len(order_ids) - first_times

    def write(self) -> None:
        self.change.remove_orders(self._replaced)
        self.change.add_orders(self._documents)
        update_rows(self.change.connection, tables.orders, ["fingerprint"], self._fingerprints)
        self._documents, self._replaced, self._fingerprints = [], [], []


class OrderLoader:
    """One source's orders. The latest batch waits, since only the next one shows that it was not the last."""

    def __init__(self, writer: OrderWriter) -> None:
        self._writer, self._change = writer, writer.change
        self._records: list[Order] = []
        self._waiting: Drafts | None = None
        self._count = 0

    def add(self, orders: Order | OrderColumns) -> None:
        if isinstance(orders, Order):
            self._records.append(orders)
        if self._records and (len(self._records) >= CHUNK or isinstance(orders, OrderColumns)):
            self._queue_records()
        if isinstance(orders, OrderColumns):
            self._queue(orders)

    def finish(self) -> None:
        self._queue_records()
        if self._waiting:
            self._waiting["is_at_an_end"][-1] = True
            self._load(self._waiting)
        self._waiting = None

    def _queue_records(self) -> None:
        records, self._records = self._records, []
        self._queue(OrderColumns.of(records))

    def _queue(self, batch: OrderColumns) -> None:
        if not len(batch):
            return
        if self._waiting:
            self._load(self._waiting)
        self._waiting = self._writer.drafts(batch)
        self._waiting.tables[0]["is_at_an_end"] = np.arange(len(batch)) + self._count == 0
        self._count += len(batch)

    def _load(self, drafts: Drafts) -> None:
        raise NotImplementedError

    def _add_or_compare(self, drafts: Drafts, are_new: Flags) -> Iterator[list[Draft]]:
        """Adds those that are plainly new, and gives the others a few at a time."""
        self._writer.add_all(drafts.only(are_new))
        turns = (np.cumsum(~are_new) - 1) // CHUNK
        for turn in range(turns[-1] + 1):
            some = drafts.only(~are_new & (turns == turn))
            yield list(map(Draft, some.documents(), some.customer_keys, some["is_at_an_end"].tolist()))
            self._writer.write()


class PlatformOrders(OrderLoader):
    """A platform's number names one order for ever."""

    def __init__(self, writer: OrderWriter) -> None:
        super().__init__(writer)
        self._syncs = set(self._change.connection.scalars(SYNCS))
        self._linked = {link.platform for link in read_links(self._change.connection)}

    def _load(self, drafts: Drafts) -> None:
        for turn in drafts.in_turns(zip(drafts["platform"], drafts["number"], strict=True)):
            stored_ids = self._stored_ids(turn)
            waiting = iter(stored_ids[stored_ids > 0].tolist())
            for some in self._add_or_compare(turn, stored_ids == 0):
                pairs = list(zip(some, waiting, strict=False))
                stored = read_documents(self._change.connection, [order_id for _, order_id in pairs])
                for (new, _, is_at_an_end), order_id in pairs:
                    self._restate(new.with_id(order_id), stored[order_id].as_stated(), is_at_an_end)

    def _stored_ids(self, drafts: Drafts) -> Numbers:
        """0 for a new one. By the number as it is or, failing that, as a spreadsheet saves it."""
        columns = tables.orders.c
        chosen = select(columns.platform, columns.number, columns.lookup, columns.day, columns.id)
        rows = fetch_rows(self._change.connection, chosen.where(among(columns.lookup, drafts["lookup"])))
        if not rows:
            return np.zeros(len(drafts), np.int64)
        exact = {row[:2]: row[4] for row in rows}
        found = [exact.pop(name, 0) for name in zip(drafts["platform"], drafts["number"], strict=True)]
        others = {(row[0], *row[2:4]): row[4] for row in rows if row[:2] in exact}
        alike = zip(drafts["platform"], drafts["lookup"], drafts["day"].tolist(), strict=True)
        return np.array([own or others.pop(each, 0) for own, each in zip(found, alike, strict=True)])

    def _is_synced(self, document: Document) -> bool:
        return document.value("change_id") in self._syncs

    def _restate(self, new: Document, old: Document, is_at_an_end: bool) -> None:
        if differ(new, old, "source_id") or are_unrelated(new, old):
            cause = f"This shop already has a different order numbered {new.value('number')}."
            both = {"In the file": new, "In the shop": old}
            rows = ((at, each.value("number"), each.value("placed_at")[:10]) for at, each in both.items())
            raise UnreadableFile(
                f"{cause} If the file comes from another shop, import it with {option('shop', 'NAME')}.",
                [which_shop(cause, Sample.of(("", "Order", "Placed"), rows))],
            )
        new = new.with_values(number=max(old.value("number"), new.value("number"), key=len))
        # A sync knows more of an order than an export does, such as its refunds' dates.
        was_synced = self._is_synced(old) or any(refund[_REFUNDED_AT] for refund in old.refunds)
        if new.value("platform") in self._linked and was_synced and old.value("source_id"):
            new = with_later_events(old, new, self._writer.items).with_compare_at_from(new)
        self._writer.restate(new, old, is_at_an_end)
