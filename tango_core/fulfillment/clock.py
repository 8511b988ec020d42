"""Hours between two of a shop's times."""

from collections.abc import Collection
from datetime import datetime, time, timedelta
from typing import get_args

from tango_core.fulfillment.models import Weekday

WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
_HOUR, _DAY, _WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)


def hours_between(start: datetime, end: datetime, working_days: Collection[Weekday] | None = None) -> float:
    """Days are those of `start`'s own zone. A time without a zone is taken to be in the other's."""
    if start.tzinfo and end.tzinfo:
        end = end.astimezone(start.tzinfo)
    start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    if end <= start:
        return 0
    if working_days is None:
        return (end - start) / _HOUR
    weeks = (end - start) // _WEEK
    worked, start = weeks * len(set(working_days)) * _DAY, start + weeks * _WEEK
    while start < end:
        until = min(datetime.combine(start.date() + _DAY, time.min), end)
        worked += (until - start) * (WEEKDAYS[start.weekday()] in working_days)
        start = until
    return worked / _HOUR
