"""The days that a filter is about, and what to know about them."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np

from tango_core.domain.periods import ONE_DAY, Grain, Period, bucket_start
from tango_core.sales.caveats import coverage_notes
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.filters.conditions import COMPARISONS, Stored, leaves, meeting, values_of

_MOST_NOTES = 4


def periods_of(condition: Stored, field: str) -> list[Period]:
    """Those that it leaves possible for a date field, in order and apart."""

    def days_in(each: Stored) -> list[date]:
        is_bound = each["field"] == field and each["operator"] in COMPARISONS
        return list(map(date.fromisoformat, values_of(each))) if is_bound else []

    def test(each: Stored) -> Any:
        days = list(np.array(days_in(each), "M8[D]"))
        return COMPARISONS[each["operator"]](edges, days) if days else True

    # From one of these days to the next, no condition changes its answer.
    named = {day for each in leaves([condition]) for day in days_in(each)}
    edges = np.array(sorted({date.min, *named, *(day + ONE_DAY for day in named)}), "M8[D]")
    possible = np.broadcast_to(meeting(condition, test), len(edges))
    turns = [*edges[np.diff(possible, prepend=False)].tolist(), date.max]
    return list(map(Period, turns[::2], turns[1::2]))


def period_notes(snapshot: Snapshot, periods: list[Period]) -> list[str]:
    if not periods:
        return ["No day meets all the conditions on the date."]
    names = ["The period"] if len(periods) == 1 else [f"The period {_in_words(each)}" for each in periods]
    notes = (note for each in zip(periods, names, strict=True) for note in coverage_notes(snapshot, *each))
    return list(dict.fromkeys(notes))[:_MOST_NOTES]


def partial_notes(snapshot: Snapshot, periods: list[Period], grain: Grain) -> list[str]:
    """Beside whole months, a part of one reads as a fall in sales."""

    def notes(start: date, last: date) -> Iterator[str]:
        if start <= last and (bucket := bucket_start(start, grain)) < start:
            yield f"The {grain} of {bucket} is partial: it is counted from {start}."
        if start <= last and (bucket := bucket_start(last + ONE_DAY, grain)) <= last:
            yield f"The {grain} of {bucket} is partial: it is counted up to {last}."

    if snapshot.order_days is None:
        return []
    first, last = snapshot.order_days[0], snapshot.last_covered_day
    found = (note for each in periods for note in notes(max(each.start, first), min(each.last_day, last)))
    return list(found)[:_MOST_NOTES]


def _in_words(period: Period) -> str:
    return f"up to {period.last_day}" if period.start == date.min else f"from {period.start}"
