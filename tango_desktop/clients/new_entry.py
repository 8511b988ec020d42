"""Writing Tango's entry and checking that it starts. A file that is refused never stops the others."""

import shlex
from collections.abc import Iterable, Iterator

from tango_desktop.clients import files, memory
from tango_desktop.clients.config import Config, entry_for
from tango_desktop.clients.handshake import Handshakes
from tango_desktop.clients.known import ENTRY_NAME, Client, find_client
from tango_desktop.clients.launch import on_the_environments_shop, serve_launch, serve_options
from tango_desktop.clients.memory import Connection, Footprint
from tango_desktop.clients.models import ConfigRefused, ConnectOptions, DoesNotStart, FileChange, Outcome
from tango_desktop.clients.servers import forgetting_unused_tokens
from tango_desktop.clients.states import config_files, lost_shop, name_taken, switched_off


def connect(client_name: str, options: ConnectOptions | None = None, *, dry_run: bool = False) -> Outcome:
    """Writes the entry, starts it and says what to do next. Without `options` it keeps the earlier ones.

    Takes a few seconds. A refused file or a failed start gives an outcome that is not ok; a wrong name or
    option, or a Tango with no lasting path, raises a TangoError before anything is written.
    """
    return next(connect_each([client_name], options, dry_run=dry_run))


def connect_each(
    client_names: Iterable[str],
    options: ConnectOptions | None = None,
    *,
    dry_run: bool = False,
    keep_limits: bool = False,
) -> Iterator[Outcome]:
    clients = {client.name: client for client in map(find_client, client_names)}
    chosen = None if options is None else serve_options(options)
    handshakes = Handshakes()
    for client in clients.values():
        outcome = write_entries(client, chosen, dry_run, keep_limits=keep_limits)
        yield _verified(client, outcome, handshakes) if outcome.ok and not dry_run else outcome


def entry_text(client: Client | None, options: ConnectOptions) -> str:
    """A config that holds nothing but Tango. Without a client, in the shape that most of them share."""
    client = client or find_client("claude-desktop")
    entry = entry_for(client, serve_launch(on_the_environments_shop(serve_options(options))))
    return client.syntax.put("", [client.section, ENTRY_NAME], entry)


def write_entries(
    client: Client,
    chosen: list[str] | None = None,
    dry_run: bool = False,
    repairing: bool = False,
    keep_limits: bool = False,
) -> Outcome:
    """`chosen` are the words after `serve`; None keeps the earlier ones. A repair makes no new folder."""
    notes: list[str] = []
    changes = []
    with forgetting_unused_tokens(), memory.remembering(dry_run) as connections:
        connection = connections.get(client.name, Connection())
        paths = config_files(client, connection)
        usual = client.config_files()
        if set(paths).isdisjoint(usual) and not repairing:
            paths += usual
            notes.append(f"{client.title} was not found here. The entry is for when you install it.")
        for path in paths:
            try:
                config = Config.read(client, path)
                earlier = config.launch.serve_options if config.launch else connection.serve_options
                options = _with_limits(chosen, earlier) if chosen and keep_limits else chosen
                changes.append(_write_entry(config, connection, earlier, options, notes, dry_run))
            except ConfigRefused as refusal:
                changes.append(FileChange(path=path, problem=str(refusal)))
        if connection.files:
            connections[client.name] = connection
    problems = " ".join(change.problem for change in changes if change.problem)
    notes = list(dict.fromkeys(notes))
    outcome = Outcome(client=client.name, ok=not problems, message="", notes=notes, files=changes)
    if problems:
        partly = "only partly" if any(change.launch for change in changes) else "not"
        outcome.message = f"{client.title} is {partly} connected. {problems}"
    elif not outcome.changed:
        outcome.message = f"{client.title} is already connected."
    elif dry_run:
        outcome.message = f"{client.title} would be connected. Nothing was changed."
    else:
        outcome.message = f"{client.title} is connected."
    return outcome


def _with_limits(chosen: list[str], earlier: list[str]) -> list[str]:
    """A client that could not write, or saw only what shoppers may, must not gain more by an omission."""
    now, before = ConnectOptions.of(chosen), ConnectOptions.of(earlier)
    limits = ["--toolsets", "storefront"] if before.toolsets == "storefront" and not now.toolsets else []
    if before.read_only and not now.read_only:
        limits.append("--read-only")
    if limits and now.url:
        raise ConfigRefused(
            f"It has {shlex.join(limits)}, and with --url only the server and the token set limits. "
            "Add --defaults to go on without."
        )
    return [*chosen, *limits]


def _write_entry(
    config: Config,
    connection: Connection,
    earlier: list[str],
    chosen: list[str] | None,
    notes: list[str],
    dry_run: bool,
) -> FileChange:
    if config.name_is_taken:
        raise ConfigRefused(name_taken(config))
    launch = serve_launch(on_the_environments_shop(earlier if chosen is None else chosen, dry_run))
    if problem := lost_shop(config.client, launch):
        raise ConfigRefused(problem)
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
    notes += _options_notes(config.client, earlier, chosen) + _file_notes(config, edited)
    return change


def _options_notes(client: Client, earlier: list[str], chosen: list[str] | None) -> list[str]:
    words = shlex.join(earlier)
    if earlier and chosen is None:
        return [f"The earlier options stay: {words}. `tango connect {client.name} --defaults` drops them."]
    return [f"This replaces the earlier options: {words}"] if set(earlier) - set(chosen or ()) else []


def _file_notes(before: Config, after: Config) -> list[str]:
    notes = []
    if before.launch and after.launch and before.launch.data_dir != after.launch.data_dir:
        notes.append(
            f"It read the shops in {before.launch.data_dir}, and now those in {after.launch.data_dir}."
        )
    if before.has_byte_order_mark and not before.client.reads_byte_order_mark:
        notes.append(f"The file's byte order mark is dropped, because {before.client.title} cannot read it.")
    if after.is_disabled:
        notes.append(switched_off(after))
    return notes


def _inserted(before: str, after: str) -> str:
    start = next(
        (at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new), len(before)
    )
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
