"""How each client stands, from its files alone: nothing is started or written."""

import shutil
from pathlib import Path

from tango_core.shops import locations, registry
from tango_desktop.clients import memory, places
from tango_desktop.clients.config import Config
from tango_desktop.clients.known import ENTRY_NAME, Client, known_clients
from tango_desktop.clients.memory import Connection
from tango_desktop.clients.models import ClientState, ConfigRefused, FileState, Launch, Status


def client_states() -> list[ClientState]:
    return [client_state(client) for client in known_clients()]


def client_state(client: Client) -> ClientState:
    connection = memory.remembered().get(client.name, Connection())
    files = [_file_state(client, path, path in connection.files) for path in config_files(client, connection)]
    worst = min(files, key=lambda file: list(Status).index(file.status), default=None)
    status, problem = (worst.status, worst.problem) if worst else (Status.NOT_FOUND, "")
    lacking = [str(file.path) for file in files if file.status is Status.NOT_CONNECTED]
    if status is Status.CONNECTED and lacking:
        status, problem = Status.PARTLY_CONNECTED, f"Tango is not in {' or '.join(lacking)}. Connect again."
    broken = (Status.ERASED, Status.STALE, *([Status.UNREADABLE] if connection.files else []))
    return ClientState(
        name=client.name,
        title=client.title,
        status=status,
        problem=problem,
        needs_attention=status in broken,
        files=files,
    )


def config_files(client: Client, connection: Connection) -> list[Path]:
    """The files of the installations found, and those written earlier under another environment."""
    paths = dict.fromkeys([*client.config_files(), *connection.files])
    return [path for path in paths if places.shows_an_installation(path)]


def name_taken(config: Config) -> str:
    return f'{config.path} has another server called "{ENTRY_NAME}". Rename that one, then connect again.'


def switched_off(config: Config) -> str:
    return f"Tango is switched off in {config.client.title}. Switch it on in its MCP settings."


def lost_shop(client: Client, launch: Launch) -> str:
    """What to say if the one shop that an entry serves has been renamed or removed."""
    if launch.shop is None or launch.data_dir != locations.data_dir() or registry.find(launch.shop):
        return ""
    return (
        f"The entry serves the shop '{launch.shop}', which is gone. Run `tango connect {client.name}` "
        "with `--shop NAME`, or with `--defaults` to follow the active shop."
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
    if not shutil.which(command):
        return Status.STALE, f"The entry starts {command}, which is gone or cannot be run. Connect again."
    if config.has_byte_order_mark and not config.client.reads_byte_order_mark:
        return Status.STALE, f"{title} cannot read a config that has a byte order mark. Connect again."
    if problem := lost_shop(config.client, config.launch):
        return Status.STALE, problem
    if config.is_disabled:
        return Status.DISABLED, switched_off(config)
    return Status.CONNECTED, ""
