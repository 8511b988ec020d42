"""A shop's sales held in memory, to be looked at as of any earlier day. Days are `day_number`s."""

import numpy as np

from tango_core.domain.periods import Period, day_number
from tango_core.planning.assortment import catalogue_of, components_of, product_rows, sold_lines
from tango_core.planning.demand import last_whole_day
from tango_core.planning.forecast.fit import fit
from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import Flags, Floats, ratio
from tango_core.planning.outlook import DEAD_AFTER
from tango_core.store.snapshot import Snapshot

# The least history that an origin needs before it.
LEAST_DAYS = 30


class Past:
    def __init__(self, snapshot: Snapshot, days_ahead: int) -> None:
        self.end = day_number(last_whole_day(snapshot)) + 1
        self.first_day = snapshot.extent.first_order_day or self.end
        self.rows = product_rows(snapshot)
        self._days_ahead = days_ahead
        lines = sold_lines(snapshot, Period())
        self._lines = lines.where(np.argsort(lines.day, kind="stable"))
        self._catalogue = catalogue_of(snapshot, self.rows)
        self._is_stocked = self._catalogue.is_goods.copy()
        self._components = components_of(self.rows)
        self._is_stocked[self._components.bundle] = False
        self._forecasts: dict[int, Forecast] = {}

    def origins(self, apart: int, most: int) -> list[int]:
        """The last of them is `apart` days before the end."""
        return [*range(self.end - apart, self.first_day + LEAST_DAYS - 1, -apart)][:most][::-1]

    def sold(self, start: int, end: int) -> Floats:
        lines = self._lines.where(slice(*np.searchsorted(self._lines.day, [start, end])))
        sold = np.bincount(lines.product, lines.units, len(self._is_stocked)).astype(float)
        return self._components.with_parts(sold)

    def average_price(self) -> Floats:
        """In minor units, and 0 for what never sold at a price."""
        product, _, units, price = self._lines
        paid, priced = (
            np.bincount(product, units * x, len(self._is_stocked)) * 1.0 for x in (price, price > 0)
        )
        return ratio(paid, priced)

    def daily_average(self, origin: int) -> Floats:
        return self.sold(origin - 30, origin) / 30

    def selling(self, origin: int) -> Flags:
        return np.asarray(self._is_stocked & (self.sold(origin - DEAD_AFTER, origin) > 0))

    def forecast(self, origin: int) -> Forecast:
        if origin not in self._forecasts:
            sold_out = [span for span in self._catalogue.sold_out if span.start < origin]
            empty = np.isin(
                np.arange(len(self._is_stocked)), [x.product for x in sold_out if x.end >= origin]
            )
            known = self._catalogue._replace(sold_out=sold_out, empty_now=empty)
            own = fit(self._lines, known, self.first_day, origin, self._days_ahead).forecast
            self._forecasts[origin] = self._components.with_demand(own)
        return self._forecasts[origin]
