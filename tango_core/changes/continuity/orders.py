"""Whether a file's orders are this shop's: it repeats some, or takes up where the shop's leave off."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from sqlalchemy import select

from tango_core.changes.continuity.numbers import numbers_carry_on
from tango_core.changes.continuity.sketches import Good, Sketch, sketch_of, stored_sketches
from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.records import RETURNS, STATEMENT, TABLE, Order
from tango_core.domain.text import some_of
from tango_core.store.bulk import CHUNK
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders

# Goods and prices drift, so only the orders around the join are compared.
_NEAR = 200
_REMEMBERED = 2_000
# Fewer could agree by chance, where there are no ids.
_ENOUGH_SHARED = 3
# A sheet that is kept by hand has a few corrections.
_SHARED_PER_CORRECTION = 10
_SOME, _MOST = 0.2, 0.5
_NEXT_EXPORT_DAYS = 45


class ArrivingOrders:
    """One platform's. It keeps only the first and last of those that are new, whatever the file's size."""

    def __init__(self, snapshot: Snapshot, platform: str) -> None:
        self._snapshot, self._platform = snapshot, platform
        self._is_own = (
            orders.c.platform.startswith(f"{platform}/")
            if STATEMENT in platform
            else orders.c.platform == platform
        )
        self._batch: list[tuple[str, Sketch]] = []
        self._currencies: Counter[str] = Counter()
        self._new: list[Sketch] = []
        self._shared = 0
        self._others: list[str] = []
        # Whether the platform's own ids agree, where both sides have some.
        self._ids: set[bool] = set()

    def add(self, order: Order) -> None:
        self._currencies[order.currency] += 1
        self._batch.append((order.number, sketch_of(order)))
        if len(self._batch) >= CHUNK:
            self._compare()

    def doubt(self) -> str | None:
        self._compare()
        if not self._has_stored():
            return "The shop has no orders from this kind of file yet."
        [(currency, _)] = self._currencies.most_common(1)
        if currency and self._snapshot.currency not in (currency, UNKNOWN_CURRENCY):
            return f"Its orders are in {currency}, and the shop's in {self._snapshot.currency}."
        if False in self._ids or _SHARED_PER_CORRECTION * len(self._others) > self._shared:
            return f"The shop has other orders with the same numbers: {some_of(self._others, 3)}."
        if self._ids or self._shared >= _ENOUGH_SHARED or not self._new:
            return None
        return self._doubt_about_the_new()

    def _compare(self) -> None:
        batch, self._batch = self._batch, []
        stored: defaultdict[str, list[Sketch]] = defaultdict(list)
        numbered = orders.c.lookup.in_([sketch.lookup for _, sketch in batch])
        alike = self._is_own | orders.c.platform.startswith(self._platform + RETURNS)
        for old in stored_sketches(self._snapshot, numbered, alike):
            stored[old.lookup].append(old)
        for number, new in batch:
            if not (namesakes := stored.get(new.lookup)):
                self._new.append(new)
                continue
            is_shared = any(_is_the_same(new, old) for old in namesakes)
            if new.source_id and any(old.source_id for old in namesakes):
                self._ids.add(is_shared)
            if is_shared:
                self._shared += 1
            else:
                self._others.append(number)
        self._new.sort()
        del self._new[_NEAR:-_NEAR]

    def _has_stored(self, after: int | None = None, before: int | None = None) -> bool:
        chosen = select(orders.c.id).where(self._is_own)
        if after is not None:
            chosen = chosen.where(orders.c.day > after, orders.c.day < before)
        return self._snapshot.connection.scalar(chosen.limit(1)) is not None

    def _doubt_about_the_new(self) -> str | None:
        first, last = self._new[0].day, self._new[-1].day
        if not self._shared and self._has_stored(first, last):
            return "It covers days that the shop has orders for, and lists none of them."
        earlier = orders.c.day <= first, orders.c.placed_at <= self._new[0].placed_at
        if stored := stored_sketches(self._snapshot, self._is_own, *earlier, most=_REMEMBERED):
            nearest, arriving, pause = stored[-_NEAR:], self._new[:_NEAR], first - stored[-1].day
        else:
            stored = stored_sketches(self._snapshot, self._is_own, most=_REMEMBERED, newest=False)
            nearest, arriving, pause = stored[:_NEAR], self._new[-_NEAR:], stored[0].day - last
        carries_on = numbers_carry_on(nearest, arriving)
        if carries_on is False:
            return "Its order numbers do not carry on from the shop's."
        buyers = _has_their_buyers(arriving, stored)
        if carries_on or self._shared:
            # A table may be a supplier's invoices, with the shop's SKUs at other prices.
            mark = _at_its_price if self._platform == TABLE else _style
            if buyers or _share_known(arriving, stored, mark) >= _SOME:
                return None
        elif _share_known(arriving, stored, _at_its_price) >= _MOST:
            # A processor's export calls every sale a payment.
            is_varied = len({good.code for order in arriving for good in order.goods}) >= _ENOUGH_SHARED
            if buyers or (is_varied and pause <= _NEXT_EXPORT_DAYS):
                return None
        return "Too few of its goods, prices and customers are the shop's."


def _is_the_same(new: Sketch, old: Sketch) -> bool:
    """The stored order again, or a return of it."""
    if new.source_id and old.source_id:
        return new.source_id == old.source_id
    if new.day != old.day and not (new.is_return and new.day > old.day):
        return False
    if new.person and old.person:
        return not new.person.isdisjoint(old.person)
    return new.goods == old.goods or not set(map(_at_its_price, new.goods)).isdisjoint(
        map(_at_its_price, old.goods)
    )


def _at_its_price(good: Good) -> Hashable:
    return good.code, good.price


def _style(good: Good) -> Hashable:
    return good.style


def _share_known(
    arriving: Sequence[Sketch], stored: Sequence[Sketch], mark: Callable[[Good], Hashable]
) -> float:
    known = {mark(good) for order in stored for good in order.goods}
    sold = [mark(good) in known for order in arriving for good in order.goods]
    return sum(sold) / max(len(sold), 1)


def _has_their_buyers(arriving: Sequence[Sketch], stored: Sequence[Sketch]) -> bool:
    """One in common may be "Guest" or "Walk-in"."""
    known = {name for order in stored for name in order.person}
    people = {order.person for order in arriving if order.person}
    return sum(not known.isdisjoint(person) for person in people) >= max(2, _SOME * len(people))
