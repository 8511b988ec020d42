"""Cohorts as a grid that is darker where more customers came back. It needs no colour."""

from collections.abc import Sequence

from tango_core.customers.models import Cohort
from tango_desktop.display.columns import Column
from tango_desktop.display.shades import fill, scale_of

_CELL = 4


def cohort_columns(cohorts: Sequence[Cohort]) -> list[Column[Cohort]]:
    months = max(len(each.active_in_later_months) for each in cohorts)
    strength = scale_of(share for each in cohorts for share in came_back(each))

    def cell(share: float) -> str:
        return (f"{in_short(share)}{fill(strength(share))}" if share else "· ").rjust(_CELL)

    def shaded(cohort: Cohort) -> str:
        return "".join(map(cell, came_back(cohort))).ljust(months * _CELL)

    heading = "".join(f"{month:>{_CELL - 1}} " for month in range(1, months + 1))
    return [
        Column("First order", "month", "figure"),
        Column("Customers", "customers", "count"),
        *([Column[Cohort](heading, shaded, "figure")] if months else []),
        Column("Came back", "repeat_rate_percent", "percent"),
        Column("Net sales", "net_sales", "money", optional=1),
    ]


def came_back(cohort: Cohort) -> list[float]:
    """In percent, for each later month so far."""
    return [100 * active / cohort.customers for active in cohort.active_in_later_months if cohort.customers]


def in_short(share: float) -> str:
    """Without decimals, more months fit."""
    return "<1" if 0 < share < 1 else str(int(share + 0.5))
