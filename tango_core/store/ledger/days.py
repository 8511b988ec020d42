"""Each block's sums by day. A question with no filter but its period reads these instead of the entries."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, select

from tango_core.domain.periods import Period, day_number
from tango_core.store.bulk import Row, fetch_numbers
from tango_core.store.ledger.columns import Numbers, sums_by
from tango_core.store.ledger.tables import ledger_days

_SUMMED = ledger_days.c.keys()[2:]
_IN_PERIOD = (ledger_days.c.day >= bindparam("start")) & (ledger_days.c.day < bindparam("end"))


def day_rows(block: int, entries: Mapping[str, Numbers]) -> list[Row]:
    days, *sums = (each.tolist() for each in sums_by(entries["day"], (entries[name] for name in _SUMMED)))
    return list(zip(days, [block] * len(days), *sums, strict=True))


def period_sums(connection: Connection, period: Period, measures: Collection[str]) -> dict[str, Numbers]:
    sums = fetch_numbers(connection, _summing(tuple(measures)), _bounds(period))
    return dict(zip(measures, sums, strict=True))


def daily_sums(
    connection: Connection, period: Period, measures: Collection[str]
) -> tuple[Numbers, dict[str, Numbers]]:
    """Days, which can repeat, and each measure beside them."""
    days, *sums = fetch_numbers(connection, _listing(tuple(measures)), _bounds(period))
    return days, dict(zip(measures, sums, strict=True))


def days_with_orders(connection: Connection) -> Numbers:
    """In order, and without those that have only simulated orders."""
    days = select(ledger_days.c.day).where(ledger_days.c.imported > 0).distinct().order_by(ledger_days.c.day)
    found: Numbers = fetch_numbers(connection, days)[0]
    return found


# Building a statement takes longer than running these.
@cache
def _summing(measures: tuple[str, ...]) -> Select[*Row]:
    return select(*(func.coalesce(func.sum(ledger_days.c[name]), 0) for name in measures)).where(_IN_PERIOD)


@cache
def _listing(measures: tuple[str, ...]) -> Select[*Row]:
    return select(ledger_days.c.day, *(ledger_days.c[name] for name in measures)).where(_IN_PERIOD)


def _bounds(period: Period) -> dict[str, Any]:
    return {"start": day_number(period.start), "end": day_number(period.end)}
