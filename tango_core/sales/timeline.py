"""Groups sales by day, week, month, quarter or year."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import cast

import numpy as np

from tango_core.domain.calendar import Step
from tango_core.domain.fields import DIMENSIONS
from tango_core.domain.periods import Grain, Period, bucket_edges, bucket_start, day_from, day_number
from tango_core.sales.groups import Groups, Label, groups_of
from tango_core.sales.query import Grouping
from tango_core.store.snapshot import Snapshot

_KEY_LENGTH = {"day": 10, "week": 10, "month": 7, "year": 4}


class Timeline(Groups):
    """Group n is the n-th bucket in which there is data. Days outside the data get no row of zeros."""

    def __init__(self, snapshot: Snapshot, period: Period, grain: Grain) -> None:
        self._grain = grain
        self._days = (snapshot.extent.last_day or 0) + 1
        self._edges: list[date] = []
        if snapshot.extent.first_day is not None:
            start = max(period.start, day_from(snapshot.extent.first_day))
            end = min(period.end, day_from(self._days))
            self._edges = bucket_edges(Period(start, end), grain) if start < end else []
        super().__init__(DIMENSIONS[grain], self.earlier(Step()), self._describe)

    def earlier(self, step: Step) -> Grouping:
        """For the days that are a `step` before the period's own."""
        edges = [day_number(step.before(edge)) for edge in self._edges]
        size, lengths = max(len(edges), 1), np.diff(np.clip([0, *edges, self._days], 0, self._days))
        # Days before the first edge and after the last are in group 0.
        return Grouping(size, "day", np.repeat(np.arange(len(lengths)) % size, lengths))

    def bucket(self, group: int) -> Period:
        return Period(self._edges[group - 1], self._edges[group])

    def is_partial(self, group: int) -> bool:
        return any(bucket_start(edge, self._grain) != edge for edge in self._edges[group - 1 : group + 1])

    def _describe(self, groups: Sequence[int]) -> list[Label]:
        return [
            self._label(bucket_start(self._edges[group - 1], self._grain)) if group else Label(None, "")
            for group in groups
        ]

    def _label(self, start: date) -> Label:
        if self._grain == "quarter":
            return Label(key := f"{start.year}-Q{start.month // 3 + 1}", key)
        key = start.isoformat()[: _KEY_LENGTH[self._grain]]
        return Label(key, f"{start} to {start + timedelta(6)}" if self._grain == "week" else key)


def groups_during(snapshot: Snapshot, name: str, period: Period) -> Groups:
    if DIMENSIONS[name].of == "period":
        return Timeline(snapshot, period, cast(Grain, name))
    return groups_of(snapshot, name)
