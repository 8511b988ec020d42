"""Each customer's counted orders up to a day. Arrays are by customer id, and 0 stands for all guests."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.domain.periods import Period, day_number
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, Sums, add_up, rows_in
from tango_core.store.snapshot import Snapshot

NEVER = day_number(date.max)
SPENDING = ("orders", "net_sales")


class History:
    def __init__(self, snapshot: Snapshot, end: date) -> None:
        self._snapshot = snapshot
        self._period = Period(end=end)
        self.by = groups_of(snapshot, "customer")

    def orders(self) -> Iterator[tuple[Numbers, Numbers]]:
        """The customer and the day of each order, a block at a time."""
        counted = Selection(self._period, {"is_counted": [1]})
        for rows in rows_in(self._snapshot, counted, ["customer"], by_line=False):
            yield rows["customer"], rows["day"]

    @cached_property
    def first_day(self) -> Numbers:
        return self._extreme(np.minimum, NEVER)

    @cached_property
    def last_day(self) -> Numbers:
        return self._extreme(np.maximum, 0)

    @cached_property
    def spending(self) -> Sums:
        return add_up(self._snapshot, Selection(self._period), SPENDING, self.by.grouping)

    def _extreme(self, choose: np.ufunc, start: int) -> Numbers:
        days = np.full(self.by.grouping.size, start, np.int64)
        for customer, day in self.orders():
            choose.at(days, customer, day)
        days[0] = start
        return days
