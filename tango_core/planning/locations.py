"""Stock and demand at each location, and the transfers that put stock where it sells.

A product's demand is split by where its latest orders were sold, over the days that each location was open
and stocked, and leans on the shop's split. Transfers are in whole units.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.quantities import exact
from tango_core.domain.records import AT_AMAZON
from tango_core.domain.text import fold
from tango_core.planning.assortment import day_of, sold_rows
from tango_core.planning.forecast.forecast import Forecast
from tango_core.planning.forecast.history import Floats, Integers, ratio
from tango_core.planning.models.forecast import USUAL_SERVICE_LEVEL, AtLocation
from tango_core.planning.outlook import Outlook
from tango_core.sales.query import labels_of

_UNNAMED = "Own stock"
_FEW_UNNAMED = 0.1
_DAYS, _LEAST_DAYS = 91, 14
# With this many units sold, a product's own split counts as much as the shop's.
_OWN_SPLIT_UNITS = 5


class Move(NamedTuple):
    source: str
    target: str
    quantity: float
    # At the target.
    stock: float
    expected: float


class Locations:
    """Arrays have a row for each product that is counted by location, and a column for each location."""

    def __init__(self, outlook: Outlook) -> None:
        rows = [row for row in outlook.rows if row.stock_by_location]
        # Beside the merchant's own locations, a count that names none could be in any of them.
        has_named = any(row.stock_by_location.keys() - {"", AT_AMAZON} for row in rows)
        self.unplaced = {row.id for row in rows if has_named and "" in row.stock_by_location}
        rows = [row for row in rows if row.id not in self.unplaced]
        self._place = {row.id: at for at, row in enumerate(rows)}
        held: Counter[str] = Counter()
        for row in rows:
            held.update(row.stock_by_location)
        self.names = [name for name, _ in held.most_common()]
        counts = [[row.stock_by_location.get(name, np.nan) for name in self.names] for row in rows]
        counted = np.array(counts, float).reshape(len(rows), len(self.names))
        self._is_stocked, self._stock, self._shares = ~np.isnan(counted), np.nan_to_num(counted), 0 * counted
        self.demand_is_known = False
        if rows:
            self._read_sales(outlook)

    def of(self, product: int, expected: float) -> list[AtLocation] | None:
        if (at := self._place.get(product)) is None:
            return None
        return [
            AtLocation(
                location=name or _UNNAMED,
                stock=exact(self._stock[at, place]),
                expected_units=round(expected * self._shares[at, place], 2) if self.demand_is_known else None,
            )
            for place, name in enumerate(self.names)
            if self._is_stocked[at, place] or expected * self._shares[at, place] >= 0.005
        ]

    def stranded(self, products: Integers, forecast: Forecast, days: Integers) -> Floats:
        """What Amazon holds beyond its own demand. It cannot serve the merchant's other orders."""
        units = np.zeros(len(products))
        if AT_AMAZON in self.names and self.demand_is_known:
            [some] = np.isin(products, list(self._place)).nonzero()
            at, amazon = [self._place[each] for each in products[some].tolist()], self.names.index(AT_AMAZON)
            demand = forecast.of(some).upper(days[some], USUAL_SERVICE_LEVEL) * self._shares[at, amazon]
            units[some] = np.floor(self._stock[at, amazon] - demand).clip(0) * (self._shares[at, amazon] < 1)
        return units

    def moves(self, product: int, expected: float, upper: float) -> Iterator[Move]:
        """To each location that would run out, up to its share of `upper`, or of all that there is."""
        if (at := self._place.get(product)) is None or not self.demand_is_known:
            return
        stock, shares = self._stock[at].clip(0), self._shares[at]
        fair = shares * min(upper, stock.sum())
        spare = np.floor(stock - fair + 1e-6).clip(0) * [name != AT_AMAZON for name in self.names]
        short = np.rint(fair - stock).clip(0) * (stock < shares * expected)
        for target in np.argsort(-short, kind="stable").tolist():
            while units := min(short[target], spare[source := int(spare.argmax())]):
                short[target], spare[source] = short[target] - units, spare[source] - units
                start, end = (self.names[place] or _UNNAMED for place in (source, target))
                yield Move(
                    start, end, exact(units), exact(self._stock[at, target]), shares[target] * expected
                )

    def _read_sales(self, outlook: Outlook) -> None:
        snapshot, rows = outlook.snapshot, [outlook.rows[product - 1] for product in self._place]
        labels, places = (
            labels_of(snapshot.connection, "location"),
            {fold(x): at for at, x in enumerate(self.names) if x},
        )
        # One more column takes the orders that name none of the locations.
        place_of = np.full(max(labels) + 1, elsewhere := len(self.names))
        place_of[list(labels)] = [places.get(fold(name), elsewhere) for name in labels.values()]
        row_of = np.full(len(outlook.stock), -1)
        row_of[list(self._place)] = range(len(rows))
        counted_on = np.array([day_of(row.stock_at) for row in rows])
        lately, since_count = np.zeros((2, len(rows), elsewhere + 1))
        last_sale = np.zeros(lately.shape, np.int64)
        end = day_number(outlook.start)
        opened = np.full(elsewhere + 1, end)
        period = Period(outlook.start - _DAYS * ONE_DAY)
        for lines, ledger in sold_rows(snapshot, period, "location"):
            lines, source = outlook.components.added_to(lines)
            at, place = row_of[lines.product], place_of[ledger["location"]][source]
            np.add.at(lately, (at, place), lines.units * (at >= 0))
            np.maximum.at(last_sale, (at, place), lines.day * (at >= 0) * (lines.units > 0))
            np.minimum.at(opened, place, lines.day)
            np.add.at(since_count, (at, place), lines.units * (at >= 0) * (lines.day >= counted_on[at]))

        # Those ship from the largest location that is no till, and deliveries go there too.
        is_named = (lately[:, :-1].sum(axis=0) > 0).tolist()
        self.demand_is_known = any(is_named)
        # Where nearly every order names its location, as synced ones do, it is the one that sells most.
        sold_at = lately.sum(axis=0)
        rank = is_named if sold_at[-1] >= _FEW_UNNAMED * sold_at.sum() else (-sold_at).tolist()
        main = min(range(elsewhere), key=lambda place: (self.names[place] == AT_AMAZON, rank[place]))
        for sold in (lately, since_count):
            sold[:, main] += sold[:, -1]
        lately, since_count = lately[:, :-1], since_count[:, :-1]
        last_sale[:, main], opened[main] = last_sale[:, [main, -1]].max(axis=1), opened[[main, -1]].min()

        sold_since = np.array([row.sold_since_count or 0 for row in rows], float)[:, None]
        left = self._stock - np.rint(sold_since * ratio(since_count, since_count.sum(axis=1, keepdims=True)))
        self._stock = np.maximum(left, self._stock.clip(None, 0))
        # The locations add up to the shop's one stock figure.
        difference = outlook.stock[list(self._place)] - self._stock.sum(axis=1)
        largest = np.where(difference > 0, main, self._stock.argmax(axis=1))
        self._stock[np.arange(len(rows)), largest] += difference
        self._is_stocked |= self._stock != 0

        # A new location has had less time to sell, and an empty shelf stopped selling when it ran out.
        has_run_out = (self._stock <= 0) & (lately >= _OWN_SPLIT_UNITS)
        days = (np.where(has_run_out, last_sale[:, :-1] + 1, end) - opened[:-1]).clip(_LEAST_DAYS)
        sold = lately * days.max() / days
        usual = sold.sum(axis=0) * self._is_stocked
        shares = sold + _OWN_SPLIT_UNITS * ratio(usual, usual.sum(axis=1, keepdims=True))
        shares[:, main] += ~shares.any(axis=1)
        self._shares = ratio(shares, shares.sum(axis=1, keepdims=True))
