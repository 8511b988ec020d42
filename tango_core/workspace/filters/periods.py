"""The days that a filter is about, and what to know about them."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import reduce

import numpy as np

from tango_core.domain.periods import ONE_DAY, Period, day_from, day_number
from tango_core.sales.caveats import coverage_notes
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.filters.conditions import Stored, members
from tango_core.workspace.filters.shaping import first_days

_MOST_NOTES = 4


def periods_of(condition: Stored, field: str) -> list[Period]:
    """Those that it leaves possible for a date field, in order and apart."""
    if "anyOf" in condition:
        return _joined(period for each in members(condition) for period in periods_of(each, field))
    if "allOf" in condition:
        return reduce(_shared, (periods_of(each, field) for each in members(condition)), [Period()])
    operator, value = condition["operator"], condition.get("value")
    if condition["field"] != field or operator.startswith(("not_", "is_")):
        return [Period()]
    days = [date.fromisoformat(each) for each in (value if isinstance(value, list) else [str(value)])]
    if operator in ("equals", "in"):
        return _joined(Period(day, day + ONE_DAY) for day in days)
    start = date.min if operator.startswith("less") else days[0] + ONE_DAY * (operator == "greater_than")
    end = date.max if operator.startswith("greater") else days[-1] + ONE_DAY * (operator != "less_than")
    return [Period(start, end)]


def period_notes(snapshot: Snapshot, periods: list[Period]) -> list[str]:
    if not periods:
        return ["No day meets all the conditions on the date."]
    names = ["The period"] if len(periods) == 1 else [f"The period {_in_words(each)}" for each in periods]
    notes = (note for each in zip(periods, names, strict=True) for note in coverage_notes(snapshot, *each))
    return list(dict.fromkeys(notes))[:_MOST_NOTES]


def partial_notes(snapshot: Snapshot, periods: list[Period], grain: str) -> list[str]:
    """Beside whole months, a part of one reads as a fall in sales."""
    if snapshot.order_days is None:
        return []
    known = Period(snapshot.order_days[0], snapshot.last_covered_day + ONE_DAY)
    return list(_partial(_shared(periods, [known]), grain))[:_MOST_NOTES]


def _partial(periods: list[Period], grain: str) -> Iterator[str]:
    for period in periods:
        start, last = period.start, period.last_day
        edges = np.array([day_number(start), day_number(last), day_number(last) + 1])
        first_start, last_start, next_start = first_days(edges, grain)
        if first_start < edges[0]:
            yield f"The {grain} of {day_from(first_start)} is partial: it is counted from {start}."
        if last_start == next_start:
            yield f"The {grain} of {day_from(last_start)} is partial: it is counted up to {last}."


def _shared(some: list[Period], others: list[Period]) -> list[Period]:
    """Within a list they lie apart, so whatever overlaps an earlier one is in both lists."""
    shared, reach = [], date.min
    for each in sorted([*some, *others], key=lambda each: each.start):
        shared.append(Period(each.start, min(each.end, reach)))
        reach = max(reach, each.end)
    return _joined(shared)


def _joined(periods: Iterable[Period]) -> list[Period]:
    joined: list[Period] = []
    for each in sorted((each for each in periods if each.days > 0), key=lambda each: each.start):
        if joined and each.start <= joined[-1].end:
            joined[-1] = Period(joined[-1].start, max(joined[-1].end, each.end))
        else:
            joined.append(each)
    return joined


def _in_words(period: Period) -> str:
    return f"up to {period.last_day}" if period.start == date.min else f"from {period.start}"
