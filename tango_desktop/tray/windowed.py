"""The tray as a launcher starts it: there is no terminal, so a refusal needs a window."""

import sys
from contextlib import suppress

from tango_core import TangoError
from tango_desktop.tray.app import run_tray
from tango_desktop.tray.desktops import NoTray, this_desktop


def main() -> None:
    try:
        run_tray()
    except TangoError as error:
        print(error, file=sys.stderr)
        with suppress(NoTray):
            this_desktop().tell("Tango", str(error))
        sys.exit(1)


if __name__ == "__main__":
    main()
