from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import ONE_DAY, Period, bucket_start, day_from, day_number

DAYS = st.dates(date(1900, 1, 1), date(2999, 12, 31))
LEAP_DAY = date(2024, 2, 29)


def test_a_period_holds_its_start_but_not_its_end():
    february = Period.between(date(2024, 2, 1), date(2024, 3, 1))
    assert (february.days, february.last_day) == (29, LEAP_DAY)
    assert february.start in february and LEAP_DAY in february
    assert february.end not in february and date(2024, 1, 31) not in february


@given(DAYS, DAYS)
def test_a_day_is_on_exactly_one_side_of_a_cut(day, cut):
    assert day in Period.between(None, None)
    assert (day in Period.between(None, cut)) != (day in Period.between(cut, None))


@pytest.mark.parametrize("end", [LEAP_DAY, LEAP_DAY - ONE_DAY])
def test_an_empty_or_reversed_period_is_refused_with_the_fix(end):
    with pytest.raises(BadRequest, match="give the next day as `to`"):
        Period.between(LEAP_DAY, end)


@given(DAYS, st.integers(1, 4_000))
def test_a_window_ends_on_its_last_day(last_day, days):
    window = Period.ending_on(last_day, days)
    assert (window.last_day, window.days) == (last_day, days)


@given(DAYS)
def test_buckets_start_on_mondays_and_firsts(day):
    assert bucket_start(day, "day") == day
    assert bucket_start(day, "week") == date.fromisocalendar(*day.isocalendar()[:2], 1)
    assert bucket_start(day, "month") == date(day.year, day.month, 1)
    assert bucket_start(day, "year") == date(day.year, 1, 1)


@given(DAYS)
def test_days_are_numbered_as_numpy_numbers_them(day):
    number = np.datetime64(day, "D").astype(np.int64)
    assert day_number(day) == number
    assert day_from(number) == day
