"""The MCP clients, what they have asked, and what has been changed."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Static

from tango_core.changes.models import JournalEntry
from tango_core.shops import registry
from tango_desktop import activity, clients
from tango_desktop.clients import ClientState, Outcome
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.connect import confirm_form, connect_form, options_of, outcome_notice
from tango_desktop.dashboard.dialogs.edits import undo_form
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Tone
from tango_desktop.file_changes import Watched, activity_stamp, clients_stamp

_FEED_ROWS = 500
_LOOK_SECONDS = 1


def _access(client: ClientState) -> str:
    if not (options := options_of(client)):
        return ""
    if options.url:
        return options.url
    toolsets = f"{(options.toolsets or 'usual').replace(',', ', ')} tools"
    return ", ".join(
        filter(None, ["read-only" * options.read_only, toolsets, options.shop and f"only {options.shop}"])
    )


def _tone(client: ClientState) -> Tone:
    return "good" if client.connected else "bad" if client.problem else "" if client.found else "muted"


_CLIENTS: list[Column[ClientState]] = [
    Column("Client", "title"),
    Column("State", "status", "words", tone=_tone),
    Column("Access", _access),
]
_CALLS: list[Column[activity.Call]] = [
    Column("When", lambda call: call.at.astimezone(), "moment", optional=1),
    Column("Client", "client"),
    Column("Tool", "tool", tone=lambda call: "" if call.outcome == "ok" else "bad"),
    Column("Shop", "shop", optional=3),
    Column("Outcome", "outcome", "words", optional=2),
]
_CHANGES: list[Column[JournalEntry]] = [
    Column("When", "at", "moment", optional=2),
    Column("Who", "actor", optional=1),
    Column("What", "summary", tone=lambda entry: "muted" if entry.undone else ""),
    Column("State", lambda entry: "undone" if entry.undone else "undoable" * entry.can_undo, "words"),
]


class ConnectionsPage(Page):
    SECTION = "connections"
    NEEDS_A_SHOP = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "c", "connect", "Connect", tooltip="Connect this client, or change its toolsets and read-only"
        ),
        Binding("d", "disconnect", "Disconnect"),
        Binding("r", "repair", "Repair", tooltip="Write this client's entry again, and check that it starts"),
        Binding("u", "undo", "Undo", tooltip="Undo the change that the cursor is on"),
    ]

    def __init__(self, opened: OpenShop | None) -> None:
        super().__init__(opened)
        self._watched: dict[str, Watched[Any]] = {
            "clients": Watched(clients.client_states, clients_stamp),
            "calls": Watched(partial(activity.recent, _FEED_ROWS), activity_stamp),
        }
        self._shown: dict[str, object] = {}

    def body(self) -> ComposeResult:
        yield Table("Clients", _CLIENTS, lambda client: client.name, id="clients")
        yield Static(id="advice", classes="paragraph")
        with Container(id="feeds"):
            nothing = "Calls appear here as a connected client makes them."
            yield Table("What the AI asked", _CALLS, lambda call: call, id="calls", empty=nothing)
            yield Table("What was changed", _CHANGES, lambda entry: entry.id, id="changes")

    def on_mount(self) -> None:
        self.set_interval(_LOOK_SECONDS, self._look)

    def reload(self) -> None:
        self._look()
        table = self.table("changes")
        if self.opened:
            self.load(
                "changes",
                partial(self.shop.journal, _FEED_ROWS),
                lambda reply: table.show(reply.changes),
                table.say,
            )
        else:
            table.say("The shop cannot be opened.")

    @on(Table.Chosen, "#clients")
    def action_connect(self) -> None:
        if client := self.table("clients").row:
            self.load(
                "shops",
                registry.shop_names,
                lambda shops: self.open(connect_form(client, shops, self._report)),
            )

    def action_disconnect(self) -> None:
        self._confirm("Disconnect", clients.disconnect, "Takes Tango out of its config. Your shops are kept.")

    def action_repair(self) -> None:
        self._confirm(
            "Repair",
            clients.connect,
            "Writes Tango's entry again, with its options, and checks that it starts.",
        )

    @on(Table.Chosen, "#changes")
    def action_undo(self) -> None:
        table = self.table("changes")
        if self.focused is not table:
            self.set_focus(table)
            self.tell("Choose the change, and press u again.")
        elif (entry := table.row) and not entry.can_undo:
            self.tell("It is undone already, is only a log entry, or a later change depends on it.")
        elif entry:
            self.open(undo_form(self.shop, entry, self.tell))

    @on(Table.Highlighted, "#clients")
    def _advise(self, event: Table.Highlighted) -> None:
        if client := event.row:
            usual = (
                "Enter changes what it may use." if client.connected else f"Enter connects {client.title}."
            )
            self.write("advice", (formats.plain(client.problem), "$text-error") if client.problem else usual)

    def _look(self) -> None:
        if self.is_current:
            for name, watched in self._watched.items():
                self.load(name, watched.current, partial(self._show, name), self.table(name).say)

    def _show(self, name: str, rows: list[Any]) -> None:
        if rows is not self._shown.get(name):
            self._shown[name] = rows
            self.table(name).show(rows)

    def _confirm(self, verb: str, act: Callable[[str], Outcome], about: str) -> None:
        if client := self.table("clients").row:
            self.open(confirm_form(verb, client, act, about, self._report))

    def _report(self, outcome: Outcome) -> None:
        self.open(outcome_notice(outcome))
