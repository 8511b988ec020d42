"""Failures that people have reported of other MCP servers and their installers, a test each."""

import codecs
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tango_core import NotAllowed
from tango_core.shops import locations
from tango_core.store import data_folder
from tango_desktop.clients import Status, connect, disconnect, find_client, handshake, places
from tango_desktop.clients.handshake import bare_environment, shake_hands
from tango_desktop.clients.launch import serve_launch
from tango_desktop.clients.models import DoesNotStart, Launch
from tango_desktop.doctor import examine
from tests.desktop.clients.scene import (
    OTHER_SERVER,
    entry,
    files_under,
    install,
    install_entry,
    only_added_to,
    our_entry,
    posix_only,
    stand_in,
    state,
    write,
)
from tests.support import tango

ZED = (
    b'// Zed settings\n//\n// See https://zed.dev/docs\n{\n  "vim_mode": true, /* on */\n  "tabs": [1,],\n}\n'
)


def run_frozen_from(program, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))


def test_an_entry_that_claude_erases_is_noticed_and_put_back():
    """robotmcp/ros-mcp-server#291"""
    assert "Quit Claude fully" in find_client("claude-desktop").next_step
    write("claude-desktop", "--read-only")
    path = install("claude-desktop", {"preferences": {"sidebar": True}})
    assert (state("claude-desktop").status, state("claude-desktop").needs_attention) == (Status.ERASED, True)
    write("claude-desktop")
    assert json.loads(path.read_text()) == {
        "mcpServers": {"tango": our_entry("--read-only")},
        "preferences": {"sidebar": True},
    }


def test_the_store_package_gets_the_entry_too(home, monkeypatch):
    """anthropics/claude-code#26073"""
    monkeypatch.setattr(places, "platform", "win32")
    ordinary = install_entry("claude-desktop", our_entry())
    package = home / "AppData/Local/Packages/Claude_pzs8sxrjxfjjc"
    package.mkdir(parents=True)
    private = package / "LocalCache/Roaming/Claude/claude_desktop_config.json"
    assert not state("claude-desktop").connected
    write("claude-desktop")
    assert entry("claude-desktop", private) == entry("claude-desktop", ordinary) == our_entry()
    assert str(private.with_name("logs")) in find_client("claude-desktop").log_location()
    disconnect("claude-desktop")
    assert not private.exists() and package.exists() and entry("claude-desktop", ordinary) is None


def test_claudes_config_never_has_a_byte_order_mark():
    """tradesdontlie/tradingview-mcp#406"""
    servers = {"notes": OTHER_SERVER, "tango": our_entry()}
    path = install("claude-desktop", codecs.BOM_UTF8 + json.dumps({"mcpServers": servers}).encode())
    assert "byte order mark" in state("claude-desktop").problem
    write("claude-desktop")
    assert path.read_bytes() == json.dumps({"mcpServers": servers}).encode()


def test_zeds_settings_are_kept_and_backed_up():
    """hypothesi/mcp-server-tauri#26"""
    path = install("zed", ZED)
    [change] = write("zed").files
    assert only_added_to(ZED, path.read_bytes()) and change.backup.read_bytes() == ZED


def test_no_command_connects_unasked():
    """sstraus/tuicommander#115"""
    folder = install("zed", ZED).parent
    before = files_under(folder)
    for command in ([], ["connect"], ["doctor", "--fix"], ["serve"]):
        tango(*command)
    assert files_under(folder) == before


@pytest.mark.parametrize("text", [b'{"servers": {},}', b'{// mine\n"servers": {}}', codecs.BOM_UTF8 + b"{}"])
def test_vs_codes_looser_json_is_accepted(text):
    """assistant-ui/assistant-ui#7251"""
    path = install("vscode", text)
    assert write("vscode").ok and state("vscode").connected
    assert only_added_to(text, path.read_bytes())


def test_one_clients_file_does_not_stop_the_others():
    """wanghuan9/skilldock#20"""
    broken = install("windsurf", "{oops")
    paths = [install("cursor", b""), install("gemini", codecs.BOM_UTF8), install("claude-desktop", b" \n")]
    done = tango("connect", "windsurf", "cursor", "gemini", "claude-desktop", code=1)
    assert str(broken) in done.stderr and broken.read_text() == "{oops"
    assert done.stdout.count("is connected.") == 3
    assert all(json.loads(path.read_text()) == {"mcpServers": {"tango": our_entry()}} for path in paths)


@posix_only
def test_a_link_into_dotfiles_stays_a_link(tmp_path):
    """rjyo/moshi-skill#17"""
    (target := tmp_path / "mcp.json").write_text("{}")
    (link := install("cursor")).symlink_to(target)
    write("cursor")
    assert link.is_symlink() and entry("cursor", target) == our_entry()
    disconnect("cursor")
    assert link.is_symlink() and files_under(tmp_path) == {target: b"{}"}


def test_the_command_needs_no_path_variable(monkeypatch):
    """modelcontextprotocol/python-sdk#478"""
    monkeypatch.setenv("PATH", "")
    install_entry("cursor", {"command": "uv", "args": ["run", "tango", "serve"]})
    assert state("cursor").status is Status.STALE
    assert connect("cursor").tool_count > 0
    assert Path(entry("cursor")["command"]).is_absolute()


@posix_only
def test_a_path_with_spaces_stays_one_word(tmp_path, monkeypatch):
    """neon-solutions/add-mcp#29"""
    program = tmp_path / """Zoë's "A B" $HOME.app""" / "tango"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}\n{stand_in().args[1]}")
    program.chmod(0o755)
    run_frozen_from(program, monkeypatch)
    for name in ("claude-desktop", "codex"):
        assert connect(name).tool_count == 2
        assert entry(name) == {"command": str(program), "args": ["serve"]}


def test_a_log_line_on_stdout_fails_the_check():
    """gdli6177/mcp-prompt-server#5"""
    with pytest.raises(DoesNotStart, match='printed "Starting", which is not MCP'):
        shake_hands(stand_in("print('Starting')"))


def test_a_server_that_outlives_its_client_fails_the_check(monkeypatch):
    """modelcontextprotocol/python-sdk#526"""
    monkeypatch.setattr(handshake, "EXIT_SECONDS", 0.2)
    with pytest.raises(DoesNotStart, match="keeps running"):
        shake_hands(stand_in(after="import time; time.sleep(600)"))


def test_tango_prints_nothing_of_its_own_and_ends_with_its_client():
    """The two reports above, for the real server."""
    launch = serve_launch([])
    command = [launch.command, *launch.args]
    done = subprocess.run(command, input=b"", capture_output=True, env=bare_environment(), timeout=120)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize(
    "program",
    [
        pytest.param("/tmp/.mount_TangoX1/usr/bin/tango", id="refactoringhq/tolaria#648"),
        pytest.param("/private/var/T/AppTranslocation/1F/d/Tango.app/tango", id="mattt/iMCP#24"),
    ],
)
def test_a_path_that_will_be_gone_is_never_written(program, monkeypatch):
    path = install("claude-desktop", "{}")
    run_frozen_from(program, monkeypatch)
    with pytest.raises(NotAllowed, match="temporary place"):
        connect("claude-desktop")
    assert path.read_text() == "{}"


def test_on_windows_the_data_is_outside_app_data(home, monkeypatch):
    """anthropics/claude-code#93152"""
    monkeypatch.setattr(data_folder, "sys", SimpleNamespace(platform="win32"))
    assert locations.data_dir() == home / ".tango"
    monkeypatch.setenv("TANGO_DATA_DIR", str(home / "AppData" / "Local" / "tango"))
    assert any(found.verdict == "warning" and "AppData" in found.message for found in examine())


@posix_only
def test_a_program_without_its_execute_bit_is_noticed(tmp_path):
    """modelcontextprotocol/mcpb#294. The bundle's own way around it is tested with the packaging."""
    (program := tmp_path / "tango").write_text("#!/bin/sh\n")
    install_entry("claude-desktop", {"command": str(program), "args": ["serve"]})
    assert "cannot be run" in state("claude-desktop").problem
    with pytest.raises(DoesNotStart, match="Permission denied"):
        shake_hands(Launch(command=str(program)))
