"""A style's pace, and each size's share of it. A sold-out size lowers neither."""

from typing import NamedTuple

import numpy as np

from tango_core.planning.forecast.history import Floats, Integers, ratio

# Half-lives in weeks. Sizes change far more slowly than a style's pace.
_PACE_WEEKS, _CURVE_WEEKS = 4, 52
# With this many of a style's units, its own curve counts as much as the shop's, and the shop's as a flat one.
_OWN_CURVE_UNITS = 30


class Sizes(NamedTuple):
    """Numbers by product. Style 0 is none."""

    style: Integers
    size: Integers


class SizeCurves:
    """Takes the weeks in turn. Arrays have only the `columns` that are sizes of a style."""

    def __init__(self, sizes: Sizes) -> None:
        self.columns = np.flatnonzero(sizes.style)
        self._style, self._size = (np.unique(x[self.columns], return_inverse=True)[1] for x in sizes)
        self._even = 1 / np.bincount(self._style)[self._style]
        self._style_units, self._style_time, self._sold, self._offered = np.zeros((4, len(self.columns)))
        self.share: Floats = self._even

    def add_week(self, units: Floats, on_offer: Floats) -> None:
        units, on_offer = units[self.columns], on_offer[self.columns]
        of_the_run = self.of_style(self.share * on_offer)
        fading = 0.5 ** (of_the_run / _PACE_WEEKS)
        style_units = self.of_style(units)
        self._style_units = self._style_units * fading + style_units
        self._style_time = self._style_time * fading + of_the_run
        # What the whole run would have sold in the time that each size was there.
        self._offered = self._offered * 0.5 ** (1 / _CURVE_WEEKS) + ratio(on_offer * style_units, of_the_run)
        self._sold = self._sold * 0.5 ** (1 / _CURVE_WEEKS) + units

        sold, evenly = (
            np.bincount(self._size, x) + _OWN_CURVE_UNITS / 5
            for x in (self._sold, self._offered * self._even)
        )
        of_shop = self._shares((sold / evenly)[self._size])
        self.share = self._shares(
            (self._sold + _OWN_CURVE_UNITS * of_shop) / (self._offered + _OWN_CURVE_UNITS)
        )

    def pace(self) -> Floats:
        """Each size's part of its style's units a week."""
        return self.share * ratio(self._style_units, self._style_time)

    def of_style(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._style, values)[self._style], float)

    def _shares(self, weights: Floats) -> Floats:
        return weights / self.of_style(weights)
