import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tango_core import BadRequest, ShopNotFound
from tango_core.shops import locations
from tango_desktop.clients import (
    ConnectOptions,
    Status,
    client_states,
    config,
    connect,
    connect_each,
    disconnect,
    disconnect_all,
    files,
    find_client,
)
from tango_desktop.clients.new_entry import write_entries
from tests.desktop.clients.scene import (
    NAMES,
    OTHER_SERVER,
    config_path,
    entry,
    files_under,
    install,
    install_entry,
    only_added_to,
    our_entry,
    posix_only,
    state,
    write,
)

SHAPES = {
    "claude-desktop": ("mcpServers", {}),
    "cursor": ("mcpServers", {}),
    "vscode": ("servers", {"type": "stdio"}),
    "claude-code": ("mcpServers", {"type": "stdio"}),
    "windsurf": ("mcpServers", {}),
    "zed": ("context_servers", {"env": {}}),
    "gemini": ("mcpServers", {}),
}


def lived_in(name):
    if name == "codex":
        return '# mine\nmodel = "o3"\n\n[mcp_servers.notes]\ncommand = "npx"  # why\n'
    return json.dumps({"thème": "☾", SHAPES[name][0]: {"notes": OTHER_SERVER}}, indent=4, ensure_ascii=False)


@pytest.mark.parametrize("name", SHAPES)
def test_each_client_gets_the_shape_it_reads(name):
    section, extra = SHAPES[name]
    assert write(name).ok
    assert json.loads(config_path(name).read_bytes()) == {section: {"tango": our_entry() | extra}}


@pytest.mark.parametrize("name", NAMES)
def test_connecting_only_adds_and_disconnecting_restores_every_byte(name):
    path = install(name, lived_in(name))
    before = path.read_bytes()
    [change] = write(name).files
    assert only_added_to(before, path.read_bytes())
    assert change.backup.read_bytes() == before
    assert state(name).connected
    write(name, "--read-only")
    assert disconnect(name).changed
    assert path.read_bytes() == before
    assert state(name).status is Status.NOT_CONNECTED


@pytest.mark.parametrize("name", NAMES)
def test_connecting_twice_changes_nothing(name, home):
    path = install(name, lived_in(name))
    write(name)
    everything, stamp = files_under(home), path.stat().st_mtime_ns
    assert write(name).message.endswith("is already connected.")
    assert (files_under(home), path.stat().st_mtime_ns) == (everything, stamp)


@pytest.mark.parametrize("name", NAMES)
def test_what_tango_made_goes_again(name, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path))
    assert "was not found here" in write(name).notes[0]
    disconnect(name)
    assert files_under(home) == {}


def test_looking_and_dry_runs_write_nothing(home):
    install("cursor", lived_in("cursor"))
    install_entry("zed", our_entry())
    before = files_under(home)
    client_states()
    assert connect("cursor", dry_run=True).changed
    assert disconnect("zed", dry_run=True).changed
    assert disconnect("cursor").message == "Cursor was not connected."
    assert files_under(home) == before


def test_disconnecting_keeps_what_the_client_wrote_since():
    write("cursor")
    path = install("cursor", {"mcpServers": {"notes": OTHER_SERVER, "tango": entry("cursor")}, "seen": 1})
    disconnect("cursor")
    assert json.loads(path.read_text()) == {"mcpServers": {"notes": OTHER_SERVER}, "seen": 1}


def test_what_the_user_added_to_the_entry_stays(tmp_path, monkeypatch):
    text = """{"servers": {"tango": {
      "type": "stdio", "command": "/gone/tango", // moved?
      "args": ["serve", "--read-only"], "timeout": 9,
      "env": {"DEBUG": 1 /* loud */, "TANGO_DATA_DIR": "/old"}}}}"""
    path = install("vscode", text)
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path))
    assert any("now those in" in note for note in write("vscode").notes)
    env = {"DEBUG": 1, "TANGO_DATA_DIR": str(tmp_path)}
    assert entry("vscode") == our_entry("--read-only") | {"type": "stdio", "timeout": 9, "env": env}
    monkeypatch.delenv("TANGO_DATA_DIR")
    write("vscode")
    assert entry("vscode")["env"] == {"DEBUG": 1}
    assert "// moved?" in path.read_text() and "/* loud */" in path.read_text()


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.tango]\ncommand = "tango"\n\n# next\n[tui]\n',
        '[mcp_servers.tango]\ncommand = "tango"\n[tui]\n# next\n[mcp_servers.tango.env]\nA = "b"\n',
        '[mcp_servers]\ntango = { command = "tango" }\n# next\n',
        'mcp_servers.tango.command = "tango"\n# next\n',
        "[mcp_servers.tango]\ncommand = 5\n# next\n",
    ],
)
def test_a_codex_entry_typed_by_hand_is_brought_up_to_date(text, tmp_path, monkeypatch):
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path))
    path = install("codex", text)
    assert write("codex").ok
    assert entry("codex").items() >= our_entry().items()
    assert entry("codex")["env"]["TANGO_DATA_DIR"] == str(tmp_path)
    disconnect("codex")
    assert entry("codex") is None and "# next\n" in path.read_text()


def test_zeds_old_shape_is_replaced():
    install_entry("zed", {"command": {"path": "/old/tango", "args": ["serve"]}})
    write("zed")
    assert entry("zed") == our_entry() | {"env": {}}


def test_options_stay_until_others_are_given():
    write("cursor", "--read-only")
    assert "--defaults" in write("cursor").notes[0]
    assert entry("cursor") == our_entry("--read-only")
    assert "replaces" in write_entries(find_client("cursor"), []).notes[0]
    assert entry("cursor") == our_entry()


@pytest.mark.parametrize(
    ("names", "options", "error"),
    [
        (["cursor", "cursr"], None, BadRequest),
        (["cursor"], ConnectOptions(shop="nowhere"), ShopNotFound),
        (["cursor"], ConnectOptions(toolsets="core,nothing"), BadRequest),
    ],
)
def test_a_mistake_is_caught_before_anything_is_written(names, options, error, home):
    with pytest.raises(error, match="Choose from"):
        list(connect_each(names, options))
    assert files_under(home) == {}


@pytest.mark.parametrize("typed", ["Claude", "claude_desktop", "Claude Desktop", " CLAUDE "])
def test_a_name_can_be_typed_as_people_say_it(typed):
    assert find_client(typed).name == "claude-desktop"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("cursor", '{"mcpServers": {\n  "a": }', "line 2 column 8"),
        ("claude-desktop", "// note\n{}", "does not parse"),
        ("gemini", '{"a": 1,}', "does not parse"),
        ("cursor", '{"mcpServers": []}', "must hold servers by name"),
        ("cursor", "[" * 100_000, "does not parse"),
        ("cursor", "{}".encode("utf-16"), "Save it as UTF-8"),
        ("codex", '[mcp_servers.a]\ncommand = "C:\\Users"\n', "line 2"),
        ("cursor", {"mcpServers": {"tango": OTHER_SERVER}}, "another server"),
        ("cursor", {"mcpServers": {"tango": {"url": "https://example.com/mcp"}}}, "another server"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_changed_safely_is_left_alone(name, content, said):
    path = install(name, content)
    before = path.read_bytes()
    outcome = write(name)
    assert not outcome.ok and said in outcome.message and str(path) in outcome.message
    assert list(disconnect_all()) == []
    assert path.read_bytes() == before


def test_disconnecting_fails_if_the_entry_may_be_left_behind():
    path = install("cursor")
    write("cursor")
    path.write_text(path.read_text() + "}")
    assert [outcome.ok for outcome in disconnect_all()] == [False]
    assert state("cursor").needs_attention


def test_an_oversized_file_or_a_folder_is_refused(monkeypatch):
    monkeypatch.setattr(config, "MAX_CONFIG_MB", 1)
    install("cursor", "{}" + " " * 1_000_000)
    install("zed").mkdir()
    assert "under 1 MB" in write("cursor").message
    assert "is not a file" in write("zed").message


def test_a_read_only_file_is_respected():
    path = install("cursor", "{}")
    path.chmod(0o444)
    assert "tango connect cursor --print" in write("cursor").message
    assert path.read_text() == "{}"


def test_a_full_disk_leaves_the_file_whole(monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    path = install("cursor", "{}")
    monkeypatch.setattr(files, "_copy_permissions", no_space)
    assert "No space left" in write("cursor").message
    assert files_under(path.parent) == {path: b"{}"}


def test_a_change_by_the_client_at_the_same_moment_wins(monkeypatch):
    path = install("cursor", "{}")
    monkeypatch.setattr(files, "back_up", lambda *_: path.write_text('{"new": 1}'))
    assert "changed just now" in write("cursor").message
    assert path.read_text() == '{"new": 1}'


def test_simultaneous_connections_are_all_remembered():
    with ThreadPoolExecutor(8) as pool:
        assert all(outcome.ok for outcome in pool.map(write, NAMES * 2))
    for name in NAMES:
        install(name, "")
    assert {found.status for found in client_states()} == {Status.ERASED}


def test_backups_are_few_and_include_the_first():
    install("cursor", "{}")
    backups = [write("cursor", "--toolsets", str(turn)).files[0].backup for turn in range(14)]
    assert sorted(backups[0].parent.iterdir()) == [backups[0], *backups[-9:]]


@posix_only
def test_modes_stay_and_what_is_new_is_private():
    path = install("cursor", lived_in("cursor"))
    path.chmod(0o664)
    backup = write("cursor").files[0].backup
    write("claude-code")
    made = [path, backup, config_path("claude-code"), locations.data_dir()]
    assert [stat.S_IMODE(file.stat().st_mode) for file in made] == [0o664, 0o600, 0o600, 0o700]


def test_a_hard_link_stays_one(tmp_path):
    path = install("cursor", "{}")
    os.link(path, tmp_path / "twin.json")
    write("cursor")
    assert entry("cursor", tmp_path / "twin.json") == our_entry()
    disconnect("cursor")
    assert (tmp_path / "twin.json").read_text() == "{}"


@posix_only
def test_a_loop_of_links_is_refused():
    path = install("cursor")
    path.symlink_to(path)
    assert "cannot read" in write("cursor").message
