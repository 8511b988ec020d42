"""When an order placed now would arrive: by what was stated, what deliveries have shown, and closures."""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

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
        took = defaultdict(list)
        for purchase in read_purchases(snapshot.connection):
            if (days := self._days_taken(purchase)) is not None:
                took[fold(purchase.supplier)].append(days)
        self.learnt = {
            name: Learnt(round(np.mean(days)), float(np.std(days, ddof=min(len(days) - 1, 1))), len(days))
            for name, days in ((name, days[-_LATEST_ORDERS:]) for name, days in took.items())
            if len(days) >= _TO_OVERRULE or self.terms[name].lead_time_days is None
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

    def _timed(self, supplier: str, own: int | None, cover_days: int) -> Timing:
        terms, learnt = self.terms[fold(supplier)], self.learnt.get(fold(supplier))
        known = own if own is not None else learnt.days if learnt else terms.lead_time_days
        lead_time, ordered = ASSUMED_LEAD_DAYS if known is None else known, 0
        if terms.order_day in WEEKDAY_NAMES:
            ordered = (WEEKDAY_NAMES.index(terms.order_day) - day_from(self._today).weekday()) % 7
            cover_days = 7 * math.ceil(cover_days / 7)
        arrives, following = (self.arrival(supplier, ordered + x, lead_time) for x in (0, cover_days))
        late = round(_LATE * learnt.spread) if learnt else 0
        learnt_from = learnt.orders if learnt and own is None else 0
        closed = following - ordered - cover_days - lead_time
        return Timing(lead_time, known is None, learnt_from, ordered, arrives, following + late, late, closed)

    def _days_taken(self, purchase: Purchase) -> float | None:
        """By its units. One received on its own day was entered after the fact, and tells nothing."""
        supplier, ordered = fold(purchase.supplier), day_of(purchase.at)
        since = self.terms[supplier].lead_time_change
        arrived = [each for each in purchase.deliveries if any(each.quantities) and each.change_id > since]
        days = [len(set(range(ordered, day_of(each.at))) - self._closed[supplier]) for each in arrived]
        if not (supplier and any(days)):
            return None
        return float(np.average(days, weights=[sum(each.quantities) for each in arrived]))
