"""A shop's sales held in memory, to be looked at as of any earlier day. Days are `day_number`s."""

import numpy as np

from tango_core.domain.periods import Period, day_number
from tango_core.planning.demand import categories, last_whole_day
from tango_core.planning.forecast.fit import Catalogue, fit
from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import MOST_WEEKS, Flags, Floats, Lines, gather
from tango_core.planning.outlook import DEAD_AFTER, in_fractions, product_rows, sold_lines, sold_out_spans
from tango_core.store.snapshot import Snapshot

# The least history that an origin needs before it.
LEAST_DAYS = 30


class Past:
    def __init__(self, snapshot: Snapshot, days_ahead: int) -> None:
        self.end = day_number(last_whole_day(snapshot)) + 1
        self._first_day = snapshot.extent.first_order_day or self.end
        self._days_ahead = days_ahead
        none = np.zeros(0, np.int64)
        columns = zip((none, none, none), *sold_lines(snapshot, Period()), strict=True)
        lines = Lines(*map(np.concatenate, columns))
        by_day = np.argsort(lines.day, kind="stable")
        self._lines = Lines._make(column[by_day] for column in lines)
        self._is_goods = snapshot.products.is_goods == 1
        self._categories = categories(snapshot)
        rows = product_rows(snapshot)
        self._sold_out, self._in_fractions = sold_out_spans(rows), in_fractions(rows)
        self._forecasts: dict[int, Forecast] = {}

    def origins(self, apart: int, most: int) -> list[int]:
        """The last of them is `apart` days before the end."""
        return [*range(self.end - apart, self._first_day + LEAST_DAYS - 1, -apart)][:most][::-1]

    def sold(self, start: int, end: int) -> Floats:
        lines = self._between(start, end)
        return np.bincount(lines.product, lines.units, len(self._is_goods)).astype(float)

    def daily_average(self, origin: int) -> Floats:
        return self.sold(origin - 30, origin) / 30

    def selling(self, origin: int) -> Flags:
        return np.asarray(self._is_goods & (self.sold(origin - DEAD_AFTER, origin) > 0))

    def forecast(self, origin: int) -> Forecast:
        if origin not in self._forecasts:
            size = len(self._is_goods)
            history = gather([self._between(origin - 7 * MOST_WEEKS, origin)], size, self._first_day, origin)
            sold_out = [span for span in self._sold_out if span.start < origin]
            empty = np.isin(np.arange(size), [span.product for span in sold_out if span.end >= origin])
            catalogue = Catalogue(self._is_goods, self._categories, empty, sold_out, self._in_fractions)
            self._forecasts[origin] = fit(history, catalogue, self._days_ahead).forecast
        return self._forecasts[origin]

    def _between(self, start: int, end: int) -> Lines:
        days = slice(*np.searchsorted(self._lines.day, [start, end]))
        return Lines._make(column[days] for column in self._lines)
