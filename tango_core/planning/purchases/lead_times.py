"""When an order placed now would arrive: by what was stated, what deliveries have shown, and closures."""

import math
from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.purchases import Purchase
from tango_core.domain.records import WEEKDAY_NAMES
from tango_core.domain.text import fold
from tango_core.planning.assortment import day_of
from tango_core.store.purchases import read_purchases
from tango_core.store.shop_settings import plan_events
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import Terms, read_terms, supplier_of
from tango_core.store.tables import products

ASSUMED_LEAD_DAYS = 14
_LATEST_ORDERS = 8
# One delivery can be an accident, so it takes two to overrule a stated lead time.
_TO_OVERRULE = 2
# Nine deliveries in ten are less late than this many standard deviations.
_LATE = 1.28


class Learnt(NamedTuple):
    days: int
    spread: float
    orders: int


class Timing(NamedTuple):
    """Days count from today."""

    lead_time: int
    is_assumed: bool
    # The received orders that it is learnt from.
    learnt_from: int
    ordered: int
    arrives: int
    # When the next order is sure enough to have arrived.
    horizon: int
    late_days: int
    closed_days: int


class LeadTimes:
    """Suppliers go by their folded names."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._today = day_number(snapshot.today)
        self.terms = defaultdict(Terms, read_terms(snapshot.connection))
        self._closed: defaultdict[str, set[int]] = defaultdict(set)
        for each in plan_events(snapshot.connection):
            if each.kind == "closure":
                self._closed[fold(each.supplier)].update(range(day_of(each.start), day_of(each.end)))
        # Products with a lead time of their own show how late they come, and the rest how long it takes.
        received = [each for each in read_purchases(snapshot.connection) if each.deliveries]
        with_their_own = select(products.c.key, products.c.lead_time_days).where(
            products.c.lead_time_days >= 0
        )
        own = dict(snapshot.connection.execute(with_their_own).all()) if received else {}
        took = defaultdict(list)
        for purchase, has_own in product(received, (False, True)):
            if (days := self._days_taken(purchase, own, has_own)) is not None:
                took[fold(purchase.supplier), has_own].append(days)
        self._learnt = {
            (name, has_own): _learnt(days[-_LATEST_ORDERS:])
            for (name, has_own), days in took.items()
            if len(days) >= _TO_OVERRULE or not (has_own or self.terms[name].lead_time_days is not None)
        }
        self._timing = cache(self._timed)

    def known(self, row: ProductRow, supplier: str = "") -> int | None:
        timing = self.timing(row, 0, supplier)
        return None if timing.is_assumed else timing.lead_time

    def timing(self, row: ProductRow, cover_days: int, supplier: str = "") -> Timing:
        return self._timing(supplier or supplier_of(row), row.lead_time_days, cover_days)

    def arrival(self, supplier: str, ordered: int, lead_time: int) -> int:
        """Nothing moves while the supplier is closed."""
        day = ordered + lead_time
        for closed in sorted(each - self._today for each in self._closed[fold(supplier)]):
            if ordered <= closed <= day:
                day += 1
        return day

    def closes(self, supplier: str) -> bool:
        return any(day >= self._today for day in self._closed[fold(supplier)])

    def _timed(self, supplier: str, own: int | None, cover_days: int) -> Timing:
        terms, learnt = self.terms[fold(supplier)], self._learnt.get((fold(supplier), own is not None))
        known = own if own is not None else learnt.days if learnt else terms.lead_time_days
        lead_time, ordered = ASSUMED_LEAD_DAYS if known is None else known, _wait(terms, self._today)
        if terms.order_day in WEEKDAY_NAMES:
            cover_days = 7 * math.ceil(cover_days / 7)
        arrives, following = (self.arrival(supplier, ordered + x, lead_time) for x in (0, cover_days))
        # Orders placed during a closure would all arrive together.
        following = max(following, arrives + cover_days)
        late = max(round(_LATE * learnt.spread) + (0 if own is None else learnt.days), 0) if learnt else 0
        learnt_from = learnt.orders if learnt and own is None else 0
        closed = following - ordered - cover_days - lead_time
        return Timing(lead_time, known is None, learnt_from, ordered, arrives, following + late, late, closed)

    def _days_taken(self, purchase: Purchase, own: dict[str, int], has_own: bool) -> float | None:
        """By its units. One received on its own day was entered after the fact, and tells nothing."""
        supplier, made = fold(purchase.supplier), day_of(purchase.at)
        terms = self.terms[supplier]
        arrived = [
            (
                len({*range(made + _wait(terms, made), day_of(each.at))} - self._closed[supplier]),
                own.get(key, 0),
                units,
            )
            for each in purchase.deliveries
            for (key, *_), units in zip(purchase.lines, each.quantities, strict=True)
            if units and (key in own) == has_own and (has_own or each.change_id > terms.lead_time_change)
        ]
        days, stated, units = np.array(arrived, float).reshape(-1, 3).T
        return float(np.average(days - stated, weights=units)) if supplier and days.any() else None


def _learnt(days: list[float]) -> Learnt:
    return Learnt(round(np.mean(days)), float(np.std(days, ddof=min(len(days) - 1, 1))), len(days))


def _wait(terms: Terms, day: int) -> int:
    """Until the supplier's order day."""
    if terms.order_day not in WEEKDAY_NAMES:
        return 0
    return (WEEKDAY_NAMES.index(terms.order_day) - day_from(day).weekday()) % 7
