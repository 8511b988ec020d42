"""The clients that Tango can connect, and what is particular to each."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tango_core import BadRequest
from tango_core.domain.text import clip
from tango_desktop.clients import places
from tango_desktop.clients.json_syntax import Json
from tango_desktop.clients.syntax import Syntax
from tango_desktop.clients.toml_syntax import Toml

ENTRY_NAME = "tango"


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    config_files: Callable[[], list[Path]]
    next_step: str
    log_location: Callable[[], str]
    syntax: Syntax = field(default_factory=Json)
    section: str = "mcpServers"
    required_fields: dict[str, Any] = field(default_factory=dict)
    reads_byte_order_mark: bool = True


_QUIT_CLAUDE = "Claude menu > Quit" if sys.platform == "darwin" else "right-click its tray icon > Quit"

_CLIENTS = [
    Client(
        "claude-desktop",
        "Claude Desktop",
        places.claude_desktop,
        f"Quit Claude fully ({_QUIT_CLAUDE}; closing the window is not enough), then open it again. "
        "If Tango is missing then, quit Claude and connect once more.",
        places.claude_desktop_logs,
        reads_byte_order_mark=False,
    ),
    Client(
        "cursor",
        "Cursor",
        places.cursor,
        "Restart Cursor if its MCP settings do not show the change.",
        lambda: "Cursor's Output panel, under MCP Logs",
    ),
    Client(
        "vscode",
        "VS Code",
        places.vscode,
        'In VS Code, run "MCP: List Servers", start tango and confirm that you trust it.',
        lambda: 'VS Code, under "MCP: List Servers" > tango > Show Output',
        syntax=Json(comments=True, trailing_commas=True),
        section="servers",
        required_fields={"type": "stdio"},
    ),
    Client(
        "claude-code",
        "Claude Code",
        places.claude_code,
        "Restart Claude Code in a folder you trust; /mcp lists its servers.",
        lambda: "the output of `claude --debug`",
        required_fields={"type": "stdio"},
    ),
    Client(
        "codex",
        "Codex",
        places.codex,
        "Restart Codex; /mcp lists its servers.",
        lambda: str(places.codex()[0].with_name("log")),
        syntax=Toml(),
        section="mcp_servers",
    ),
    Client(
        "windsurf",
        "Windsurf",
        places.windsurf,
        "Press Refresh in Windsurf's MCP panel, or restart it.",
        lambda: "Windsurf's MCP panel",
    ),
    Client(
        "zed",
        "Zed",
        places.zed,
        "Open Zed's Agent panel; it needs no restart.",
        lambda: 'Zed, under "zed: open log"',
        syntax=Json(comments=True, trailing_commas=True),
        section="context_servers",
        required_fields={"env": {}},
    ),
    Client(
        "gemini",
        "Gemini CLI",
        places.gemini,
        "Restart Gemini CLI in a folder you trust, or run /mcp reload.",
        lambda: "Gemini CLI, under /mcp",
        syntax=Json(comments=True),
        reads_byte_order_mark=False,
    ),
]


def known_clients() -> list[Client]:
    return list(_CLIENTS)


def find_client(name: str) -> Client:
    """By name or title, however it is spaced or capitalised. "Claude" alone is the desktop app."""
    wanted = _letters(name)
    for client in _CLIENTS:
        if wanted in (_letters(client.name), _letters(client.title), client.name.removesuffix("-desktop")):
            return client
    names = ", ".join(client.name for client in _CLIENTS)
    raise BadRequest(
        f"Tango knows no client called '{clip(name, 40)}'. Choose from {names}, "
        "or run `tango connect --print` for an entry to paste into any other."
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
