"""A shop's products beside their forecast: what every planning question starts from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from tango_core.catalog.stock import bundle_notes
from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.text import counted
from tango_core.planning.assortment import catalogue_of, components_of, product_rows, sold_lines
from tango_core.planning.coming_promotions import ComingPromotions
from tango_core.planning.demand import demand_notes, last_whole_day
from tango_core.planning.forecast.availability import LONGEST_STOCK_OUT
from tango_core.planning.forecast.fit import Fit, fit
from tango_core.planning.forecast.forecast import MOST_DAYS, Forecast
from tango_core.planning.forecast.history import MOST_WEEKS, YEAR_WEEKS, Flags, Floats, Integers, ratio
from tango_core.planning.models.forecast import Basis
from tango_core.sales.caveats import NO_ORDERS
from tango_core.store.snapshot import Snapshot

# Days on offer without a sale.
DEAD_AFTER = 90
_LEAST_WEEKS = 8
# A new product borrows half of its forecast after 4 weeks on offer, and none after this many.
_BORROWS_HALF, _BORROWS_UNTIL = 4, 13
# Orders that ended longer ago than this say too little of today to buy on.
OUT_OF_DATE_DAYS = 45


class Outlook:
    """Arrays are by product id."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.rows = product_rows(snapshot)
        # The forecast's first day.
        self.start = last_whole_day(snapshot) + ONE_DAY
        self.is_out_of_date = (
            bool(snapshot.order_days) and (snapshot.today - self.start).days > OUT_OF_DATE_DAYS
        )
        self.stock = np.array([0, *(row.stock or 0 for row in self.rows)], float)
        self.components = components_of(self.rows)
        self.fit = snapshot.forecast.of((snapshot.revision, snapshot.extent, len(self.rows)), self._fitted)
        self.borrowed, self._usual = self._with_borrowed_histories()
        self.promotions = ComingPromotions(snapshot, self.rows, self.fit)
        self.forecast = self.forecast_from(day_number(self.start))

    def forecast_from(self, day: int) -> Forecast:
        """With the promotions that are still to come on that day."""
        return self.components.with_demand(self.promotions.applied(self._usual, day))

    @cached_property
    def days_out(self) -> Floats:
        """Those out of stock since its last sale."""
        out = self.fit.availability.counted_out + self.fit.availability.inferred_out
        after_last_sale = np.arange(len(out))[::-1, None] <= self._days_since_sale // 7
        return self.by_id((out * after_last_sale).sum(axis=0))

    @cached_property
    def basis(self) -> list[Basis]:
        history, since_sale = self.fit.history, self._days_since_sale
        unsold = since_sale - self.days_out[history.products]
        is_dead = (unsold >= DEAD_AFTER) | (since_sale > LONGEST_STOCK_OUT + DEAD_AFTER)
        # A slow size lives as long as its style does.
        styles = np.unique(
            [self.rows[at - 1].style for at in history.products.tolist()], return_inverse=True
        )[1]
        has_sold = history.sold_on.any(axis=1)
        is_dead = (is_dead | ~has_sold) & ~(
            (self.fit.size_share > 0) & np.isin(styles, styles[~is_dead & has_sold])
        )
        found: list[tuple[Basis, np.ndarray]] = [
            ("returning_season", self.fit.is_returning),
            ("dead", is_dead),
            ("out_of_stock", self.fit.availability.is_out_now),
            ("new_product", self.fit.is_young & (history.weeks > _LEAST_WEEKS)),
        ]
        basis = np.full(len(self.stock), "no_sales", object)
        basis[history.products] = np.select(
            [each for _, each in found], [name for name, _ in found], "history"
        )
        basis[self.borrowed > 0] = "like_another"
        is_live = (basis != "dead") & (basis != "no_sales")
        basis[~is_live & (self.components.through(is_live * 1.0) > 0)] = "history"
        return list(basis)

    @cached_property
    def is_live(self) -> Flags:
        return np.array([basis not in ("dead", "no_sales") for basis in self.basis], bool)

    def by_id(self, by_column: Floats) -> Floats:
        values = np.zeros(len(self.stock))
        values[self.fit.history.products] = by_column
        return values

    def sold_a_year_ago(self, products: Integers, days: Integers) -> Floats:
        """In the coming days, to the week. NaN before the history, or before the product was on sale."""
        history = self.fit.history
        if (then := history.weeks - YEAR_WEEKS) < 0:
            return np.full(len(products), np.nan)
        sold = np.zeros(len(products))
        for week, units in enumerate(history.units[then : then + days.max(initial=0) // 7 + 1]):
            sold += self.components.with_parts(self.by_id(units))[products] * np.clip(days / 7 - week, 0, 1)
        on_sale = self.by_id(history.units[:then].sum(axis=0))[products] + sold > 0
        return np.where(on_sale, sold, np.nan)

    def sold_in(self, period: Period) -> Floats:
        """With what went into bundles."""
        lines = sold_lines(self.snapshot, period)
        sold = np.bincount(lines.product, lines.units, len(self.stock)).astype(float)
        return self.components.with_parts(sold)

    def notes(self) -> Iterator[str]:
        snapshot, weeks = self.snapshot, self.fit.history.weeks
        if snapshot.order_days is None:
            yield NO_ORDERS
        elif weeks < _LEAST_WEEKS:
            days = counted((self.start - snapshot.order_days[0]).days, "day")
            yield f"Orders cover only {days}, too few to test the forecast on. Take it as a rough guide."
        elif weeks <= YEAR_WEEKS + _LEAST_WEEKS:
            yield "Orders cover little or none of a year ago, so seasons may be missed. Allow for them."
        yield from demand_notes(snapshot)
        yield from bundle_notes(snapshot)
        if snapshot.extent.simulated:
            yield "Simulated orders lower stock, but are not part of demand."

    def _fitted(self) -> Fit:
        snapshot, end = self.snapshot, day_number(self.start)
        return fit(
            sold_lines(snapshot, Period.ending_on(self.start - ONE_DAY, 7 * MOST_WEEKS)),
            catalogue_of(snapshot, self.rows),
            *(snapshot.extent.first_order_day or end, end, MOST_DAYS),
        )

    @cached_property
    def _days_since_sale(self) -> Integers:
        """By the history's columns."""
        return np.asarray(self.fit.history.sold_on[:, ::-1].argmax(axis=1))

    def _with_borrowed_histories(self) -> tuple[Floats, Forecast]:
        """The share of each forecast that is another product's, and the forecasts."""
        forecast, history = self.fit.forecast, self.fit.history
        if not any(row.sells_like for row in self.rows):
            return 0 * self.stock, forecast
        like = np.array([0, *(row.sells_like or 0 for row in self.rows)])
        weeks = self.by_id(self.fit.availability.on_offer.sum(axis=0))
        # A forerunner that has stopped selling lends its pace from while it sold.
        sold = history.units > 0
        while_selling = np.logical_or.accumulate(sold[::-1])[::-1] * self.fit.availability.on_offer
        lifetime = self.by_id(ratio(self.fit.usual_units.sum(axis=0), while_selling.sum(axis=0)))
        has_stopped = self.by_id(self._days_since_sale - self.days_out[history.products]) > 7 * _BORROWS_HALF
        share = (lifetime[like] > 0) * (weeks < _BORROWS_UNTIL) * _BORROWS_HALF / (_BORROWS_HALF + weeks)

        def mixed(own: Floats, lent: Floats) -> Floats:
            return np.asarray((1 - share) * own + share * lent[..., like])

        return share, replace(
            forecast,
            weekly=mixed(forecast.weekly, np.where(has_stopped, lifetime, forecast.weekly)),
            plain_weekly=mixed(forecast.plain_weekly, np.where(has_stopped, lifetime, forecast.plain_weekly)),
            week_so_far=mixed(forecast.week_so_far, forecast.week_so_far),
            lump=mixed(forecast.lump, forecast.lump),
        )
