"""A shop's products beside their forecast: what every planning question starts from."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np
from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.text import counted
from tango_core.planning.demand import categories, demand_notes, last_whole_day
from tango_core.planning.forecast.availability import LONGEST_STOCK_OUT, Span
from tango_core.planning.forecast.fit import Catalogue, fit
from tango_core.planning.forecast.forecast import MOST_DAYS
from tango_core.planning.forecast.history import MOST_WEEKS, YEAR_WEEKS, Floats, Integers, Lines, gather
from tango_core.planning.models.forecast import Basis
from tango_core.sales.caveats import NO_ORDERS
from tango_core.sales.query import Selection, rows_in
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

# Days on offer without a sale.
DEAD_AFTER = 90
_LEAST_WEEKS = 8
_FACTS = (
    "id key name sku parts kind status listed category_search stock stock_at sold_since_count sold_out "
    "incoming supplier vendor price cost buying_price lead_time_days case_pack min_order in_fractions"
)


def sold_lines(snapshot: Snapshot, period: Period) -> Iterator[Lines]:
    """Simulated orders are not demand."""
    for rows in rows_in(
        snapshot, Selection(period, where={"is_simulated": [0]}), ["units_sold", "item"], by_line=True
    ):
        yield Lines(
            snapshot.products.product_of_item.take(rows.narrow("item")),
            rows["day"],
            rows.quantity("units_sold"),
        )


def product_rows(snapshot: Snapshot) -> list[ProductRow]:
    columns = (products.c[name] for name in _FACTS.split())
    return list(snapshot.connection.execute(select(*columns).order_by(products.c.id)))


def sold_out_spans(rows: list[ProductRow]) -> list[Span]:
    return [Span(row.id, *map(_day, span)) for row in rows for span in row.sold_out]


def in_fractions(rows: list[ProductRow]) -> list[int]:
    return [row.id for row in rows if row.in_fractions]


class Outlook:
    """Arrays are by product id."""

    def __init__(self, snapshot: Snapshot, days: int = MOST_DAYS) -> None:
        self.snapshot = snapshot
        self.rows = product_rows(snapshot)
        # The forecast's first day.
        self.start = last_whole_day(snapshot) + ONE_DAY
        end, size = day_number(self.start), len(self.rows) + 1

        self.stock = np.array([0, *(row.stock or 0 for row in self.rows)], float)
        is_known = np.array([False, *(row.stock is not None for row in self.rows)])

        first_day = snapshot.extent.first_order_day or end
        lines = sold_lines(snapshot, Period.ending_on(self.start - ONE_DAY, 7 * MOST_WEEKS))
        arrays, empty = snapshot.products, is_known & (self.stock <= 0)
        catalogue = Catalogue(
            arrays.is_goods == 1,
            categories(self.snapshot),
            empty,
            sold_out_spans(self.rows),
            in_fractions(self.rows),
        )
        self.fit = snapshot.forecast.of(
            (snapshot.revision, snapshot.extent, size, days),
            lambda: fit(gather(lines, size, first_day, end), catalogue, days),
        )
        self.forecast = self.fit.forecast

    @cached_property
    def basis(self) -> list[Basis]:
        history, availability = self.fit.history, self.fit.availability
        since_sale = history.sold_on[:, ::-1].argmax(axis=1)
        after_last_sale = np.arange(history.weeks)[::-1, None] <= since_sale // 7
        days_out = ((availability.counted_out + availability.inferred_out) * after_last_sale).sum(axis=0)
        found: list[tuple[Basis, np.ndarray]] = [
            ("returning_season", self.fit.is_returning),
            (
                "dead",
                (since_sale - days_out >= DEAD_AFTER) | (since_sale > LONGEST_STOCK_OUT + DEAD_AFTER),
            ),
            ("out_of_stock", availability.is_out_now),
            ("new_product", self.fit.is_young & (history.weeks > _LEAST_WEEKS)),
        ]
        basis = np.full(len(self.stock), "no_sales", object)
        basis[history.products] = np.select(
            [each for _, each in found], [name for name, _ in found], "history"
        )
        return list(basis)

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
        for week, units in enumerate(history.units[then:]):
            sold += self.by_id(units)[products] * np.clip(days / 7 - week, 0, 1)
        on_sale = self.by_id(history.units[:then].sum(axis=0))[products] + sold > 0
        return np.where(on_sale, sold, np.nan)

    def sold_lately(self, days: int) -> Floats:
        sold = np.zeros(len(self.stock))
        for lines in sold_lines(self.snapshot, Period.ending_on(self.start - ONE_DAY, days)):
            np.add.at(sold, lines.product, lines.units)
        return sold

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
        if snapshot.extent.simulated:
            yield "Simulated orders lower stock, but are not part of demand."


def _day(time: str) -> int:
    return day_number(date.fromisoformat(time[:10]))
