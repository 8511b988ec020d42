import shutil

import pytest

from tango_desktop.assistant import chat, connection
from tango_desktop.server.protocol import build_server
from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets
from tests.desktop.assistant.scripted import scripted_model
from tests.support import tango_here


@pytest.fixture(autouse=True)
def no_real_provider(home, monkeypatch):
    monkeypatch.delenv("GROQ_API_KEY", raising=False)


@pytest.fixture
def model(home, monkeypatch):
    with scripted_model() as server:
        monkeypatch.setenv("TANGO_LLM_URL", server.url)
        yield server


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TANGO_DATA_DIR", str(folder))
        tango_here("status")
    return folder


@pytest.fixture
def demo(built_demo, home, monkeypatch):
    monkeypatch.setenv("TANGO_DATA_DIR", str(shutil.copytree(built_demo, home / "data")))


@pytest.fixture
def in_memory(demo, monkeypatch):
    """Saves starting a process. It is still the SDK's client and Tango's server."""

    def server(options, _stack):
        return build_server(Toolbox(choose_toolsets(options[3]), options[1], "--read-only" in options))

    monkeypatch.setattr(connection, "_server", server)


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(chat, "sleep", seconds.append)
    return seconds
