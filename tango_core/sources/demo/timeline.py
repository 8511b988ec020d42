"""Places the orders on the real calendar, with its weeks and seasons."""

from bisect import bisect
from datetime import date, datetime, time, timedelta
from itertools import accumulate
from math import ceil
from zlib import crc32

# Percentages of a usual day: Monday first, and the first of each month.
_WEEKDAYS = (120, 110, 102, 98, 88, 72, 110)
_MONTHS = (85, 76, 84, 92, 98, 94, 88, 86, 96, 104, 118, 165)
_HOURS = (2, 1, 1, 1, 1, 1, 2, 3, 5, 6, 7, 7, 8, 8, 7, 6, 6, 7, 8, 10, 11, 10, 7, 4)
# Equally likely times of day, in order.
_CLOCK = [
    timedelta(hours=hour, seconds=3600 * step // (weight * 17))
    for hour, weight in enumerate(_HOURS)
    for step in range(weight * 17)
]
_GOLDEN_RATIO = 0.6180339887498949


class Timeline:
    """Uses no powers or sines: their last digit differs between platforms."""

    def __init__(self, today: date, days: int, orders: int) -> None:
        self.orders = orders
        self.orders_per_day = orders / days
        # Midnight, so that nothing is in the future and an order simulated today is the newest.
        self.now = datetime.combine(today, time.min)
        past = [today - timedelta(days=age) for age in range(days - 1, 0, -1)]
        self._midnights = [datetime.combine(day, time.min) for day in (*past, today)]
        # The shop grows by a third over its history, and today has barely begun.
        self._weights = [_busyness(day) * (3 * days + number) for number, day in enumerate(past)] + [1]
        self._starts = [0.0, *accumulate(map(float, self._weights))]
        self._step = self._starts[-1] / max(orders - 1, 1)

    def moment(self, index: int) -> datetime:
        """When that order was placed. A later index is never earlier, and the last one is `now`."""
        if index == self.orders - 1:
            return self.now
        position = (index + index * _GOLDEN_RATIO % 1) * self._step
        day = bisect(self._starts, position, hi=len(self._weights)) - 1
        part = (position - self._starts[day]) / self._weights[day]
        moment = self._midnights[day] + _CLOCK[int(part * (len(_CLOCK) - 1))]
        return moment if moment < self.now else self.now

    def moment_at(self, progress: float) -> datetime:
        """When that part of all orders had been placed."""
        return self.moment(min(int(progress * self.orders) + 1, self.orders - 1)) if self.orders else self.now

    def orders_in(self, days: int) -> int:
        """At the shop's average pace, which does not depend on the calendar."""
        return ceil(days * self.orders_per_day)


def _busyness(day: date) -> int:
    this_month, next_month = _MONTHS[day.month - 1], _MONTHS[day.month % 12]
    season = this_month + (next_month - this_month) * (day.day - 1) // 31
    if day.month == 12:
        # Gift buying holds until parcels can no longer arrive for Christmas.
        season = this_month if day.day <= 20 else next_month
    if 0 <= (day - _black_friday(day.year)).days <= 3:
        season += 90
    luck = 75 + crc32(day.isoformat().encode()) % 51
    return season * _WEEKDAYS[day.weekday()] * luck


def _black_friday(year: int) -> date:
    earliest = date(year, 11, 23)
    return earliest + timedelta(days=(4 - earliest.weekday()) % 7)
