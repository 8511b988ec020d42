"""No download holds a SQLite with the WAL-reset bug."""

import runpy
import subprocess
import sys

import pytest

from tests.packaging.program import NEEDS_THE_BUILD
from tests.support import ROOT

is_safe = runpy.run_path(ROOT / "packaging" / "sqlite_versions.py")["is_safe"]
BUILD_ON_AN_OLD_SQLITE = (
    "import sqlite3; sqlite3.sqlite_version = '3.51.2'; import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "import build; build.main()"
)


@pytest.mark.parametrize("version", ["3.40.1", "3.44.5", "3.46.1", "3.50.6", "3.51.0", "3.51.2"])
def test_versions_with_the_bug(version):
    assert not is_safe(version)


@pytest.mark.parametrize("version", ["3.44.6", "3.50.7", "3.51.3", "3.51.10", "3.53.0"])
def test_versions_with_the_fix(version):
    assert is_safe(version)


def test_the_build_refuses_before_it_makes_anything(tmp_path):
    command = [sys.executable, "-c", BUILD_ON_AN_OLD_SQLITE, ROOT / "packaging", "--into", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "SQLite 3.51.2" in done.stderr and list(tmp_path.iterdir()) == []


@NEEDS_THE_BUILD
def test_the_program_has_the_fix(program):
    assert is_safe(subprocess.check_output([program, "--sqlite-version"], text=True).strip())
