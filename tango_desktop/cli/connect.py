"""`tango connect` and `tango disconnect`."""

import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tango_core.domain.text import counted
from tango_desktop.cli.options import AsJson, ConfigDir, ReadOnly, ServerUrl, ShopName, Toolsets
from tango_desktop.cli.remote import chosen_server, sign_in
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_json, print_table, say, say_answer, warn

if TYPE_CHECKING:
    from tango_desktop.clients import ConnectOptions, Outcome

ClientNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CLIENT",
        help="claude-desktop, cursor, vscode, claude-code, codex, windsurf, zed or gemini.",
        show_default=False,
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]


def connect(
    names: ClientNames = None,
    shop: ShopName = None,
    toolsets: Toolsets = None,
    read_only: ReadOnly = False,
    config_dir: ConfigDir = None,
    url: ServerUrl = None,
    defaults: Annotated[
        bool, typer.Option("--defaults", help="Drop the options of an earlier connection.")
    ] = False,
    dry_run: DryRun = False,
    only_print: Annotated[
        bool, typer.Option("--print", help="Print the entry, to paste into any client yourself.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add Tango to Claude or another MCP client. With no name, list the clients."""
    from tango_desktop.clients import ConnectOptions, connect_each, find_client

    if url is not None:
        url = chosen_server(url, shop, toolsets, read_only, config_dir)
        # The names are checked before a token is asked for.
        if ([find_client(name) for name in names or []] or only_print) and not dry_run:
            warn(sign_in(url))
    options = ConnectOptions(
        shop=shop, toolsets=toolsets, read_only=read_only, config_dir=config_dir, url=url
    )
    chosen = options if defaults or options != ConnectOptions() else None
    if only_print:
        _print_entries(names or [], options)
    elif names:
        _report(connect_each(names, chosen, dry_run=dry_run, keep_limits=not defaults), dry_run, as_json)
    elif chosen:
        raise typer.BadParameter("Name the client these options are for, or add --print.")
    else:
        _list_clients(as_json)


def disconnect(
    names: ClientNames = None,
    every: Annotated[bool, typer.Option("--all", help="Disconnect every client.")] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Take Tango out of an MCP client. Your shops are kept."""
    from tango_desktop.clients import disconnect_all, disconnect_each

    if bool(names) == every:
        raise typer.BadParameter("Name a client, or use --all. `tango connect` lists them.")
    outcomes = list(disconnect_each(names, dry_run=dry_run) if names else disconnect_all(dry_run=dry_run))
    if not outcomes and not as_json:
        say("No client was connected.")
    _report(outcomes, dry_run, as_json)


def _list_clients(as_json: bool) -> None:
    from tango_desktop.clients import ClientState, Status, client_states
    from tango_desktop.clients.models import ClientList

    states = client_states()
    if as_json:
        print_json(ClientList(clients=states))
        return
    found = [state for state in states if state.found]
    connected = [state.title for state in found if state.status is Status.CONNECTED]
    say_answer(f"Tango is connected to {', '.join(connected)}." if connected else "No client is connected.")
    if found:
        columns: list[Column[ClientState]] = [Column("Client", "name"), Column("State", "status.in_words")]
        print_table(columns, found, under=lambda state: "\n".join(str(file.path) for file in state.files))
        say()
    for state in found:
        if state.problem:
            say(f"{state.title}: {state.problem}")
    if absent := [state.name for state in states if not state.found]:
        say(f"Not found on this computer: {', '.join(absent)}")
    if waiting := [state.name for state in found if state.status is Status.NOT_CONNECTED]:
        say(f"To connect one: tango connect {waiting[0]}")
    say("For any other client: tango connect --print")


def _print_entries(names: list[str], options: "ConnectOptions") -> None:
    from tango_desktop.clients import entry_text, find_client

    if not names:
        print(entry_text(None, options), end="")
    for client in [find_client(name) for name in names]:
        text = entry_text(client, options)
        warn(f"For {' and '.join(map(str, client.config_files()))}:")
        print(text, end="", flush=True)


def _report(outcomes: Iterable["Outcome"], dry_run: bool, as_json: bool) -> None:
    from tango_desktop.clients.models import OutcomeList

    done = []
    for outcome in outcomes:
        done.append(outcome)
        if not as_json:
            (say if outcome.ok else warn)("\n  ".join(_lines(outcome, dry_run)))
    if as_json:
        print_json(OutcomeList(clients=done))
    if not all(outcome.ok for outcome in done):
        raise typer.Exit(1)


def _lines(outcome: "Outcome", dry_run: bool) -> Iterable[str]:
    yield outcome.message
    for file in outcome.files:
        if file.changed:
            yield f"{'Would change' if dry_run else 'Changed'}: {file.path}"
        if file.backup:
            yield f"Backup: {file.backup}"
    launches = [file.launch for file in outcome.files if file.launch]
    for command in dict.fromkeys(shlex.join([launch.command, *launch.args]) for launch in launches):
        yield f"Command: `{command}`"
    if outcome.tool_count is not None:
        yield f"Checked: it starts and offers {counted(outcome.tool_count, 'tool')}."
    yield from (f"Note: {note}" for note in outcome.notes)
    if outcome.next_step:
        yield f"Next: {outcome.next_step}"
