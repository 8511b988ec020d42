"""Keeps the shop off the UI thread, and turns whatever goes wrong into a sentence."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from anyio import to_thread
from textual.dom import DOMNode

from tango_core import TangoError
from tango_desktop.dashboard.wording import for_merchant

LOG_NAME = "dashboard.log"
_SLOW_SECONDS = 0.5
Result = TypeVar("Result")
Failed = Callable[[str], object]

log = logging.getLogger("tango_desktop.dashboard")


async def off_thread(work: Callable[[], Result]) -> Result:
    """Quitting does not wait for it. A write that is cut short is rolled back whole."""
    return await to_thread.run_sync(work, abandon_on_cancel=True)


def explained(error: Exception) -> str:
    if isinstance(error, TangoError):
        return for_merchant(str(error))
    log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong. Run `tango doctor`. Details are in {LOG_NAME} in Tango's data folder."


class Loader:
    """Runs one job at a time. Of those that pile up meanwhile, as when typing, only the newest runs."""

    def __init__(self, owner: DOMNode, failed: Failed) -> None:
        self._owner, self._failed = owner, failed
        self._next: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self.busy, self._started = False, 0.0

    @property
    def is_slow(self) -> bool:
        return self.busy and time.monotonic() - self._started > _SLOW_SECONDS

    def load(self, work: Callable[[], Result], show: Callable[[Result], object]) -> None:
        self._next = work, show
        if not self.busy:
            self.busy, self._started = True, time.monotonic()
            self._owner.run_worker(self._run)  # type: ignore[arg-type]

    async def _run(self) -> None:
        while self._next:
            (work, show), self._next = self._next, None
            try:
                result = await off_thread(work)
                if self._owner.is_running:
                    show(result)
            except Exception as error:
                self._failed(explained(error))
        self.busy = False
