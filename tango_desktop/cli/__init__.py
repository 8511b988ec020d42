"""The `tango` command: a module per group of commands, each a thin layer over the core."""

import atexit
import gc
import os
import sys

from tango_core import TangoError
from tango_core.domain.advice import read_by
from tango_desktop.cli.app import app
from tango_desktop.cli.streams import guarded_streams, tell_last
from tango_desktop.display.readers import CommandLine
from tango_desktop.display.terminal import printable


def main() -> None:
    # Searching the libraries for garbage, as they load and at the exit, takes a seventh of a command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # NumPy's other threads spin while they wait, which doubles a forecast's CPU time and saves none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with guarded_streams(), read_by(CommandLine()):
            app(prog_name="tango")
    except TangoError as error:
        tell_last(printable(str(error)))
        sys.exit(1)
