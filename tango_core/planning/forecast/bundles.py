"""A bundle's sale is also demand for each of its components."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.history import Floats, Integers, Lines


class Components(NamedTuple):
    """A component in each position, in order of the bundles' ids."""

    bundle: Integers = np.zeros(0, np.int32)
    part: Integers = np.zeros(0, np.int32)
    units: Floats = np.zeros(0)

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
