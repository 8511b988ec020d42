"""Clients' files to test with, and stand-ins for a server."""

import json
import os
import shutil
import sys

import pytest

from tango_desktop.clients import client_states, find_client, known_clients, launch_command
from tango_desktop.clients.config import Config
from tango_desktop.clients.models import Launch
from tango_desktop.clients.new_entry import write_entries
from tests.support import require

NAMES = [client.name for client in known_clients()]
OTHER_SERVER = {"command": "npx", "args": ["-y", "notes-server"], "env": {"API_KEY": "sk-secret"}}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes or sh")

_SERVER = """
import json, sys
{before}
for line in sys.stdin:
    asked = json.loads(line)
    if "id" in asked:
        print(json.dumps({{"jsonrpc": "2.0", "id": asked["id"], {reply}}}), flush=True)
{after}
"""


def config_path(name):
    return find_client(name).config_files()[0]


def install(name, content=None):
    """Makes the client's folder and, given content, its config."""
    path = config_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = json.dumps(content, indent=2) + "\n"
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def install_entry(name, entry):
    return install(name, {find_client(name).section: {"tango": entry}})


def write(name, *options):
    """Connects without the handshake, which takes a second or two."""
    return write_entries(find_client(name), list(options) or None)


def entry(name, path=None):
    return Config.read(find_client(name), path or config_path(name)).entry


def state(name):
    return next(found for found in client_states() if found.name == name)


def our_entry(*options):
    command, *arguments = launch_command()
    return {"command": command, "args": [*arguments, "serve", *options]}


def stand_in(before="", reply='"result": {"tools": [{}, {}]}', after=""):
    """A server of two tools that starts at once."""
    source = _SERVER.format(before=before, reply=reply, after=after)
    return Launch(command=sys.executable, args=["-c", source, "tango"])


def only_added_to(before, after):
    """Whether `after` is `before` with one run of bytes put in."""
    added = len(after) - len(before)
    return added > 0 and any(after[:at] + after[at + added :] == before for at in range(len(before) + 1))


def files_under(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def outside_program(name, home):
    """A command line from .ci/clients-setup, and an environment that keeps it offline and in `home`."""
    program = shutil.which(name)
    require(program, f"{name} is not on PATH; `. .ci/clients-setup` installs it")
    kept = ("PATH", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA")
    return program, {name: os.environ[name] for name in kept if name in os.environ} | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "NO_COLOR": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "MCP_INSPECTOR_SECRET_STORE": "memory",
    }
