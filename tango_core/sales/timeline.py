"""Groups sales by day, week, month or year."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

import numpy as np

from tango_core.domain.calendar import Step
from tango_core.domain.periods import Grain, Period, bucket_edges, bucket_start, day_from, day_number
from tango_core.sales.dimensions import Dimension, Label
from tango_core.store.ledger.tally import Grouping
from tango_core.store.snapshot import Snapshot

_KEY_LENGTH = {"day": 10, "week": 10, "month": 7, "year": 4}


class Timeline:
    """Group n is the n-th bucket in which there is data. Days outside the data get no row of zeros."""

    def __init__(self, snapshot: Snapshot, period: Period, grain: Grain) -> None:
        self._grain = grain
        self._days = (snapshot.extent.last_day or 0) + 1
        self._edges: list[date] = []
        if snapshot.extent.first_day is not None:
            start = max(period.start, day_from(snapshot.extent.first_day))
            end = min(period.end, day_from(self._days))
            self._edges = bucket_edges(Period(start, end), grain) if start < end else []
        self._buckets = [Period(*pair) for pair in pairwise(self._edges)]
        self.dimension = Dimension(self.grouping(Step()), self._describe)

    def grouping(self, step: Step) -> Grouping:
        """For the days that are a `step` before the period's own."""
        edges = [day_number(step.before(edge)) for edge in self._edges]
        size, lengths = max(len(edges), 1), np.diff(np.clip([0, *edges, self._days], 0, self._days))
        # Days before the first edge and after the last are in group 0.
        return Grouping(size, "day", np.repeat(np.arange(len(lengths)) % size, lengths))

    def bucket(self, group: int) -> Period:
        return self._buckets[group - 1]

    def is_partial(self, group: int) -> bool:
        bucket = self.bucket(group)
        return any(bucket_start(edge, self._grain) != edge for edge in (bucket.start, bucket.end))

    def _describe(self, groups: Sequence[int]) -> list[Label]:
        starts = [bucket_start(self.bucket(group).start, self._grain) for group in groups]
        return [
            Label(key := start.isoformat()[: _KEY_LENGTH[self._grain]], self._label(start, key))
            for start in starts
        ]

    def _label(self, start: date, key: str) -> str:
        return f"{start} to {start + timedelta(6)}" if self._grain == "week" else key
