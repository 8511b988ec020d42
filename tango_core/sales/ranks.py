"""Puts groups in order without sorting or naming more of them than a page needs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.sales.groups import Groups, Label


def ranked(
    describe: Callable[[Sequence[int]], list[Label]],
    groups: Numbers,
    scores: Sequence[NDArray[Any]],
    window: slice,
) -> list[tuple[int, Label]]:
    """The `window` of `groups`, highest first. Later scores break ties, and then the key does."""
    start, stop = window.start or 0, min(window.stop, len(groups))
    if start >= stop:
        return []
    if stop < len(groups):
        first = scores[0].take(groups)
        groups = groups[first >= np.partition(first, -stop)[-stop]]
    values = np.array([-score.take(groups) for score in scores])
    order = np.lexsort(values[::-1])
    groups, values = groups[order], values[:, order]

    # A tie that crosses an edge of the window is named whole, or pages would overlap.
    place = np.concatenate([[0], np.cumsum((values[:, 1:] != values[:, :-1]).any(axis=0))])
    low, high = np.searchsorted(place, place[start]), np.searchsorted(place, place[stop - 1], "right")
    chosen = groups[low:high].tolist()
    rows = zip(place[low:high].tolist(), chosen, describe(chosen), strict=True)
    in_order = sorted(rows, key=lambda row: (row[0], row[2].key or "", (row[2].then or row[2]).key or ""))
    return [(group, label) for _, group, label in in_order[start - low : stop - low]]


def rankable(by: Groups, present: NDArray[np.bool_]) -> Numbers:
    present = present.copy()
    present[np.asarray(by.unranked, np.int64)] = False
    return np.flatnonzero(present)
