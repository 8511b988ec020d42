"""Helpers for tests that run Tango as a user does."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from tango_desktop.cli import main

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
TANGO = [sys.executable, "-m", "tango_desktop"]
# Set by .ci/run, which installs everything: there a missing part is a failure.
NOTHING_MAY_SKIP = bool(os.environ.get("TESTS_MUST_RUN"))


def require(present, reason):
    if not present:
        (pytest.fail if NOTHING_MAY_SKIP else pytest.skip)(reason)


def contains(found, expected):
    """Whether it has the expected fields, and perhaps more."""
    if isinstance(expected, dict):
        return all(contains(found[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(contains, found, expected))
    return found == expected


class Printed(str):
    """A phrase is in it wherever its lines break, which depends on the length of a test's paths."""

    __slots__ = ()

    def __contains__(self, phrase):
        return super().__contains__(phrase) or phrase in " ".join(self.split())


def tango(*arguments, code=0, **options):
    """Runs the command in a process of its own and checks its exit code."""
    command = [*TANGO, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return subprocess.CompletedProcess(command, code, Printed(done.stdout), Printed(done.stderr))


def tango_here(*arguments, code=0):
    """The same in this process, which saves a start where the process is not what is tested."""
    with (
        patch.object(sys, "argv", ["tango", *map(str, arguments)]),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    assert (ended.value.code or 0) == code, stdout.getvalue() + stderr.getvalue()
    return subprocess.CompletedProcess(
        arguments, code, Printed(stdout.getvalue()), Printed(stderr.getvalue())
    )


def tango_json(*arguments):
    return json.loads(tango_here(*arguments).stdout)
