"""Every test gets its own home and data folder."""

import os
from datetime import date

import pytest
from hypothesis import HealthCheck, settings

from tango_core.shops import access
from tango_core.store import files, schema
from tango_core.store.copies import copy_tables
from tango_core.store.sqlite import SqliteDatabase
from tango_core.store.warm import WARM
from tests.support import SHARED_DATA, require

settings.register_profile(
    "tango", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("tango")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("TANGO_", "PROJECT_TANGO_", "XDG_")) or name in (
            "CODEX_HOME",
            "CLAUDE_CONFIG_DIR",
            "COLUMNS",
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


_invented = {}


@pytest.fixture(autouse=True)
def demo_invented_once(monkeypatch):
    """For each day. Copying it takes a fraction of the time."""
    invent = access._invent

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

    monkeypatch.setattr(access, "_invent", copy)


@pytest.fixture(scope="session")
def real_files():
    require(SHARED_DATA.is_dir(), "real shops' files are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def postgresql():
    from tests.postgresql import running

    with running(fsync="off", autovacuum="off", full_page_writes="off", max_connections=200) as server:
        yield server
