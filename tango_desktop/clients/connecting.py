"""Connecting and disconnecting. A file that is refused never stops the others."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from os.path import commonprefix
from pathlib import Path

from tango_desktop.clients import files, memory
from tango_desktop.clients.config import Config
from tango_desktop.clients.handshake import Handshakes
from tango_desktop.clients.known import Client, find_client
from tango_desktop.clients.launch import serve_launch, serve_options
from tango_desktop.clients.memory import Connection, Footprint
from tango_desktop.clients.models import ConfigRefused, ConnectOptions, DoesNotStart, FileChange, Outcome
from tango_desktop.clients.states import config_files, name_taken


def connect(client_name: str, options: ConnectOptions | None = None, *, dry_run: bool = False) -> Outcome:
    """Writes the entry, starts it and says what to do next. Without `options` it keeps the earlier ones.

    Takes a few seconds. A refused file or a failed start gives an outcome that is not ok; a wrong name or
    option, or a Tango with no lasting path, raises a TangoError before anything is written.
    """
    return next(connect_each([client_name], options, dry_run=dry_run))


def connect_each(
    client_names: Iterable[str], options: ConnectOptions | None = None, *, dry_run: bool = False
) -> Iterator[Outcome]:
    clients = {client.name: client for client in map(find_client, client_names)}
    chosen = None if options is None else serve_options(options)
    handshakes = Handshakes()
    for client in clients.values():
        outcome = _write_entries(client, chosen, dry_run)
        yield _verified(client, outcome, handshakes) if outcome.ok and not dry_run else outcome


def disconnect(client_name: str, *, dry_run: bool = False) -> Outcome:
    client = find_client(client_name)
    with _connections(dry_run) as connections:
        connection = connections.pop(client.name, Connection())
        changes = [
            _attempt(_remove_entry, client, path, connection.files.get(path, Footprint()), dry_run)
            for path in config_files(client, connection)
        ]
        # A file that Tango never wrote to and cannot read is no reason for an uninstaller to fail.
        refused = [change for change in changes if change.problem and change.path in connection.files]
        if refused:
            connection.files = {change.path: connection.files[change.path] for change in refused}
            connections[client.name] = connection
    outcome = Outcome(client=client.name, ok=not refused, message="", files=changes)
    outcome.notes = [change.problem for change in changes if change.problem and change not in refused]
    if refused:
        outcome.message = f"{client.title} is not disconnected. {refused[0].problem}"
    elif not outcome.changed:
        outcome.message = f"{client.title} was not connected."
    elif dry_run:
        outcome.message = f"{client.title} would be disconnected. Nothing was changed."
    else:
        outcome.message = f"{client.title} is disconnected."
        outcome.next_step = f"Restart {client.title} if it is running."
    return outcome


def _connections(dry_run: bool) -> AbstractContextManager[dict[str, Connection]]:
    return nullcontext(memory.remembered()) if dry_run else memory.remembering()


def _attempt(edit: Callable[..., FileChange], client: Client, path: Path, *details: object) -> FileChange:
    try:
        return edit(Config.read(client, path), *details)
    except ConfigRefused as refusal:
        return FileChange(path=path, problem=str(refusal))


def _write_entries(client: Client, chosen: list[str] | None, dry_run: bool) -> Outcome:
    notes: list[str] = []
    with _connections(dry_run) as connections:
        connection = connections.get(client.name, Connection())
        paths = config_files(client, connection)
        if not paths:
            notes.append(f"{client.title} was not found here. The entry is for when you install it.")
        changes = [
            _attempt(_write_entry, client, path, connection, chosen, notes, dry_run)
            for path in paths or client.config_files()
        ]
        if connection.files:
            connections[client.name] = connection
    problems = " ".join(change.problem for change in changes if change.problem)
    outcome = Outcome(client=client.name, ok=not problems, message="", notes=notes, files=changes)
    if problems:
        outcome.message = f"{client.title} is not connected. {problems}"
    elif not outcome.changed:
        outcome.message = f"{client.title} is already connected."
    elif dry_run:
        outcome.message = f"{client.title} would be connected. Nothing was changed."
    else:
        outcome.message = f"{client.title} is connected."
    return outcome


def _write_entry(
    config: Config, connection: Connection, chosen: list[str] | None, notes: list[str], dry_run: bool
) -> FileChange:
    if config.name_is_taken:
        raise ConfigRefused(name_taken(config))
    earlier = config.launch.serve_options if config.launch else connection.serve_options
    launch = serve_launch(earlier if chosen is None else chosen)
    footprint = connection.files.get(config.path, Footprint())
    edited = config.with_entry(launch)
    if edited.text != config.text:
        # An entry that is still just as Tango wrote it is written afresh, so its footprint stays exact.
        base = config.before_insertion(footprint.text) or config
        edited = base.with_entry(launch)
        created = footprint.created or files.outermost_missing(config.path)
        inserted = _inserted(base.text, edited.text) if base.entry is None else ""
        footprint = Footprint(text=inserted, created=created)
    change = FileChange(path=config.path, changed=edited.content != config.on_disk, launch=edited.launch)
    if change.changed and not dry_run:
        change.backup = edited.save()
    connection.files[config.path], connection.serve_options = footprint, launch.serve_options
    if earlier and earlier != launch.serve_options:
        notes.append(f"This replaces the earlier options: {' '.join(earlier)}")
    if config.has_byte_order_mark and not config.client.reads_byte_order_mark:
        notes.append(f"The file's byte order mark is dropped, because {config.client.title} cannot read it.")
    if edited.is_disabled:
        notes.append(f"Tango is switched off in {config.client.title}. Switch it on in its MCP settings.")
    return change


def _remove_entry(config: Config, footprint: Footprint, dry_run: bool) -> FileChange:
    edited = config if config.name_is_taken else config.without_entry(footprint.text)
    change = FileChange(path=config.path, changed=edited.text != config.text)
    if change.changed and not dry_run:
        change.backup = edited.save(footprint.created)
    return change


def _inserted(before: str, after: str) -> str:
    start = len(commonprefix([before, after]))
    end = start + len(after) - len(before)
    return after[start:end] if after[end:] == before[start:] else ""


def _verified(client: Client, outcome: Outcome, handshakes: Handshakes) -> Outcome:
    try:
        for launch in filter(None, (file.launch for file in outcome.files)):
            outcome.tool_count = handshakes.of(launch).tool_count
    except DoesNotStart as failure:
        outcome.ok = False
        outcome.message = f"{client.title} has the entry, but Tango does not start from it. {failure}"
        outcome.next_step = "Run `tango doctor`."
    else:
        outcome.next_step = client.next_step
    return outcome
