"""Every test gets its own home and data folder."""

import gc
import os
from datetime import date
from itertools import filterfalse
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache

from tango_core.shops import opening
from tango_core.store import files, schema, sqlite
from tango_core.store.copying import copy_tables
from tango_core.store.sqlite import SqliteDatabase
from tango_core.store.warm import WARM
from tests.packaging.running import NEEDS_THE_BUILD
from tests.support import SHARED_DATA, require

settings.register_profile(
    "tango", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("tango")
# At the default of 700, collecting takes a fifth of the dashboard tests' time.
gc.set_threshold(50_000)
# For the workers and all that they start.
THRIFT = {
    # NumPy's other threads spin while they wait: for 0.1 s at each start, and all through a forecast.
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc returns each large array's memory, and the next one has to fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


def pytest_configure(config):
    os.environ.update(THRIFT)
    # Or xdist would start with the groups that have the most tests.
    config.option.loadscopereorder = False


def pytest_collection_modifyitems(items):
    """The build first, then the other groups, and last the core's tests, which are short and never wait.

    A long job that starts late ends the run on one core.
    """

    def turn(item):
        group = item.get_closest_marker("xdist_group")
        return group != NEEDS_THE_BUILD.mark, group is None, item.nodeid.startswith("tests/core/")

    def is_the_other_engines(item):
        """Seeds are many and slow, so the engines share them out."""
        given = item.callspec.params if hasattr(item, "callspec") else {}
        return {"seed", "engine"} <= given.keys() and given["seed"] % 2 != (given["engine"] == "sqlite")

    items[:] = sorted(filterfalse(is_the_other_engines, items), key=turn)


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
            "LOG_SERVICE_SECRET",
            "SERVICE_TYPE",
            "STATEFUL_MCP_CONFIG_DIR",
            "WORKSPACE_ID",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("APPDATA", str(folder / "AppData" / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(folder / "AppData" / "Local"))
    return folder


@pytest.fixture(autouse=True)
def connections_not_kept(monkeypatch):
    """`serve --http` in this process would keep them for all later tests, and so delay their checkpoints."""
    monkeypatch.setattr(WARM, "in_use", False)


@pytest.fixture(scope="session", autouse=True)
def statements_compiled_once():
    """SQLAlchemy keeps them by engine and dialect, and each SQLite shop has its own of both."""
    (first := create_engine("sqlite://")).connect().close()
    compiled = LRUCache(5_000)

    def engine_with_the_cache(*arguments, **options):
        engine = create_engine(*arguments, **options, execution_options={"compiled_cache": compiled})
        engine.dialect = first.dialect
        return engine

    with patch.object(sqlite, "create_engine", engine_with_the_cache):
        yield


_invented = {}


@pytest.fixture(autouse=True)
def demo_invented_once(monkeypatch):
    """For each day. Copying it takes a fraction of the time."""
    invent = opening._invent

    def copy(database):
        if (today := date.today()) not in _invented:
            _invented[today] = SqliteDatabase(None)
            # Into a file, pages are copied as they are, so they must have that size.
            files._run(_invented[today], f"PRAGMA page_size = {files._PAGE_BYTES}; VACUUM")
            with _invented[today].writing() as connection:
                schema.create(connection, "real")
            invent(_invented[today])
        if database.path:
            files.copy_over(_invented[today], database)
        else:
            copy_tables(_invented[today], database, lambda _: None)

    monkeypatch.setattr(opening, "_invent", copy)


@pytest.fixture(scope="session")
def real_files():
    require(SHARED_DATA.is_dir(), "real shops' files are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def postgresql():
    from tests.postgresql import running

    with running(fsync="off", autovacuum="off", full_page_writes="off", max_connections=200) as server:
        yield server
