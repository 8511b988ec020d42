"""Taking Tango's entry out again, leaving each file as it was before."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tango_desktop.clients import memory
from tango_desktop.clients.config import Config
from tango_desktop.clients.known import Client, find_client, known_clients
from tango_desktop.clients.memory import Connection, Footprint
from tango_desktop.clients.models import ConfigRefused, FileChange, Outcome
from tango_desktop.clients.servers import forgetting_unused_tokens
from tango_desktop.clients.states import config_files


def disconnect(client_name: str, *, dry_run: bool = False) -> Outcome:
    return _disconnect(find_client(client_name), dry_run)


def disconnect_each(client_names: Iterable[str], *, dry_run: bool = False) -> Iterator[Outcome]:
    clients = {client.name: client for client in map(find_client, client_names)}
    return (_disconnect(client, dry_run) for client in clients.values())


def disconnect_all(*, dry_run: bool = False) -> Iterator[Outcome]:
    """Gives outcomes only for the clients of which there is something to tell."""
    outcomes = (_disconnect(client, dry_run) for client in known_clients())
    return (outcome for outcome in outcomes if outcome.changed or not outcome.ok)


def _disconnect(client: Client, dry_run: bool) -> Outcome:
    # A rehearsal first: an uninstaller runs this for every user, and must not give each a data folder.
    rehearsal = _remove_entries(client, dry_run=True)
    if dry_run or (rehearsal.ok and not rehearsal.changed and client.name not in memory.remembered()):
        return rehearsal
    with forgetting_unused_tokens():
        return _remove_entries(client, dry_run=False)


def _remove_entries(client: Client, dry_run: bool) -> Outcome:
    with memory.remembering(dry_run) as connections:
        connection = connections.pop(client.name, Connection())
        changes = [
            _remove_entry(client, path, connection.files.get(path), dry_run)
            for path in config_files(client, connection)
        ]
        refused = [change for change in changes if change.problem]
        connection.files = {c.path: connection.files[c.path] for c in refused if c.path in connection.files}
        if connection.files:
            connections[client.name] = connection
    outcome = Outcome(client=client.name, ok=not refused, message="", files=changes)
    if refused:
        outcome.message = f"{client.title} is not disconnected. {' '.join(c.problem for c in refused)}"
    elif not outcome.changed:
        outcome.message = f"{client.title} was not connected."
    elif dry_run:
        outcome.message = f"{client.title} would be disconnected. Nothing was changed."
    else:
        outcome.message = f"{client.title} is disconnected."
        outcome.next_step = f"Restart {client.title} if it is running."
    return outcome


def _remove_entry(client: Client, path: Path, footprint: Footprint | None, dry_run: bool) -> FileChange:
    config = None
    try:
        config = Config.read(client, path)
        edited = config if config.name_is_taken else config.without_entry(footprint.text if footprint else "")
        change = FileChange(path=path, changed=edited.text != config.text)
        if change.changed and not dry_run:
            change.backup = edited.save(footprint.created if footprint else None)
    except ConfigRefused as refusal:
        # A broken file that Tango is not in is no reason for an uninstaller to fail.
        may_hold_entry = config.mentions_tango if config else footprint is not None
        return FileChange(path=path, problem=str(refusal) if may_hold_entry else "")
    return change
