"""A bundle's sale is also demand for each of its components."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.forecast import Boost, Forecast
from tango_core.planning.forecast.history import Floats, Integers, Lines, ratio


class Components(NamedTuple):
    """A component in each position, in order of the bundles' ids."""

    bundle: Integers
    part: Integers
    units: Floats

    def added_to(self, lines: Lines) -> tuple[Lines, Integers | slice]:
        """The lines and those of their components, with the place of the line that each came from."""
        if not len(self.bundle):
            return lines, slice(None)
        first, last = (np.searchsorted(self.bundle, lines.product, side) for side in ("left", "right"))
        source = np.repeat(np.arange(len(first)), last - first)
        at = first[source] + np.arange(len(source)) - np.searchsorted(source, source)
        parts = Lines(
            self.part[at], lines.day[source], lines.units[source] * self.units[at], 0 * lines.price[source]
        )
        whole = Lines._make(map(np.concatenate, zip(lines, parts, strict=True)))
        return whole, np.concatenate([np.arange(len(first)), source])

    def through(self, by_id: Floats) -> Floats:
        """The units of each component that go into so many of each bundle."""
        return np.bincount(self.part, by_id[self.bundle] * self.units, len(by_id)).astype(float)

    def with_parts(self, by_id: Floats) -> Floats:
        return np.asarray(by_id + self.through(by_id))

    def with_demand(self, own: Forecast) -> Forecast:
        """A bundle is forecast as a product, so its stock-outs and promotions count for all its parts."""
        if not len(self.bundle):
            return own
        usual = own.weekly[0] + 1e-9
        whole = self.with_parts(usual)

        def mixed(values: Floats) -> Floats:
            return self.with_parts(usual * values) / whole

        squares = np.bincount(self.part, (usual * own.lump)[self.bundle] * self.units**2, len(usual))
        return replace(
            own,
            weekly=np.array(list(map(self.with_parts, own.weekly))),
            plain_weekly=np.array(list(map(self.with_parts, own.plain_weekly))),
            week_so_far=np.array(list(map(mixed, own.week_so_far))),
            lump=(usual * own.lump + squares) / whole,
            boosts=[
                Boost(start, end, mixed(lift), mixed(lift * off) / mixed(lift))
                for start, end, lift, off in own.boosts
            ],
        )

    def prices(self, price: Floats, cost: Floats, demand: Floats) -> Floats:
        """What a unit brings in, alone and in bundles, whose price is shared by cost. 0 is unknown."""
        markup = ratio(price, cost)
        in_bundles = self.through(demand * (markup > 0))
        alone = (demand - self.through(demand)).clip(0) * (price > 0)
        blended = ratio(alone * price + self.through(demand * markup) * cost, alone + in_bundles)
        return np.where(in_bundles * cost > 0, blended, price)
