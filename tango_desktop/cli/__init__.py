"""The `tango` command: a module per group of commands, each a thin layer over the core."""

import sys

from tango_core import TangoError
from tango_desktop.cli.app import app
from tango_desktop.cli.output import printable


def main() -> None:
    try:
        app(prog_name="tango")
    except TangoError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(1)
