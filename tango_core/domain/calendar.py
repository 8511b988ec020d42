"""Periods by name, and the earlier period that one is compared with."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

from tango_core.domain.periods import ONE_DAY, Period, bucket_start

PeriodName = Literal[
    "today",
    "yesterday",
    "this_week",
    "last_week",
    "this_month",
    "last_month",
    "this_quarter",
    "last_quarter",
    "this_year",
    "last_year",
    "month_to_date",
    "year_to_date",
    "last_7_days",
    "last_30_days",
    "last_90_days",
    "last_12_months",
    "all_time",
]


class Step(NamedTuple):
    """A distance back in time."""

    months: int = 0
    days: int = 0

    def before(self, day: date) -> date:
        """A day that the earlier month lacks becomes the next month's first, so periods never overlap."""
        year, month = divmod(day.year * 12 + day.month - 1 - self.months, 12)
        if year < 1 or day.toordinal() <= self.days:
            return date.min
        shifted = date(year, month + 1, 1) + timedelta(day.day - 1)
        return (shifted if shifted.day == day.day else shifted.replace(day=1)) - timedelta(self.days)


A_YEAR = Step(months=12)
_STEPS = {"day": Step(days=1), "week": Step(days=7), "month": Step(1), "quarter": Step(3), "year": A_YEAR}
_SYNONYMS = {
    "today": "this_day",
    "yesterday": "last_day",
    "month_to_date": "this_month",
    "year_to_date": "this_year",
}


def named_period(name: PeriodName, today: date) -> tuple[Period, Step | None]:
    """The period, which never runs past today, and how far back the one before it starts."""
    tomorrow = today + ONE_DAY
    match _SYNONYMS.get(name, name).split("_"):
        case ["this", unit]:
            return Period(_start_of(unit, today), tomorrow), _STEPS[unit]
        case ["last", unit]:
            end = _start_of(unit, today)
            return Period(_STEPS[unit].before(end), end), _STEPS[unit]
        case ["last", number, unit]:
            step = Step(**{unit: int(number)})
            return Period(step.before(tomorrow), tomorrow), step
    return Period(), None


def length_of(period: Period) -> Step:
    """Whole months compare with whole months, whatever their number of days."""
    start, end = period.start, period.end
    if start.day == end.day == 1:
        return Step(months=(end.year - start.year) * 12 + end.month - start.month)
    return Step(days=period.days)


def _start_of(unit: str, day: date) -> date:
    if unit in ("day", "week"):
        return bucket_start(day, "week") if unit == "week" else day
    return day.replace(month=day.month - (day.month - 1) % _STEPS[unit].months, day=1)
