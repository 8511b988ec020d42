"""One build for all these tests. TESTS_USE_BUILD names a dist/ folder to test instead."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support import ROOT, require

_ONLY_ON = {"linux": "test_linux_*.py", "win32": "test_windows_*.py", "darwin": "test_macos_*.py"}
collect_ignore_glob = [pattern for system, pattern in _ONLY_ON.items() if system != sys.platform]
# npm needs the user's own settings, and the tests' homes have none.
_BUILDERS_ENVIRONMENT = dict(os.environ)
if (_SAFE_SQLITE := ROOT / ".tools" / "sqlite" / "lib").exists():
    _BUILDERS_ENVIRONMENT["LD_LIBRARY_PATH"] = str(_SAFE_SQLITE)
_HAS_SAFE_SQLITE = "import sqlite3, sqlite_versions; assert sqlite_versions.is_safe(sqlite3.sqlite_version)"


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    if built := os.environ.get("TESTS_USE_BUILD"):
        return Path(built).absolute()
    needed = ["PyInstaller", "gi"] if sys.platform == "linux" else ["PyInstaller"]
    require(all(map(find_spec, needed)) and shutil.which("npx"), "docs/developing.md says what a build needs")
    asked = subprocess.run(
        [sys.executable, "-c", _HAS_SAFE_SQLITE], cwd=ROOT / "packaging", env=_BUILDERS_ENVIRONMENT
    )
    require(asked.returncode == 0, "a build needs SQLite 3.51.3 or later, which .ci/sqlite-setup installs")
    folder = tmp_path_factory.getbasetemp()
    if os.environ.get("PYTEST_XDIST_WORKER"):
        folder = folder.parent
    with FileLock(folder / "build.lock"):
        if not (folder / "built").exists():
            build = [sys.executable, ROOT / "packaging" / "build.py", "--into", folder]
            subprocess.run(build, env=_BUILDERS_ENVIRONMENT, check=True)
            (folder / "built").touch()
    return folder / "dist"


@pytest.fixture
def program(dist):
    return dist / "tango" / ("tango.exe" if sys.platform == "win32" else "tango")


@pytest.fixture
def download(dist):
    def ending_in(suffix):
        (found,) = dist.glob(f"tango-*{suffix}")
        return found

    return ending_in
