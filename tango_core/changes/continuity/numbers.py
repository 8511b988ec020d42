"""Whether a file's order numbers carry on from a shop's."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from tango_core.changes.continuity.sketches import Sketch

# The last run of digits is the counter, as in "SO-2026-0042".
_COUNTER = re.compile(r"(.*?)([0-9]{1,18})([^0-9]*)")
# Room for deleted orders, and for a busy spell between two exports.
_SKIPPED_ORDERS, _BUSIER = 20, 3
_LONGEST_PAUSE_DAYS = 92
_MOSTLY = 0.8


class _Counted(NamedTuple):
    day: int
    counter: int


def numbers_carry_on(own: Sequence[Sketch], arriving: Sequence[Sketch]) -> bool | None:
    """Both are oldest first, and one ends where the other starts. None if the shop does not count."""
    (form, stored), (arriving_form, new) = _series(own), _series(arriving)
    if not _rises(stored):
        return None
    if form != arriving_form or not new:
        return False
    last, first = (stored[-1], new[0]) if stored[0] <= new[0] else (new[-1], stored[0])
    span = max(stored[-1].counter - stored[0].counter, 1)
    per_order, per_day = span / max(len(stored) - 1, 1), span / max(stored[-1].day - stored[0].day, 1)
    pause = min(abs(first.day - last.day), _LONGEST_PAUSE_DAYS)
    skipped = _SKIPPED_ORDERS * per_order
    return -skipped <= first.counter - last.counter <= skipped + _BUSIER * per_day * pause


def _series(orders: Sequence[Sketch]) -> tuple[tuple[str, str] | None, list[_Counted]]:
    """What most numbers have around the counter, and the orders that have it."""
    parts = [(order.day, found) for order in orders if (found := _COUNTER.fullmatch(order.lookup))]
    for form, count in Counter((found[1], found[3]) for _, found in parts).most_common(1):
        if 2 * count > len(orders):
            return form, sorted(
                _Counted(day, int(found[2])) for day, found in parts if found.group(1, 3) == form
            )
    return None, []


def _rises(series: Sequence[_Counted]) -> bool:
    by_day = [median(each.counter for each in day) for _, day in groupby(series, lambda each: each.day)]
    steps = [later > earlier for earlier, later in pairwise(by_day)]
    return bool(series) and sum(steps) >= _MOSTLY * len(steps)
