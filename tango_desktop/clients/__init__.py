"""Adding Tango to MCP clients' config files, and taking it out again."""

from tango_desktop.clients.known import Client, find_client, known_clients
from tango_desktop.clients.launch import launch_command
from tango_desktop.clients.models import ClientState, ConnectOptions, Outcome, Status
from tango_desktop.clients.new_entry import connect, connect_each, entry_text
from tango_desktop.clients.removal import disconnect, disconnect_all, disconnect_each
from tango_desktop.clients.states import client_states

__all__ = [
    "Client",
    "ClientState",
    "ConnectOptions",
    "Outcome",
    "Status",
    "client_states",
    "connect",
    "connect_each",
    "disconnect",
    "disconnect_all",
    "disconnect_each",
    "entry_text",
    "find_client",
    "known_clients",
    "launch_command",
]
