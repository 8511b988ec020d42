import logging
import shutil
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

import tango_core
from tests.desktop.dashboard.pilot import wait_for_questions

NOW = datetime(2026, 3, 16, 9, 30, tzinfo=ZoneInfo("UTC"))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def fixed_clock(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    with time_machine.travel(NOW, tick=False):
        yield


@pytest.fixture(autouse=True)
def nothing_unexpected(caplog):
    """The dashboard turns any exception into a message, which must not hide one from the tests."""
    yield
    assert [each.exc_info for each in caplog.get_records("call") if each.levelno >= logging.ERROR] == []


@pytest.fixture(scope="session")
def demo_at_that_time(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch, time_machine.travel(NOW, tick=False):
        patch.setenv("TANGO_DATA_DIR", str(folder))
        tango_core.open_shop()
    return folder


@pytest.fixture(autouse=True)
def demo(demo_at_that_time, home, monkeypatch, fixed_clock):
    monkeypatch.setenv("TANGO_DATA_DIR", str(shutil.copytree(demo_at_that_time, home / "data")))
    yield tango_core.open_shop("demo")
    wait_for_questions()
