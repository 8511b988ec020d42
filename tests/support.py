"""Helpers for tests that run Tango as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
TANGO = [sys.executable, "-m", "tango_desktop"]
# Set by .ci/run, which installs everything: there a missing part is a failure.
NOTHING_MAY_SKIP = bool(os.environ.get("TESTS_MUST_RUN"))


def require(present, reason):
    if not present:
        (pytest.fail if NOTHING_MAY_SKIP else pytest.skip)(reason)


def tango(*arguments, code=0, **options):
    """Runs the command in a process of its own and checks its exit code."""
    done = subprocess.run(
        [*TANGO, *map(str, arguments)], capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def tango_json(*arguments):
    return json.loads(tango(*arguments).stdout)
