"""Every test gets its own home and data folder."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.packaging.running import NEEDS_THE_BUILD
from tests.support import SHARED_DATA, require

settings.register_profile(
    "tango", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("tango")
# At the default of 700, collecting takes a fifth of the dashboard tests' time. It is set before the store is
# imported, because after each write the store returns to the threshold that it first saw.
gc.set_threshold(50_000)


def pytest_configure(config):
    # Or xdist would start with the groups that have the most tests.
    config.option.loadscopereorder = False


def pytest_collection_modifyitems(items):
    """The build first, then the other groups. A long job that starts late ends the run on one core."""

    def turn(item):
        group = item.get_closest_marker("xdist_group")
        return group != NEEDS_THE_BUILD.mark, group is None

    items.sort(key=turn)


def pytest_collection_finish():
    """What is loaded by now stays, so the collector need not search it."""
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("TANGO_", "PROJECT_TANGO_", "XDG_")) or name in (
            "CODEX_HOME",
            "CLAUDE_CONFIG_DIR",
            "GEMINI_CLI_HOME",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("APPDATA", str(folder / "AppData" / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(folder / "AppData" / "Local"))
    return folder


@pytest.fixture(scope="session")
def real_files():
    require(SHARED_DATA.is_dir(), "real shops' files are not in ../shared/data")
    return SHARED_DATA
