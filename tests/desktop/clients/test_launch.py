import json
import sys
from types import SimpleNamespace

import pytest

from tango_core import NotAllowed
from tango_desktop.clients import ConnectOptions, launch, launch_command


@pytest.fixture
def run_from_a_cache(tmp_path, monkeypatch):
    def with_origin(origin):
        (tmp_path / "CACHEDIR.TAG").touch()
        monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0" / "x1"))
        monkeypatch.setenv("UV", sys.executable)
        installed = SimpleNamespace(read_text=lambda _: origin and json.dumps(origin))
        monkeypatch.setattr(launch.metadata, "distribution", lambda _: installed)

    return with_origin


def test_the_tray_writes_the_console_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "tango-tray"))
    assert launch_command() == [str(tmp_path / ("tango.exe" if sys.platform == "win32" else "tango"))]


def test_without_a_script_python_runs_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(launch.sysconfig, "get_path", lambda _: str(tmp_path))
    assert launch_command() == [sys.executable, "-P", "-m", "tango_desktop"]


def test_uvx_is_started_through_uv_at_the_same_commit(run_from_a_cache):
    run_from_a_cache({"url": "https://example.com/tango", "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    assert launch_command()[-2:] == ["tango-desktop @ git+https://example.com/tango@abc", "tango"]


def test_a_cached_copy_of_unknown_origin_is_refused(run_from_a_cache):
    run_from_a_cache(None)
    with pytest.raises(NotAllowed, match="uv tool install"):
        launch_command()


@pytest.mark.parametrize("variable", ["TANGO_DATA_DIR", "PROJECT_TANGO_DATA_DIR"])
def test_a_chosen_data_folder_is_spelt_out(variable, tmp_path, monkeypatch):
    assert launch.serve_launch([]).env == {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(variable, "data")
    assert launch.serve_launch([]).env == {"TANGO_DATA_DIR": str(tmp_path / "data")}


def test_options_are_written_in_their_own_spelling():
    options = ConnectOptions(shop="DEMO", toolsets=" Core, core", read_only=True)
    assert launch.serve_options(options) == ["--shop", "demo", "--toolsets", "core", "--read-only"]
    assert launch.serve_options(ConnectOptions(toolsets="ALL")) == ["--toolsets", "all"]
