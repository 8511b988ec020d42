"""How each client stands, from its files alone: nothing is started or written."""

import os
from pathlib import Path

from tango_desktop.clients import memory, places
from tango_desktop.clients.config import Config
from tango_desktop.clients.known import ENTRY_NAME, Client, known_clients
from tango_desktop.clients.memory import Connection
from tango_desktop.clients.models import ClientState, ConfigRefused, FileState, Status


def client_states() -> list[ClientState]:
    connections = memory.remembered()
    return [_client_state(client, connections.get(client.name, Connection())) for client in known_clients()]


def config_files(client: Client, connection: Connection) -> list[Path]:
    """The files of the installations found, and those written earlier under another environment."""
    paths = dict.fromkeys([*client.config_files(), *connection.files])
    return [path for path in paths if places.shows_an_installation(path)]


def name_taken(config: Config) -> str:
    return f'{config.path} has another server called "{ENTRY_NAME}". Rename that one, then connect again.'


def switched_off(config: Config) -> str:
    return f"Tango is switched off in {config.client.title}. Switch it on in its MCP settings."


def _client_state(client: Client, connection: Connection) -> ClientState:
    files = [_file_state(client, path, path in connection.files) for path in config_files(client, connection)]
    worst = min(files, key=lambda file: list(Status).index(file.status), default=None)
    status = worst.status if worst else Status.NOT_FOUND
    broken = (Status.ERASED, Status.STALE, *([Status.UNREADABLE] if connection.files else []))
    return ClientState(
        name=client.name,
        title=client.title,
        status=status,
        problem=worst.problem if worst else "",
        needs_attention=status in broken,
        files=files,
    )


def _file_state(client: Client, path: Path, was_connected: bool) -> FileState:
    try:
        config = Config.read(client, path)
        status, problem = _entry_status(config, was_connected)
    except ConfigRefused as refusal:
        return FileState(path=path, status=Status.UNREADABLE, problem=str(refusal))
    launch = config.launch if status in (Status.CONNECTED, Status.STALE, Status.DISABLED) else None
    return FileState(path=path, status=status, problem=problem, launch=launch)


def _entry_status(config: Config, was_connected: bool) -> tuple[Status, str]:
    title = config.client.title
    if config.entry is None:
        if was_connected:
            return Status.ERASED, f"Tango's entry has been erased. Quit {title}, then connect again."
        return Status.NOT_CONNECTED, ""
    if config.name_is_taken:
        return Status.NAME_TAKEN, name_taken(config)
    if config.launch is None:
        return Status.STALE, "Tango's entry is damaged. Connect again."
    command = config.launch.command
    if not Path(command).is_absolute():
        return Status.STALE, f"The entry starts '{command}', which is not a full path. Connect again."
    if not os.access(command, os.X_OK):
        return Status.STALE, f"The entry starts {command}, which is gone or cannot be run. Connect again."
    if config.is_disabled:
        return Status.DISABLED, switched_off(config)
    return Status.CONNECTED, ""
