"""One slow result, kept for as long as what it was made from stays the same."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Memo:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[object, Any] | None = None

    def of(self, inputs: object, make: Callable[[], Value]) -> Value:
        """A second thread waits for the first one's result."""
        with self._lock:
            if self._kept is None or self._kept[0] != inputs:
                self._kept = None
                self._kept = inputs, make()
            return cast(Value, self._kept[1])
