"""Cohorts as a grid that is darker where more customers came back. It needs no colour."""

from collections.abc import Sequence

from tango_core.customers.models import Cohort
from tango_desktop.display.columns import Column

_SHADES = "░▒▓█"
_CELL = 4


def cohort_columns(cohorts: Sequence[Cohort]) -> list[Column[Cohort]]:
    months = max(len(each.active_in_later_months) for each in cohorts)
    darkest = max((share for each in cohorts for share in _shares(each)), default=0)

    def shaded(cohort: Cohort) -> str:
        return "".join(_cell(share, darkest) for share in _shares(cohort)).ljust(months * _CELL)

    heading = "".join(f"{month:>{_CELL - 1}} " for month in range(1, months + 1))
    return [
        Column("First order", "month", "figure"),
        Column("Customers", "customers", "count"),
        *([Column[Cohort](heading, shaded, "figure")] if months else []),
        Column("Came back", "repeat_rate_percent", "percent"),
        Column("Net sales", "net_sales", "money", optional=1),
    ]


def _shares(cohort: Cohort) -> list[float]:
    return [100 * active / cohort.customers for active in cohort.active_in_later_months if cohort.customers]


def _cell(share: float, darkest: float) -> str:
    if not share:
        return "· ".rjust(_CELL)
    shade = _SHADES[min(int(share / darkest * len(_SHADES)), len(_SHADES) - 1)]
    return f"{'<1' if share < 1 else round(share)}{shade}".rjust(_CELL)
