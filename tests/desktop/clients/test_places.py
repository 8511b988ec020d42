import pytest

from tango_desktop.clients import Status, client_states, disconnect, find_client, places
from tests.desktop.clients.scene import entry, install, state, write

EVERYWHERE = {
    "cursor": ".cursor/mcp.json",
    "claude-code": ".claude.json",
    "codex": ".codex/config.toml",
    "windsurf": ".codeium/windsurf/mcp_config.json",
    "gemini": ".gemini/settings.json",
}


@pytest.mark.parametrize(
    ("platform", "base", "zed"),
    [
        ("linux", ".config", ".config/zed"),
        ("darwin", "Library/Application Support", ".config/zed"),
        ("win32", "AppData/Roaming", "AppData/Roaming/Zed"),
    ],
)
def test_where_each_system_keeps_the_files(platform, base, zed, home, monkeypatch):
    monkeypatch.setattr(places, "platform", platform)
    expected = EVERYWHERE | {
        "claude-desktop": f"{base}/Claude/claude_desktop_config.json",
        "vscode": f"{base}/Code/User/mcp.json",
        "zed": f"{zed}/settings.json",
    }
    for name, path in expected.items():
        assert find_client(name).config_files() == [home / path]


@pytest.mark.parametrize(
    ("name", "variable", "path"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("zed", "XDG_CONFIG_HOME", "zed/settings.json"),
    ],
)
def test_a_moved_config_is_followed_and_remembered(name, variable, path, tmp_path, monkeypatch):
    monkeypatch.setattr(places, "platform", "linux")
    monkeypatch.setenv(variable, str(tmp_path))
    write(name)
    assert entry(name, tmp_path / path)
    # The tray and the uninstaller do not have a shell's variables.
    monkeypatch.delenv(variable)
    assert state(name).connected
    disconnect(name)
    assert not (tmp_path / path).exists()


def test_a_second_config_folder_is_connected_too(tmp_path, monkeypatch):
    for account in ("work", "private"):
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / account))
        write("codex")
        assert entry("codex", tmp_path / account / "config.toml")


def test_a_client_is_found_before_it_has_written_a_config(home):
    assert not any(found.found for found in client_states())
    install("cursor")
    (home / ".claude").mkdir()
    assert [found.name for found in client_states() if found.found] == ["cursor", "claude-code"]


def test_vs_codes_editions_and_profiles_all_get_the_entry():
    user = install("vscode").parent
    insiders = user.parent.with_name("Code - Insiders") / "User" / "mcp.json"
    profile = user / "profiles" / "1a2b" / "mcp.json"
    for path in (insiders, profile):
        path.parent.mkdir(parents=True)
    profile.write_text("{")
    assert "only partly connected" in write("vscode").message
    profile.write_text("{}")
    assert state("vscode").status is Status.PARTLY_CONNECTED
    assert [file.path for file in write("vscode").files] == [user / "mcp.json", insiders, profile]
    assert state("vscode").connected


def test_windsurf_under_its_later_name(home, monkeypatch):
    monkeypatch.setattr(places, "platform", "linux")
    (home / ".config" / "devin").mkdir(parents=True)
    assert [file.path for file in write("windsurf").files] == [home / ".config/devin/mcp_config.json"]
