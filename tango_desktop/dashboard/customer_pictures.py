"""The charts, bars and shaded grids of the Customers screen."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from tango_core import Shop
from tango_core.customers.models import Cohort, ValueRow
from tango_core.domain.money import percent
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.text import counted
from tango_core.sales.models.report import SalesReport, SalesReportQuery, SalesRow
from tango_desktop.dashboard.widgets.chart import Chart, Series, Shape
from tango_desktop.display import formats
from tango_desktop.display.cohort_grid import came_back, in_short
from tango_desktop.display.columns import Column
from tango_desktop.display.measures import main_measure


class Repeats(NamedTuple):
    """The orders of a day, a week or a month. Unlike customers, they add up: each is of one kind."""

    key: str | None
    label: str
    grain: str
    is_partial: bool
    first: int
    repeat: int
    guests: int


REPEATS: list[Column[Repeats]] = [
    Column("When", "key", "figure", instead=lambda row: row.label + ("*" if row.is_partial else " ")),
    Column("First", "first", "count"),
    Column("Repeat", "repeat", "count"),
    Column("Repeat share", lambda row: percent(row.repeat, row.first + row.repeat), "percent", 1),
    Column("Guests'", "guests", "count", 2),
]


def first_and_repeat(shop: Shop, query: SalesReportQuery) -> list[Repeats]:
    """`query` is by time and then by customer type. Its pairs lack the days without an order."""
    pairs = {(row.key, row.then_key): row.orders for row in shop.sales_report(query).rows}
    grain = str(query.group_by)
    return [
        Repeats(
            row.key,
            row.label if grain == "month" else formats.day(row.key, year=False),
            grain,
            bool(row.partial),
            *(pairs.get((row.key, kind), 0) for kind in ("new", "returning", None)),
        )
        for row in shop.sales_report(query.model_copy(update={"then_by": None})).rows
    ]


def draw_repeats(chart: Chart, rows: Sequence[Repeats], if_none: str) -> None:
    """A week or month that is only partly in the period would look like a slump, so it is left out."""
    whole = [row for row in rows if not row.is_partial]
    drawn = whole if len(whole) > 1 else rows
    if not any(row.first or row.repeat for row in drawn):
        chart.say(if_none)
        return
    chart.draw(
        f"Customers' orders by {'full ' if len(drawn) < len(rows) else ''}{drawn[0].grain}",
        [row.label for row in drawn],
        [
            Series("repeat", [row.first + row.repeat for row in drawn], "secondary", "medium bars"),
            Series("first", [row.first for row in drawn], shape="bars"),
        ],
    )


def against_the_best(top: SalesReport) -> Column[SalesRow]:
    """`top` starts with the best customer. Guests are many people, so they have no bar."""
    measure = main_measure(top)
    best = max((getattr(row, measure) or 0 for row in top.rows if row.key), default=0)

    def share(row: SalesRow) -> float | None:
        return round(max(getattr(row, measure) or 0, 0) / best, 3) if row.key and best > 0 else None

    return Column("Against the best", share, "bar", optional=1, tone=lambda _: "good")


def _share(months: int, cohort: Cohort) -> float | str:
    """Blank for a month that is still to come."""
    shares = came_back(cohort)
    return round(shares[months - 1], 1) if months <= len(shares) else ""


def _short_share(months: int, cohort: Cohort) -> str:
    shares = came_back(cohort)
    return f"{in_short(shares[months - 1])}%" if months <= len(shares) else ""


MONTHS_LATER = [
    Column[Cohort](
        f"+{months}", partial(_share, months), "percent", months, instead=partial(_short_share, months)
    )
    for months in range(1, 13)
]
COHORTS: list[Column[Cohort]] = [
    Column("Month", "month", "figure"),
    Column("Customers", "customers", "count"),
    Column("Net sales", "net_sales", "money", optional=14),
    Column("Repeat", "repeat_rate_percent", "percent"),
    *MONTHS_LATER,
]


def is_unfinished(column: Column[Cohort], cohort: Cohort, last_day: date) -> bool:
    """Whether that cell is of the month in which the data ends."""
    if column not in MONTHS_LATER or (last_day + ONE_DAY).day == 1:
        return False
    first = date.fromisoformat(f"{cohort.month}-01")
    return MONTHS_LATER.index(column) + 1 == 12 * (last_day.year - first.year) + last_day.month - first.month


def _paid_back(row: ValueRow) -> str:
    if row.payback_months is None:
        return ""
    return counted(row.payback_months, "month") if row.payback_months else "first order"


# The longest first, since each is drawn over those before it.
_LAYERS: dict[int, Shape] = {12: "light bars", 6: "medium bars", 3: "dark bars", 1: "bars"}
VALUE_AFTER = [
    Column[ValueRow](f"+{months}", f"month{months}", "money", months % 4) for months in sorted(_LAYERS)
]
VALUE: list[Column[ValueRow]] = [
    Column("First", "label"),
    Column("Customers", "customers", "count"),
    *VALUE_AFTER,
    Column("Ads each", "acquisition_cost", "money"),
    Column("Paid back", "payback_months", "count", instead=_paid_back),
]


def draw_value(chart: Chart, cohorts: Sequence[ValueRow]) -> None:
    chart.draw(
        "Contribution per customer, by the month of their first order",
        [row.label for row in cohorts],
        [
            Series(counted(months, "month"), [getattr(row, f"month{months}") for row in cohorts], shape=shape)
            for months, shape in _LAYERS.items()
        ],
    )
