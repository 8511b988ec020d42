"""The clients' own command lines read what Tango wrote. None of them needs a login or the network."""

import codecs
import json
import subprocess

import pytest

from tango_desktop.clients import disconnect
from tests.desktop.clients.scene import install, our_entry, outside_program, write


@pytest.fixture
def run(home, tmp_path):
    def running(name, *words):
        program, environment = outside_program(name, home)
        return subprocess.run(
            [program, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env=environment,
            cwd=tmp_path,
            timeout=120,
        )

    return running


@pytest.fixture
def awkward_folder(tmp_path, monkeypatch):
    folder = str(tmp_path / "Zoë's \\Users shop")
    monkeypatch.setenv("TANGO_DATA_DIR", folder)
    return folder


@pytest.mark.parametrize(
    "before",
    [
        b'# mine\r\n[mcp_servers.notes]\r\ncommand = "notes"\r\n',
        b'mcp_servers = { notes = { command = "notes" } }\n',
        codecs.BOM_UTF8 + b'mcp_servers.notes.command = "notes"',
    ],
)
def test_codex(before, run, awkward_folder):
    install("codex", before)
    write("codex", "--read-only")
    read = json.loads(run("codex", "mcp", "get", "tango", "--json").stdout)
    expected = our_entry("--read-only") | {"type": "stdio", "env": {"TANGO_DATA_DIR": awkward_folder}}
    assert read["enabled"] and read["transport"].items() >= expected.items()
    disconnect("codex")
    assert [server["name"] for server in json.loads(run("codex", "mcp", "list", "--json").stdout)] == [
        "notes"
    ]


@pytest.mark.parametrize("before", [b"", b'{"numStartups": 3}', codecs.BOM_UTF8 + b'{"numStartups": 3}'])
def test_claude_code(before, run):
    """It starts no server in a folder that nobody has trusted, so this shows only that it reads the entry."""
    install("claude-code", before)
    write("claude-code")
    said = run("claude", "mcp", "get", "tango").stdout
    assert "User config" in said and f"Command: {our_entry()['command']}\n" in said and "serve\n" in said
    # It has rewritten the file by now.
    assert disconnect("claude-code").changed
    assert "No MCP servers configured" in run("claude", "mcp", "list").stdout


def test_gemini_completes_the_handshake(run):
    settings = """{
      // mine
      "privacy": {"usageStatisticsEnabled": false},
      "security": {"folderTrust": {"enabled": false}}
    }"""
    install("gemini", codecs.BOM_UTF8 + settings.encode())
    write("gemini")
    done = run("gemini", "mcp", "list")
    assert "serve (stdio) - Connected" in done.stdout + done.stderr
