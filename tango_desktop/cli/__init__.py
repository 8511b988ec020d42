"""The `tango` command: a module per group of commands, each a thin layer over the core."""

import atexit
import gc
import os
import sys

from tango_core import TangoError
from tango_core.domain.advice import read_by
from tango_desktop.cli.streams import guarded_streams, has_a_screen, tell_last
from tango_desktop.display.readers import CommandLine


def main() -> None:
    # Searching the libraries for garbage, as they load and at the exit, takes a seventh of a command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # NumPy's other threads spin while they wait, which doubles a forecast's CPU time and saves none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with guarded_streams(), read_by(CommandLine()):
            _run(sys.argv[1:])
    except TangoError as error:
        from tango_desktop.display.terminal import paragraph, printable

        # A log or a program takes an error for one line.
        tell_last(paragraph(str(error), "", sys.stderr) if sys.stderr.isatty() else printable(str(error)))
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    """Loading the commands would double the time to the dashboard's first paint."""
    match arguments:
        case [] | ["--shop", _] if has_a_screen():
            from tango_desktop.dashboard.app import run_dashboard

            run_dashboard(arguments[1] if arguments else None)
        case _:
            from tango_desktop.cli.app import app

            app(prog_name="tango")
