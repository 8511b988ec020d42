"""Sales over time, and the latest seven days with orders against the seven before."""

from datetime import date, timedelta
from itertools import pairwise
from typing import Any

import numpy as np

from tango_core.domain.money import percent_change
from tango_core.domain.periods import Grain, Period, bucket_edges, bucket_start, day_from, day_number
from tango_core.sales.likeness import LikeForLike, cut_alike
from tango_core.sales.models.metrics import OrderDates, Trend, TrendPoint, TrendWindow
from tango_core.sales.query import Grouping, Selection, add_up, totals_of
from tango_core.store.snapshot import Snapshot

_MEASURES = ("orders", "units", "net_sales")
_WEEK = 7
_DAILY_UP_TO = 60
# About 16,000 characters of a reply.
_MOST_POINTS = 200


class DailySales:
    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        self._snapshot, self._selection, self._period = snapshot, selection, selection.period
        # The two weeks that the trend compares can begin before the period does.
        start = day_from(max(day_number(self._period.start) - 2 * _WEEK, 0))
        wider = selection.during(Period(start, self._period.end))
        by_day = Grouping((snapshot.extent.last_day or 0) + 1, "day")
        self._sums = add_up(snapshot, wider, _MEASURES, by_day)

    def order_dates(self) -> OrderDates:
        first, last = self._first_and_last(self._sums["orders"]) or (None, None)
        return OrderDates(first_order_date=first, last_order_date=last)

    def trend(self) -> tuple[Trend, list[str]]:
        """With the notes on its change."""
        grain, points = self._points()
        nothing = TrendWindow(start=None, end=None, orders=0, units=0, revenue=0)
        trend = Trend(
            granularity=grain,
            points=points,
            recent=nothing,
            previous=nothing,
            measured_on="net_sales",
            revenue_change_percent=None,
            units_change_percent=None,
        )
        if (anchor := self.order_dates().last_order_date) is None:
            return trend, []
        weeks = [Period.ending_on(last, _WEEK) for last in (anchor, anchor - timedelta(_WEEK))]
        trend.recent, trend.previous = (
            TrendWindow(start=week.start, end=week.last_day, **self._activity(week)) for week in weeks
        )
        # A week that the data covers only in part would make any week after it look good.
        if not self._snapshot.order_days or weeks[1].start < self._snapshot.order_days[0]:
            return trend, []
        recent, previous = (self._selection.during(week) for week in weeks)
        like = LikeForLike(self._snapshot, recent, cut_alike(self._snapshot, weeks[0], previous))
        now, before = (totals_of(self._snapshot, side, _MEASURES) for side in like.sides)
        trend.measured_on, trend.units_change_percent = like.on, percent_change(now["units"], before["units"])
        if not (now["has_prices"] and before["has_prices"]):
            return trend, []
        trend.revenue_change_percent = percent_change(now["net_sales"], before["net_sales"])
        return trend, list(like.notes(now["net_sales"], before["net_sales"]))

    def _points(self) -> tuple[Grain, list[TrendPoint]]:
        span = self._first_and_last(
            self._sums["orders"] | (self._sums["units"] != 0) | self._sums["net_sales"]
        )
        if span is None:
            return "day", []
        active = Period(span[0], span[1] + timedelta(1))
        grains: tuple[Grain, ...] = ("day", "week", "month", "year")
        for grain in grains[active.days > _DAILY_UP_TO :]:
            if len(edges := bucket_edges(active, grain)) <= _MOST_POINTS:
                break
        return grain, [
            TrendPoint(bucket_start=bucket_start(start, grain), **self._activity(Period(start, end)))
            for start, end in pairwise(edges)
        ]

    def _activity(self, period: Period) -> dict[str, Any]:
        totals = self._sums.total(_days(period))
        revenue = totals.shown("net_sales")
        return {"orders": totals["orders"], "units": totals["units"], "revenue": revenue}

    def _first_and_last(self, by_day: Any) -> tuple[date, date] | None:
        within = _days(self._period)
        days = np.flatnonzero(by_day[within]) + within.start
        return (day_from(days[0]), day_from(days[-1])) if len(days) else None


def _days(period: Period) -> slice:
    return slice(max(day_number(period.start), 0), max(day_number(period.end), 0))
