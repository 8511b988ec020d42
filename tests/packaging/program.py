"""Running a standalone Tango."""

import subprocess

import pytest

from tests.support import Printed

# With `--dist loadgroup`, one worker builds while the others go on with other tests.
NEEDS_THE_BUILD = pytest.mark.xdist_group("standalone")


def run(*words, typed="", code=0, **options):
    done = subprocess.run(
        list(map(str, words)), input=typed, capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return Printed(done.stdout)
