from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain.calendar import Step, length_of, named_period
from tango_core.domain.periods import Period


@pytest.mark.parametrize(
    ("name", "start", "end", "earlier_start"),
    [
        ("today", "2024-03-13", "2024-03-14", "2024-03-12"),
        ("yesterday", "2024-03-12", "2024-03-13", "2024-03-11"),
        ("this_week", "2024-03-11", "2024-03-14", "2024-03-04"),
        ("last_week", "2024-03-04", "2024-03-11", "2024-02-26"),
        ("month_to_date", "2024-03-01", "2024-03-14", "2024-02-01"),
        ("last_month", "2024-02-01", "2024-03-01", "2024-01-01"),
        ("this_quarter", "2024-01-01", "2024-03-14", "2023-10-01"),
        ("last_quarter", "2023-10-01", "2024-01-01", "2023-07-01"),
        ("year_to_date", "2024-01-01", "2024-03-14", "2023-01-01"),
        ("last_year", "2023-01-01", "2024-01-01", "2022-01-01"),
        ("last_7_days", "2024-03-07", "2024-03-14", "2024-02-29"),
        ("last_12_months", "2023-03-14", "2024-03-14", "2022-03-14"),
    ],
)
def test_named_periods(name, start, end, earlier_start):
    period, step = named_period(name, date(2024, 3, 13))
    assert [str(day) for day in (period.start, period.end, step.before(period.start))] == [
        start,
        end,
        earlier_start,
    ]


def test_a_day_that_the_earlier_month_lacks():
    assert [Step(1).before(date(2023, 3, day)) for day in (28, 29, 31)] == [
        date(2023, 2, 28),
        *[date(2023, 3, 1)] * 2,
    ]
    assert Step(12).before(date(2024, 2, 29)) == date(2023, 3, 1)


def test_whole_months_step_by_months():
    assert length_of(Period(date(2024, 11, 1), date(2025, 2, 1))) == Step(months=3)
    assert length_of(Period(date(2024, 11, 1), date(2024, 11, 11))) == Step(days=10)


@given(st.lists(st.dates(date(1900, 1, 1), date(2999, 1, 1)), min_size=2, max_size=2), st.integers(0, 30_000))
def test_stepping_back_keeps_days_in_order(days, months):
    first, last = sorted(days)
    assert Step(months).before(first) <= Step(months).before(last) <= last
