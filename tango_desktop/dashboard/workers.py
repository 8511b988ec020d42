"""Keeps the shop off the UI thread, and turns whatever goes wrong into a sentence."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.css.query import NoMatches
from textual.dom import DOMNode
from textual.events import Event

from tango_core import TangoError
from tango_core.domain.advice import read_by
from tango_desktop.display.formats import plain
from tango_desktop.display.readers import Screens

LOG_NAME = "dashboard.log"
THREAD_NAME = "dashboard question"
_SLOW_SECONDS = 0.5
Result = TypeVar("Result")
Failed = Callable[[str], object]

log = logging.getLogger("tango_desktop.dashboard")


async def off_thread(work: Callable[[], Result]) -> Result:
    """Quitting does not wait for it. A write that is cut short is rolled back whole."""
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            with read_by(Screens()):
                outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # Not a pool's thread, which Python joins at exit.
    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def explained(error: Exception) -> str:
    if isinstance(error, TangoError):
        return plain(str(error))
    log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong. Run `tango doctor`. Details are in {LOG_NAME} in Tango's data folder."


class Steady(DOMNode):
    """For the app and its screens. Textual would end the program on an error in a key, click or timer."""

    async def on_event(self, event: Event) -> None:
        try:
            await super().on_event(event)
        except Exception as error:
            # A screen that was closed as it opened still gets its events, without its widgets.
            if not (isinstance(error, NoMatches) and self not in (self.app, *self.app.screen_stack)):
                self.app.notify(explained(error), severity="error", markup=False)


class Loader:
    """Runs one job at a time. Of those that pile up meanwhile, as when typing, only the newest runs."""

    def __init__(self, owner: DOMNode, failed: Failed) -> None:
        self._owner, self._failed = owner, failed
        self._next: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self.busy, self._started = False, 0.0
        self._is_wanted = True

    @property
    def is_slow(self) -> bool:
        return self.busy and time.monotonic() - self._started > _SLOW_SECONDS

    def load(self, work: Callable[[], Result], show: Callable[[Result], object]) -> None:
        self._next = work, show
        if not self.busy:
            self.busy, self._started = True, time.monotonic()
            self._owner.run_worker(self._run)  # type: ignore[arg-type]

    def forget(self) -> None:
        """What has been asked is no longer wanted."""
        self._next, self._is_wanted = None, False

    async def _run(self) -> None:
        while self._next:
            (work, show), self._next = self._next, None
            self._is_wanted = True
            try:
                result = await off_thread(work)
                if self._is_wanted and self._owner.is_running:
                    show(result)
            except Exception as error:
                if self._is_wanted and self._owner.is_running:
                    self._failed(explained(error))
        self.busy = False
