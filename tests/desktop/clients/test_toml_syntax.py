import tomllib

import pytest

from tango_desktop.clients.toml_syntax import Toml

KEYS = ["mcp_servers", "tango"]
ENTRY = {"command": "C:\\Users\\Zoë O'Neil\\tango.exe", "args": ["serve"], "env": {"A": 'x"y'}}
NEXT_TABLE = '\n# My notes\n[mcp_servers.notes]\ncommand = "n"  # keep\n'


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "o3"',
        '# top\r\nmodel = "o3"\r\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = 1\n[mcp_servers.b]\ncommand = "b"\n',
        '[mcp_servers]\na = { command = "a" }\n',
        'mcp_servers.a.command = "a"\n',
        'prompt = """\n[mcp_servers.tango]\ncommand = 1\n"""\n',
        "[[p]]\nn = 1\n[tui]\n[[p]]\nn = [\n  [2],\n]\n",
    ],
)
def test_a_new_entry_is_appended(text):
    edited = Toml().put(text, KEYS, ENTRY)
    assert edited.startswith(text)
    assert tomllib.loads(edited)["mcp_servers"]["tango"] == ENTRY
    assert edited.count("\r\n") in (0, edited.count("\n"))
    assert Toml().remove(edited, KEYS).strip() == text.strip()


def test_servers_in_an_inline_table():
    text = 'mcp_servers = { a = { command = "a" } }  # mine\n'
    edited = Toml().put(text, KEYS, ENTRY)
    assert tomllib.loads(edited) == {"mcp_servers": {"a": {"command": "a"}, "tango": ENTRY}}
    left = Toml().remove(edited, KEYS)
    assert tomllib.loads(left) == tomllib.loads(text)
    assert left.endswith("  # mine\n")


@pytest.mark.parametrize(
    ("kept", "entry"),
    [
        (
            "",
            '[mcp_servers.tango]\ncommand = "t"\nargs = [\n  "serve",\n]\n[mcp_servers.tango.env]\nA = "b"\n',
        ),
        ("", '  [ mcp_servers . "tango" ]\r\ncommand = "t"\r\n'),
        ("[mcp_servers]\n", 'tango = { command = "t" }\n'),
        ("[mcp_servers]\n", 'tango.command = "t"\ntango.env."a=b" = "c"\n'),
        ("tango = 1\n", 'mcp_servers.tango.command = "t"\n'),
    ],
)
def test_removing_keeps_the_comment_above_the_next_table(kept, entry):
    assert Toml().remove(kept + entry + NEXT_TABLE, KEYS) == kept + NEXT_TABLE


def test_changing_one_key_keeps_its_comment_and_its_neighbours():
    text = '[mcp_servers.tango]\ncommand = "old"  # mine\nstartup_timeout_sec = 30\n' + NEXT_TABLE
    assert Toml().put(text, [*KEYS, "command"], "new") == text.replace("old", "new")
