"""Checks of Tango's entry in each client that is installed."""

from collections.abc import Iterator
from functools import partial

from tango_core import NotAllowed, TangoError
from tango_core.domain.text import counted
from tango_core.shops import locations
from tango_desktop.clients import Client, ClientState, Status, known_clients
from tango_desktop.clients.handshake import Handshakes
from tango_desktop.clients.models import DoesNotStart
from tango_desktop.clients.new_entry import write_entries
from tango_desktop.clients.states import client_state
from tango_desktop.doctor.models import Check, Finding, Verdict

_MENDED_BY_CONNECTING = (Status.ERASED, Status.STALE, Status.PARTLY_CONNECTED)


def checks() -> Iterator[Check]:
    handshakes = Handshakes()
    found = [client for client in known_clients() if client_state(client).found]
    yield from (partial(_entry, client, handshakes) for client in found)
    if not found:
        message = "None found. `tango connect --print` gives an entry for any client."
        yield partial(Finding, subject="Clients", verdict=Verdict.OK, message=message)


def _entry(client: Client, handshakes: Handshakes) -> Finding:
    state = client_state(client)
    if state.status is Status.NOT_CONNECTED:
        message = f"Not connected. `tango connect {client.name}` connects it."
        return Finding(subject=client.title, verdict=Verdict.OK, message=message)
    if state.status is Status.CONNECTED:
        return _started(client, state, handshakes)
    verdict = Verdict.PROBLEM if state.needs_attention else Verdict.WARNING
    fault = _fault(client, verdict, state.problem, repairable=state.status in _MENDED_BY_CONNECTING)
    if state.status is Status.ERASED:
        fault.notes.append(f"If you removed it yourself, run `tango disconnect {client.name}`.")
    return fault


def _started(client: Client, state: ClientState, handshakes: Handshakes) -> Finding:
    launches = [file.launch for file in state.files if file.launch]
    for launch in launches:
        try:
            handshake = handshakes.of(launch)
        except DoesNotStart as failure:
            message = f"The entry's command, {launch.command}, does not start. {failure}"
            if launch.options.url:
                message = f"The entry for {launch.options.url} does not work. {failure}"
            return _fault(client, Verdict.PROBLEM, message, repairable=True)
        if launch.data_dir != locations.data_dir() and not launch.options.url:
            message = (
                f"It reads the shops in {launch.data_dir}, not those in {locations.data_dir()}. "
                f"`tango connect {client.name}` changes that."
            )
            return _fault(client, Verdict.WARNING, message, repairable=False)
    server = f" to {launch.options.url}" if launch.options.url else ""
    tools = counted(handshake.tool_count, "tool")
    message = f"Connected{server}: it starts in {handshake.seconds:.1f} s with {tools}."
    return Finding(subject=client.title, verdict=Verdict.OK, message=message)


def _fault(client: Client, verdict: Verdict, message: str, repairable: bool) -> Finding:
    return Finding(
        subject=client.title,
        verdict=verdict,
        message=message,
        log=client.log_location() if verdict is Verdict.PROBLEM else None,
        repair=partial(_reconnect, client) if repairable and _would_change(client) else None,
    )


def _would_change(client: Client) -> bool:
    """So that `--fix` is offered only where it can help."""
    try:
        return write_entries(client, dry_run=True, repairing=True).changed
    except TangoError:
        return False


def _reconnect(client: Client) -> list[str]:
    outcome = write_entries(client, repairing=True)
    if not outcome.ok:
        raise NotAllowed(outcome.message)
    return [*outcome.notes, client.next_step]
