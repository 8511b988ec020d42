"""An error as the merchant is told it. Unexpected ones go to the log."""

import logging

from tango_core import TangoError
from tango_core.shops import locations
from tango_desktop.tray.message import Message

LOG_NAME = "tray.log"

log = logging.getLogger(__name__)


def start_log() -> None:
    """A windowed program has no stderr. Each start begins a new log, on its first line."""
    log.addHandler(logging.FileHandler(locations.data_dir() / LOG_NAME, "w", "utf-8", delay=True))


def explain(error: Exception) -> Message:
    if isinstance(error, TangoError):
        return Message("That did not work", str(error))
    log.error("Unexpected failure", exc_info=error)
    return Message(
        "Something went wrong", f"Run `tango doctor`. Details are in {locations.data_dir() / LOG_NAME}."
    )
