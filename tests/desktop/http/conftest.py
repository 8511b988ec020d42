"""One server for the tests that carry the `http` group's mark."""

import os
from uuid import uuid4

import pytest

from tango_desktop.http.tokens import create_token
from tests.serving_http import serving_http
from tests.support import tango_here


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    # The `home` fixture has not run yet.
    env = {name: value for name, value in os.environ.items() if "TANGO_" not in name}
    env |= {"TANGO_DATA_DIR": str(folder), "HOME": str(folder), "USERPROFILE": str(folder)}
    env["TANGO_ALLOWED_HOSTS"] = "tango.example.com"
    with serving_http("--toolsets", "all", base_env=env) as server:
        yield server, folder
        assert "Traceback" not in server.log.read_text() and "tango_" not in server.log.read_text()


@pytest.fixture
def server(shared_server, home, monkeypatch):
    """The test shares its data folder."""
    server, folder = shared_server
    monkeypatch.setenv("TANGO_DATA_DIR", str(folder))
    if not (folder / "shops").exists():
        tango_here("status")
    return server


@pytest.fixture
def name():
    return f"anna-{uuid4().hex[:8]}"


@pytest.fixture
def token(server, name):
    return create_token(name)
