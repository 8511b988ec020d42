"""Counts requests, a minute at a time."""

import math
import time
from collections import Counter
from collections.abc import Callable

_MINUTE = 60


class RateLimit:
    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_minute = per_minute
        self._clock = clock
        self._counts: Counter[str] = Counter()
        self._ends = -math.inf

    def seconds_to_wait(self, caller: str) -> int:
        """Counts one request. Zero lets it in."""
        now = self._clock()
        if now >= self._ends:
            # Forgetting everyone at once also keeps strangers from filling the memory.
            self._counts.clear()
            self._ends = now + _MINUTE
        self._counts[caller] += 1
        return math.ceil(self._ends - now) if self._counts[caller] > self.per_minute else 0
