"""Days and half-open periods."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from typing import Literal

from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest

Grain = Literal["day", "week", "month", "quarter", "year"]
ONE_DAY = timedelta(days=1)
# Those that stored data may have.
YEARS = range(1970, 2200)
_LONGEST = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_EPOCH = date(1970, 1, 1).toordinal()
# A gap is at least a week, and this many times the usual wait between days with orders.
_GAP_DAYS = 7
_GAP_TIMES_USUAL = 10


@dataclass(frozen=True)
class Period:
    """The days `[start, end)`."""

    start: date = date.min
    end: date = date.max

    @classmethod
    def between(cls, start: date | None, end: date | None) -> "Period":
        if start and end and start >= end:
            raise BadRequest(
                f"{argument('from')} ({start}) must be before {argument('to')} ({end}). {argument('to')} is "
                f"not included: for one day, give the next day as {argument('to')}."
            )
        return cls(start or date.min, end or date.max)

    @classmethod
    def ending_on(cls, last_day: date, days: int) -> "Period":
        return cls(last_day - timedelta(days=days - 1), last_day + ONE_DAY)

    @property
    def last_day(self) -> date:
        return self.end - ONE_DAY

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    def __contains__(self, day: date) -> bool:
        return self.start <= day < self.end


def bucket_start(day: date, grain: Grain) -> date:
    """The first day of the week (Monday), month, quarter or year that holds `day`."""
    match grain:
        case "day":
            return day
        case "week":
            return day - timedelta(days=day.weekday())
        case "month":
            return day.replace(day=1)
        case "quarter":
            return day.replace(month=day.month - (day.month - 1) % 3, day=1)
        case "year":
            return day.replace(month=1, day=1)


def bucket_edges(period: Period, grain: Grain) -> list[date]:
    """The period's start, the start of each later bucket in it, and its end."""
    edges = [period.start]
    while edges[-1] < period.end:
        in_next = bucket_start(edges[-1], grain) + timedelta(_LONGEST[grain])
        edges.append(min(bucket_start(in_next, grain), period.end))
    return edges


def day_number(day: date) -> int:
    """Days since 1970, which is how days are stored and how NumPy counts them."""
    return day.toordinal() - _EPOCH


def day_from(number: int) -> date:
    return date.fromordinal(int(number) + _EPOCH)


def long_gaps(days: Sequence[int]) -> list[list[int]]:
    """The start and end of each unusually long stretch between `days`, which are in order."""
    waits = [later - earlier for earlier, later in pairwise(days)]
    longest = max(_GAP_DAYS, _GAP_TIMES_USUAL * median(waits or [0]))
    return [[earlier + 1, later] for earlier, later in pairwise(days) if later - earlier > longest]
