"""One table's orders. Its numbers may start again, lose their zeros, or be quoted by a return."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from sqlalchemy import select

from tango_core.domain.order_numbers import as_written, is_first, unused
from tango_core.domain.outlines import Outline, same_person
from tango_core.domain.periods import day_number
from tango_core.domain.records import TABLE, Order, SourceLog
from tango_core.domain.reused_numbers import Sheet, on_the_same_day
from tango_core.store.bulk import CHUNK, chunks, fetch_rows
from tango_core.store.documents import Document, lookup_form, read_documents
from tango_core.store.expressions import among
from tango_core.store.later_events import keep_later_lines, with_the_rest
from tango_core.store.order_loader import OrderWriter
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

    order: Order
    customer: str
    outline: Outline
    stored: list[Outline]


def _is_a_sale(order: Order) -> bool:
    own = (line for line in order.lines if not line.returned_at)
    return order.payment_status != "refunded" and all(x.quantity > 0 <= (x.unit_price or 0) for x in own)


class TableOrders:
    def __init__(self, writer: OrderWriter, log: SourceLog) -> None:
        self._writer, self._connection, self._log = writer, writer.change.connection, log
        self._batch: dict[tuple[str, date], Order] = {}
        self._ends: list[Order] = []
        # Of the orders stored before this file, those that it lists.
        self._listed = bytearray(writer.next_id)
        self._sheet = Sheet(
            log.lookalikes, cache(lambda: reuses_numbers(self._connection)), self._is_from_namesake
        )
        self._restated: list[_Waiting] = []
        self._clashes: list[_Waiting] = []
        self._documents: dict[int, Document] = {}
        self._outlines: dict[int, Outline] = {}
        self._keys: dict[int, str] = {}

    def add(self, order: Order) -> None:
        identity = order.number, order.placed_at.date()
        if len(self._batch) >= CHUNK or identity in self._batch:
            self._flush()
        if not self._ends:
            self._ends.append(order)
        self._batch[identity] = order
        self._sheet.days.add(identity[1])
        self._sheet.days.update([line.returned_at.date() for line in order.lines if line.returned_at])

    def finish(self) -> None:
        self._ends += list(self._batch.values())[-1:]
        self._flush()
        clashes = [
            (each.outline, [old for old in each.stored if not self._is_listed(old.id)])
            for each in self._clashes
        ]
        corrected = self._sheet.corrected(clashes) if clashes else {}
        same = {each.outline: each.stored[0] for each in self._restated} | corrected
        for waiting in chunks([*self._restated, *self._clashes]):
            stored = self._stored(each.order for each in waiting)
            self._read({same[each.outline].id for each in waiting if each.outline in same})
            for each in waiting:
                if old := same.get(each.outline):
                    self._restate(each, old)
                else:
                    self._add(each.order, each.customer, stored[lookup_form(each.order.number)])
            self._writer.write()

    def _flush(self) -> None:
        batch, self._batch = list(self._batch.values()), {}
        stored = self._stored(batch)
        nearest = [self._nearest(order, stored.get(lookup_form(order.number), ())) for order in batch]
        self._read({each for some in nearest for each in some})
        for order, customer, near in zip(batch, self._writer.expect(batch), nearest, strict=True):
            if not near or not self._is_placed(order, customer, near):
                self._add(order, customer, stored[lookup_form(order.number)])
        self._writer.write()

    def _is_placed(self, order: Order, customer: str, near: list[int]) -> bool:
        """False for one that is plainly new."""
        new = self._writer.document(order, customer, near[0])
        if new.says_the_same_as(self._documents[near[0]]):
            self._list(near[0])
            self._writer.restate(new, new, False)
            return True
        outline, stored = outline_of(new, self._writer.items, customer), list(map(self._outline, near))
        # What one file gives to two customers is two orders.
        free = [old for old in stored if not self._is_listed(old.id) or self._may_repeat(outline, old)]
        if old := on_the_same_day(outline, free):
            self._list(old.id)
            waiting, document = _Waiting(order, customer, outline, [old]), self._documents[old.id]
            if self._is_at_an_end(order) or len(order.lines) < len(document.lines) or document.refunds:
                self._restated.append(waiting)
            else:
                self._writer.restate(self._in_place_of(waiting, old), document, False)
        elif earlier := [old for old in stored if not self._is_listed(old.id)]:
            self._clashes.append(_Waiting(order, customer, outline, earlier))
        return bool(old or earlier)

    @staticmethod
    def _may_repeat(new: Outline, old: Outline) -> bool:
        return as_written(old.number) == new.number and same_person(new.person, old.person) is not False

    def _add(self, order: Order, customer: str, stored: list[_Stored]) -> None:
        document = self._writer.document(order, customer)
        if stored:
            taken = {each.number for each in stored if each.platform == order.platform}
            document = document.with_values(number=unused(order.number, order.placed_at.date(), taken))
            if order.number in taken and _is_a_sale(order):
                self._writer.remarks["reused"].append(document.value("number"))
                self._sheet.reuses_numbers |= any(self._is_listed(each.id) for each in stored)
        stored.append(_Stored(self._writer.next_id, 0, order.platform, document.value("number")))
        self._writer.add(document)

    def _restate(self, new: _Waiting, old: Outline) -> None:
        """Once it is known where the file ends, and whether it is the stored order's own sheet."""
        stored, document = self._documents[old.id], self._in_place_of(new, old)
        # Files that were split by rows meet in one order, and have no other in common.
        meets = (
            self._is_at_an_end(new.order)
            and self._ends[0] is not self._ends[-1]
            and self._sheet.restated == 1
        )
        if meets and old.day == new.outline.day and not new.outline.shares_goods_with(old):
            document = with_the_rest(stored, document)
        may_be_cut = meets or (self._is_at_an_end(new.order) and self._lacks_neighbours_of(old))
        document = keep_later_lines(document, stored, day_number(max(self._sheet.days)), self._writer.items)
        self._writer.restate(document, stored, may_be_cut)

    def _in_place_of(self, new: _Waiting, old: Outline) -> Document:
        """It keeps the stored number, or whichever has its zeros."""
        number = max(old.number, new.order.number, key=len)
        if as_written(old.number) != old.number:
            number = old.number
        return self._writer.document(new.order, new.customer, old.id).with_values(number=number)

    def _stored(self, batch: Iterable[Order]) -> defaultdict[str, list[_Stored]]:
        """By lookup."""
        wanted = among(orders.c.lookup, {lookup_form(order.number) for order in batch})
        columns = orders.c.lookup, *(orders.c[name] for name in _Stored._fields)
        found: defaultdict[str, list[_Stored]] = defaultdict(list)
        for lookup, *row in fetch_rows(
            self._connection, select(*columns).where(wanted, orders.c.platform.startswith(TABLE))
        ):
            found[lookup].append(_Stored(*row))
        return found

    @staticmethod
    def _nearest(order: Order, stored: Iterable[_Stored]) -> list[int]:
        if not stored:
            return []
        day = day_number(order.placed_at)
        near = nsmallest(
            _NEAREST, stored, key=lambda each: (abs(each.day - day), each.number != order.number)
        )
        # A return may be of any earlier sale, but a sale corrects only one of its day or next to it.
        of_its_day = sum(each.day == day for each in near)
        return [each.id for each in (near[: of_its_day + 3] if _is_a_sale(order) else near)]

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

    def _is_at_an_end(self, order: Order) -> bool:
        return any(order is end for end in self._ends)

    def _lacks_neighbours_of(self, old: Outline) -> bool:
        """Then the file stops short of what is stored, and is no corrected whole."""
        day = day_number(old.day)
        near = select(orders.c.id).where(
            orders.c.day.between(day - 1, day + 1), orders.c.platform == old.platform
        )
        return self._ends[0] is not self._ends[-1] and not all(
            map(self._is_listed, self._connection.scalars(near).all())
        )

    def _is_from_namesake(self, old: Outline) -> bool:
        wrote = select(changes.c.summary).join(orders, orders.c.change_id == changes.c.id)
        first, *more = self._connection.scalars(wrote.where(changes.c.id == old.change_id).limit(2))
        return self._log.name in first and not (more and is_first(old.number))
