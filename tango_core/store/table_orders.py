"""One table's orders. Its numbers may start again, lose their zeros, or be quoted by a return."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from tango_core.accounts.coded import Numbers, listed
from tango_core.domain.order_numbers import as_written, is_first, unused
from tango_core.domain.outlines import Outline, same_person
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.records import TABLE, SourceLog
from tango_core.domain.reused_numbers import Sheet, on_the_same_day
from tango_core.store.bulk import chunks, fetch_rows
from tango_core.store.documents import Document, read_documents
from tango_core.store.drafts import Drafts
from tango_core.store.expressions import among
from tango_core.store.later_events import keep_later_lines, with_the_rest
from tango_core.store.order_loader import Draft, OrderLoader, OrderWriter
from tango_core.store.order_story import is_later
from tango_core.store.outlines import customer_keys, outline_of, reuses_numbers
from tango_core.store.tables import changes, orders

# Of the stored orders with its number, only so many of the nearest in time can be the same one.
_NEAREST = 24


class _Stored(NamedTuple):
    id: int
    day: int
    platform: str
    number: str


class _Waiting(NamedTuple):
    """An order that only the whole file can place."""

    draft: Draft
    outline: Outline
    stored: list[Outline]


def _is_a_sale(document: Document) -> bool:
    own = (line[3:5] for line in document.lines if not is_later(*line[3:6]))
    is_refunded = document.value("payment_status") == "refunded"
    return not is_refunded and all(quantity > 0 <= (price or 0) for quantity, price in own)


class TableOrders(OrderLoader):
    def __init__(self, writer: OrderWriter, log: SourceLog) -> None:
        super().__init__(writer)
        self._connection, self._log = writer.change.connection, log
        # Of the orders stored before this file, those that it lists.
        self._listed = np.zeros(writer.next_id, bool)
        self._sheet = Sheet(
            log.name,
            log.lookalikes_of.get("numbers", log.lookalikes),
            cache(lambda: reuses_numbers(self._connection)),
            self._is_from_namesake,
        )
        self._restated: list[_Waiting] = []
        self._clashes: list[_Waiting] = []
        self._documents: dict[int, Document] = {}
        self._outlines: dict[int, Outline] = {}
        self._keys: dict[int, str] = {}

    def list_unread(self, order_ids: Numbers, days: Numbers) -> None:
        """Stored orders that the file has again, unchanged."""
        self._sheet.restated += int(np.count_nonzero(~self._listed[order_ids]))
        self._listed[order_ids] = True
        self._sheet.days.update(map(day_from, np.unique(days).tolist()))

    def finish(self) -> None:
        super().finish()
        clashes = [
            (each.outline, [old for old in each.stored if not self._is_listed(old.id)])
            for each in self._clashes
        ]
        corrected = self._sheet.corrected(clashes) if clashes else {}
        same = {each.outline: each.stored[0] for each in self._restated} | corrected
        for waiting in chunks([*self._restated, *self._clashes]):
            stored = self._stored(each.draft.document.value("lookup") for each in waiting)
            self._read({same[each.outline].id for each in waiting if each.outline in same})
            for each in waiting:
                if old := same.get(each.outline):
                    self._restate(each, old)
                else:
                    self._add(each.draft.document, stored)
            self._writer.write()

    def _load(self, drafts: Drafts) -> None:
        refunds = drafts.tables[2]
        days = np.append(drafts["day"], refunds["day"][refunds["itemised"] == 1].astype(np.int64))
        self._sheet.days.update(map(day_from, np.unique(days).tolist()))
        for turn in drafts.in_turns(zip(drafts["number"], drafts["day"].tolist(), strict=True)):
            stored, lookups = self._stored(turn["lookup"]), turn["lookup"].tolist()
            shared = set(stored)
            if len(set(lookups)) < len(lookups):
                shared.update(lookup for lookup, times in Counter(lookups).items() if times > 1)
            nearby = {lookup: list(some) for lookup, some in stored.items()}
            for some in self._add_or_compare(turn, ~listed(lookups).flags(shared.__contains__)):
                nearest = [
                    self._nearest(x.document, nearby.get(x.document.value("lookup"), ())) for x in some
                ]
                self._read({each for near in nearest for each in near})
                for draft, near in zip(some, nearest, strict=True):
                    if not near or not self._is_placed(draft, near):
                        self._add(draft.document, stored)

    def _is_placed(self, draft: Draft, near: list[int]) -> bool:
        """False for one that is plainly new."""
        new = draft.document.with_id(near[0])
        if new.says_the_same_as(self._documents[near[0]]):
            self._list(near[0])
            self._writer.restate(new, self._documents[near[0]], False)
            return True
        outline, stored = (
            outline_of(new, self._writer.items, draft.customer_key),
            list(map(self._outline, near)),
        )
        # What one file gives to two customers is two orders.
        free = [old for old in stored if not self._is_listed(old.id) or self._may_repeat(outline, old)]
        if old := on_the_same_day(outline, free):
            self._list(old.id)
            document = self._documents[old.id]
            if draft.is_at_an_end or len(new.lines) < len(document.lines) or document.refunds:
                self._restated.append(_Waiting(draft, outline, [old]))
            else:
                self._writer.restate(_in_place_of(new, old), document, False)
        elif earlier := [old for old in stored if not self._is_listed(old.id)]:
            self._clashes.append(_Waiting(draft, outline, earlier))
        return bool(old or earlier)

    @staticmethod
    def _may_repeat(new: Outline, old: Outline) -> bool:
        return as_written(old.number) == new.number and same_person(new.person, old.person) is not False

    def _add(self, document: Document, by_lookup: defaultdict[str, list[_Stored]]) -> None:
        platform, number, day = map(document.value, ("platform", "number", "day"))
        if stored := by_lookup[document.value("lookup")]:
            taken = {each.number for each in stored if each.platform == platform}
            document = document.with_values(number=unused(number, day_from(day), taken))
            if number in taken and _is_a_sale(document):
                self._writer.remarks["reused"].append(document.value("number"))
                self._sheet.reuses_numbers |= any(self._is_listed(each.id) for each in stored)
        stored.append(_Stored(self._writer.next_id, 0, platform, document.value("number")))
        self._writer.add(document)

    def _restate(self, new: _Waiting, old: Outline) -> None:
        """Once it is known where the file ends, and whether it is the stored order's own sheet."""
        stored, document = self._documents[old.id], _in_place_of(new.draft.document, old)
        is_at_an_end = new.draft.is_at_an_end and self._count > 1
        # Files that were split by rows meet in one order, and have no other in common.
        meets = is_at_an_end and self._sheet.restated == 1
        if meets and old.day == new.outline.day and not new.outline.shares_goods_with(old):
            document = with_the_rest(stored, document)
        may_be_cut = meets or (is_at_an_end and self._lacks_neighbours_of(old))
        document = keep_later_lines(document, stored, day_number(max(self._sheet.days)), self._writer.items)
        self._writer.restate(document, stored, may_be_cut)

    def _stored(self, lookups: Iterable[str]) -> defaultdict[str, list[_Stored]]:
        """By lookup."""
        wanted = among(orders.c.lookup, lookups)
        columns = orders.c.lookup, *(orders.c[name] for name in _Stored._fields)
        found: defaultdict[str, list[_Stored]] = defaultdict(list)
        for lookup, *row in fetch_rows(
            self._connection, select(*columns).where(wanted, orders.c.platform.startswith(TABLE))
        ):
            found[lookup].append(_Stored(*row))
        return found

    @staticmethod
    def _nearest(document: Document, stored: Iterable[_Stored]) -> list[int]:
        if not stored:
            return []
        day, number = document.value("day"), document.value("number")
        near = nsmallest(_NEAREST, stored, key=lambda each: (abs(each.day - day), each.number != number))
        # A return may be of any earlier sale, but a sale corrects only one of its day or next to it.
        of_its_day = sum(each.day == day for each in near)
        return [each.id for each in (near[: of_its_day + 3] if _is_a_sale(document) else near)]

    def _read(self, order_ids: set[int]) -> None:
        read = read_documents(self._connection, sorted(order_ids))
        self._documents = {order_id: each.as_stated() for order_id, each in read.items()}
        self._outlines = {}
        self._keys = customer_keys(self._connection, self._documents.values()) if read else {}

    def _outline(self, order_id: int) -> Outline:
        if order_id not in self._outlines:
            document = self._documents[order_id]
            key = self._keys.get(document.value("customer_id"), "")
            self._outlines[order_id] = outline_of(document, self._writer.items, key)
        return self._outlines[order_id]

    def _list(self, order_id: int) -> None:
        if not self._is_listed(order_id):
            self._listed[order_id] = True
            self._sheet.restated += 1

    def _is_listed(self, order_id: int) -> bool:
        return order_id >= len(self._listed) or bool(self._listed[order_id])

    def _lacks_neighbours_of(self, old: Outline) -> bool:
        """Then the file stops short of what is stored, and is no corrected whole."""
        day = day_number(old.day)
        near = select(orders.c.id).where(
            orders.c.day.between(day - 1, day + 1), orders.c.platform == old.platform
        )
        return not all(map(self._is_listed, self._connection.scalars(near).all()))

    def _is_from_namesake(self, old: Outline) -> bool:
        wrote = select(changes.c.summary).join(orders, orders.c.change_id == changes.c.id)
        first, *more = self._connection.scalars(wrote.where(changes.c.id == old.change_id).limit(2))
        return self._log.own_name in first and not (more and is_first(old.number))


def _in_place_of(new: Document, old: Outline) -> Document:
    """It keeps the stored number, or whichever has its zeros."""
    is_dated = as_written(old.number) != old.number
    number = old.number if is_dated else max(old.number, new.value("number"), key=len)
    return new.with_id(old.id).with_values(number=number)
