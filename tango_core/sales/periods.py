"""Which days a report is about, and which it is compared with."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tango_core.domain.advice import argument
from tango_core.domain.calendar import A_YEAR, Step, length_of, named_period
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.text import counted
from tango_core.sales.caveats import coverage, coverage_notes
from tango_core.sales.models.report import Basis, CoveredPeriod, NamedPeriodQuery
from tango_core.store.snapshot import Snapshot

# A shop's first order rarely falls on the first day of a period, so a few missing days are let through.
_LEAST_COVERED = 0.9


class Asked(NamedTuple):
    period: Period
    # How far back the period before it starts, where its name says so.
    step: Step | None = None


class Compared(NamedTuple):
    # The days of the period itself that have happened, as far as the data knows.
    elapsed: Period
    earlier: Period
    step: Step


def asked_period(snapshot: Snapshot, query: NamedPeriodQuery) -> Asked:
    if query.period is None:
        return Asked(query.dates)
    if query.start or query.end:
        raise BadRequest(
            f"Give either {argument('period')} or {argument('from')} and {argument('to')}, not both."
        )
    return Asked(*named_period(query.period, snapshot.today))


def compared(snapshot: Snapshot, asked: Asked, basis: Basis) -> Compared:
    """Like for like: nine days of December are set against nine days of November."""
    period, data_end = asked.period, snapshot.last_covered_day + ONE_DAY
    if period.start == date.min:
        raise BadRequest(
            f"A comparison needs a period with a start. Give {argument('from')}, or a {argument('period')} "
            "such as last_month."
        )
    if period.end == date.max:
        period = Period(period.start, max(data_end, period.start + ONE_DAY))
    step = A_YEAR if basis == "previous_year" else asked.step or length_of(period)
    elapsed = Period(period.start, data_end) if period.start < data_end < period.end else period
    start, end = step.before(elapsed.start), step.before(elapsed.end)
    # Days that the earlier month lacks, such as 29 February, are set against its last day.
    return Compared(elapsed, Period(start - ONE_DAY if date.min < start == end else start, end), step)


def comparable(snapshot: Snapshot, *periods: Period) -> bool:
    """Against a period that the data mostly misses, any change would look dramatic."""
    if snapshot.order_days is None:
        return False
    first, end = snapshot.order_days[0], snapshot.last_covered_day + ONE_DAY
    return all(
        (min(period.end, end) - max(period.start, first)).days >= _LEAST_COVERED * period.days > 0
        for period in periods
    )


def comparison_notes(snapshot: Snapshot, period: Period, elapsed: Period, earlier: Period) -> Iterator[str]:
    yield from coverage_notes(snapshot, earlier, "The period compared with")
    if elapsed.end < period.end < date.max:
        yield (
            f"The data stops before the period ends, so like for like {elapsed.start} to {elapsed.last_day} "
            f"is compared with {earlier.start} to {earlier.last_day}."
        )
    if elapsed.days != earlier.days:
        yield f"The periods differ in length: {counted(elapsed.days, 'day')} against {earlier.days:,}."
    if not comparable(snapshot, elapsed, earlier):
        yield "The data misses much of one of the periods, so the difference is not a real change in sales."


def covered(snapshot: Snapshot, period: Period) -> CoveredPeriod:
    return CoveredPeriod.of(period, coverage=coverage(snapshot, period))
