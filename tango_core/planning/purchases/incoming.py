"""What is on order, from purchase orders and from the platform's own figure."""

from collections.abc import Sequence

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import day_number
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.quantities import DECIMALS
from tango_core.planning.decision.shortfall import MOST_DELIVERIES
from tango_core.planning.forecast.history import Flags, Floats, Integers
from tango_core.planning.outlook import Outlook
from tango_core.store.purchases import read_purchases


class Incoming:
    """A delivery in each position: its product's place in `rows`, the day that it is due, and its units."""

    def __init__(self, outlook: Outlook, rows: Sequence[ProductRow], usual_day: Integers) -> None:
        self._products = len(rows)
        awaited = [each for each in read_purchases(outlook.snapshot.connection) if any(each.outstanding)]
        finder = ProductFinder((row.key, row.sku, row.name, row.parts) for row in outlook.rows if awaited)
        place = {row.key: at for at, row in enumerate(rows) if awaited}
        lines = [
            (place[key], day_number(purchase.expected_on), units)
            for purchase in awaited
            for line, units in zip(purchase.lines, purchase.outstanding, strict=True)
            if units and (key := finder.key_of(line)) in place
        ]
        product, due, units = np.array(lines, float).reshape(-1, 3).T
        # A purchase order may be entered on the platform as well, so only the excess is news.
        stated = np.array([row.incoming or 0 for row in rows], float)
        ordered = np.bincount(product.astype(np.int64), units, len(rows))
        self.undated = (stated - ordered).round(DECIMALS).clip(0)
        [more] = self.undated.nonzero()
        self.product: Integers = np.append(product, more).astype(np.int64)
        self.due: Integers = np.append(due, usual_day[more]).astype(np.int64)
        self.units: Floats = np.append(units, self.undated[more])

    def units_of(self, chosen: Flags | bool = True) -> Floats:
        return np.bincount(self.product, self.units * chosen, self._products).astype(float).round(DECIMALS)

    def in_turn(self, days: Integers, chosen: Flags) -> tuple[Integers, Floats]:
        """The chosen ones' `days` and units, with a row for each product."""
        order = np.lexsort((days, self.product))
        order = order[chosen[order]]
        product = self.product[order]
        turn = np.minimum(np.arange(len(order)) - np.searchsorted(product, product), MOST_DELIVERIES - 1)
        due = np.zeros((self._products, turn.max(initial=0) + 1), np.int64)
        units = np.zeros(due.shape)
        np.maximum.at(due, (product, turn), days[order])
        np.add.at(units, (product, turn), self.units[order])
        return due, units
