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


def try_imports() -> int:
    """For the smoke test: reads `module` or `module:name` lines and prints those that do not load."""
    failures = 0
    for line in sys.stdin.read().split():
        module, _, name = line.partition(":")
        try:
            loaded = __import__(module, fromlist=[name])
            if name:
                getattr(loaded, name)
        except Exception as error:
            print(f"{line}: {error!r}")
            failures += 1
    return min(failures, 1)


stop_leaking_into_children()
if sys.argv[1:] == ["--try-imports"]:
    sys.exit(try_imports())
elif Path(sys.executable).stem == "tango-tray":
    from tango_desktop.tray.windowed import main
else:
    from tango_desktop.cli import main
main()
