import sys

import pytest

from tango_core import NotAllowed
from tango_desktop.clients import ConnectOptions, launch, launch_command


def test_the_tray_writes_the_console_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "tango-tray"))
    assert launch_command() == [str(tmp_path / ("tango.exe" if sys.platform == "win32" else "tango"))]


def test_without_a_script_python_runs_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(launch.sysconfig, "get_path", lambda _: str(tmp_path))
    assert launch_command() == [sys.executable, "-P", "-m", "tango_desktop"]


@pytest.mark.parametrize("environment", ["archive-v0/x1", "9f2c"], ids=["uvx", "pipx run"])
def test_an_environment_in_a_cache_is_refused(environment, tmp_path, monkeypatch):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / environment))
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
