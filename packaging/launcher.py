"""What both executables run. The name of the file decides between the command line and the tray."""

import os
import sys
from pathlib import Path


def stop_leaking_into_children() -> None:
    """A terminal, browser or client that Tango starts must not load Tango's libraries."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        # The dynamic loader has read the variable already, so this process keeps its own libraries.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


stop_leaking_into_children()
if sys.argv[1:] == ["--self-check"]:
    from self_check import main
elif sys.argv[1:] == ["--sqlite-version"]:
    from self_check import print_sqlite_version as main
elif Path(sys.executable).stem == "tango-tray":
    from tango_desktop.tray.windowed import main
else:
    from tango_desktop.cli import main
main()
