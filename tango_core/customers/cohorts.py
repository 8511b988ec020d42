"""Customers by the month of their first order, and how many came back in each later month."""

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.customers.history import NEVER, History
from tango_core.customers.models import Cohort, Cohorts
from tango_core.domain.money import percent
from tango_core.domain.periods import Period, day_number
from tango_core.store.snapshot import Snapshot

MOST_COHORTS = 36
_MONTHS_FOLLOWED = 12


def cohorts(snapshot: Snapshot, history: History, period: Period) -> Cohorts:
    """The latest months of the period. Customers are followed until its end."""
    month_of_day = _months(np.arange((snapshot.extent.last_day or 0) + 1))
    members = np.flatnonzero((history.first_day >= day_number(period.start)) & (history.first_day < NEVER))
    first_month = np.zeros_like(history.first_day)
    first_month[members] = month_of_day.take(history.first_day.take(members))

    # Bit n is set for a customer who ordered n months after the first time.
    active = np.zeros_like(first_month)
    for customer, day in history.orders():
        later = np.clip(month_of_day.take(day) - first_month.take(customer), 0, _MONTHS_FOLLOWED + 1)
        np.bitwise_or.at(active, customer, 1 << later)

    last_month = month_of_day[max(min(day_number(period.last_day), len(month_of_day) - 1), 0)]
    months_of_members = first_month.take(members)
    months = np.flatnonzero(np.bincount(months_of_members))
    rows = []
    for month in months[-MOST_COHORTS:] if snapshot.paged else months:
        cohort = members[months_of_members == month]
        orders = history.spending["orders"].take(cohort)
        bits, followed = active.take(cohort), range(1, min(last_month - month, _MONTHS_FOLLOWED) + 1)
        rows.append(
            Cohort(
                month=str(np.datetime64(int(month), "M")),
                customers=len(cohort),
                repeat_rate_percent=percent(int((orders > 1).sum()), len(cohort)),
                net_sales=history.spending.total(cohort).shown("net_sales"),
                active_in_later_months=[int(np.count_nonzero(bits & (1 << later))) for later in followed],
            )
        )
    return Cohorts(count=len(rows), total_matches=len(months), rows=rows)


def _months(days: Numbers) -> Numbers:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
