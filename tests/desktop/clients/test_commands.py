import json
import tomllib

import pytest

from tests.desktop.clients.scene import (
    OTHER_SERVER,
    entry,
    files_under,
    install,
    install_entry,
    our_entry,
    write,
)
from tests.support import tango, tango_here, tango_json


def test_from_the_list_to_connected_and_back():
    path = install("claude-desktop", {"mcpServers": {"notes": OTHER_SERVER}})
    before = path.read_bytes()
    listed = tango("connect").stdout
    assert "not connected" in listed and "tango connect claude-desktop" in listed
    said = tango("connect", "claude-desktop", "--read-only", "--shop", "demo", "--toolsets", "core").stdout
    assert all(words in said for words in (str(path), "Backup:", "it starts", "Quit Claude fully"))
    assert entry("claude-desktop") == our_entry("--shop", "demo", "--toolsets", "core", "--read-only")
    assert "Claude Desktop is disconnected." in tango("disconnect", "--all").stdout
    assert path.read_bytes() == before


def test_a_dry_run_shows_the_command_and_writes_nothing(home):
    write("cursor", "--read-only")
    before = files_under(home)
    assert "tango" in (said := tango("connect", "cursor", "--defaults", "--dry-run").stdout)
    assert "Would change" in said and "serve`\n" in said
    assert files_under(home) == before


@pytest.mark.parametrize("limit", [("--read-only",), ("--toolsets", "storefront")])
def test_a_limit_goes_only_when_asked(limit):
    write("cursor", *limit)
    again = "connect", "cursor", "--shop", "demo", "--dry-run"
    assert f"serve --shop demo {' '.join(limit)}`\n" in tango_here(*again).stdout
    assert "serve --shop demo`\n" in tango_here(*again, "--defaults").stdout
    elsewhere = tango_here("connect", "cursor", "--url", "http://localhost", "--dry-run", code=1)
    assert "--defaults" in elsewhere.stderr


def test_printing_gives_an_entry_to_paste(home):
    assert tango_json("connect", "--print", "--read-only") == {
        "mcpServers": {"tango": our_entry("--read-only")}
    }
    done = tango("connect", "codex", "--print")
    assert tomllib.loads(done.stdout) == {"mcp_servers": {"tango": our_entry()}}
    assert "config.toml" in done.stderr
    assert files_under(home) == {}


def test_json_holds_nothing_from_the_users_variables():
    install_entry("cursor", our_entry() | {"env": {"TOKEN": "sk-secret"}})
    listed, connected = (
        tango_json("connect", "--json"),
        tango_json("connect", "cursor", "--dry-run", "--json"),
    )
    assert [client["name"] for client in listed["clients"] if client["status"] == "connected"] == ["cursor"]
    assert [client["ok"] for client in connected["clients"]] == [True]
    assert "sk-secret" not in json.dumps([listed, connected])


def test_an_uninstaller_leaves_no_trace_for_a_user_who_never_used_tango(home):
    assert tango("disconnect", "--all").stdout == "No client was connected.\n"
    assert files_under(home) == {}


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [("connect emacs", 1, "--print"), ("connect --read-only", 2, "Name the"), ("disconnect", 2, "Name a")],
)
def test_a_mistake_is_explained(words, code, said):
    assert said in tango(*words.split(), code=code).stderr
