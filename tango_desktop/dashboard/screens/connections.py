"""The MCP clients, what they have asked, and what has been changed."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Static

from tango_core import BadRequest
from tango_core.changes.models import JournalEntry
from tango_core.domain.text import counted
from tango_core.shops import registry
from tango_desktop import activity, clients
from tango_desktop.clients import ClientState, ConnectOptions, Outcome
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field, TickField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Tone
from tango_desktop.file_changes import Watched, activity_stamp, clients_stamp
from tango_desktop.server.toolsets import DEFAULT_TOOLSETS, TOOLSETS, choose_toolsets

_FEED_ROWS = 500
_LOOK_SECONDS = 1
_TOOLSETS = {
    "core": "Products, stock and orders",
    "reports": "Sales, inventory and customer reports",
    "analytics": "Rankings and revenue",
    "planning": "Forecasts and purchase orders",
    "fulfillment": "Stuck orders",
    "storefront": "For an assistant that faces shoppers",
    "filter": "Own queries, and saved views",
    "object": "Drafts of orders and products",
    "form": "Return intake, supplier set-up",
    "event": "Stock counts by several people",
    "dictionary": "Your own words for things",
    "log": "The history of filters and drafts",
}


def _options(client: ClientState) -> ConnectOptions | None:
    return next((file.launch.options for file in client.files if file.launch), None)


def _access(client: ClientState) -> str:
    if not (options := _options(client)):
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
                lambda shops: self.open(self._connect_form(client, shops)),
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
            undo = partial(self.shop.undo, entry.id)
            about = formats.plain(f"{entry.summary} ({entry.actor}, {formats.moment(entry.at)})")
            self.open(
                Form(f"Undo change {entry.id}", [], undo, "Undo", lambda done: self.tell(done.summary), about)
            )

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

    def _connect_form(self, client: ClientState, shops: list[str]) -> Form[Outcome]:
        now = _options(client) or ConnectOptions()
        if now.url:
            # The form below would silently point it at this computer's shop instead.
            about = f"It stays connected to {now.url}. To use a shop on this computer, disconnect it first."
            again = partial(clients.connect, client.name)
            return Form(f"Connect {client.title}", [], again, "Check", self._report, about)
        ticked = choose_toolsets(now.toolsets)
        fields: list[Field] = [
            ChoiceField(
                "shop", "Shop", now.shop, choices={"": "Whichever is active"} | {name: name for name in shops}
            ),
            TickField("read_only", "Read-only", now.read_only, "It cannot change the shop"),
            *(
                TickField(name, name.capitalize(), name in ticked, _TOOLSETS.get(name, ""))
                for name in TOOLSETS
            ),
        ]

        def connect(shop: str | None, read_only: bool, **toolsets: bool) -> Outcome:
            if not (chosen := tuple(name for name in TOOLSETS if toolsets[name])):
                raise BadRequest("Tick at least one toolset.")
            named = {DEFAULT_TOOLSETS: None, TOOLSETS: "all"}.get(chosen, ",".join(chosen))
            options = ConnectOptions(
                shop=shop, toolsets=named, read_only=read_only, config_dir=now.config_dir
            )
            return clients.connect(client.name, options)

        return Form(f"Connect {client.title}", fields, connect, "Connect", self._report)

    def _confirm(self, verb: str, act: Callable[[str], Outcome], about: str) -> None:
        if client := self.table("clients").row:
            self.open(
                Form(f"{verb} {client.title}", [], partial(act, client.name), verb, self._report, about)
            )

    def _report(self, outcome: Outcome) -> None:
        checked = f"It starts and offers {counted(outcome.tool_count, 'tool')}." if outcome.tool_count else ""
        title = "Done" if outcome.ok else "That did not work"
        self.open(Notice(title, [f"{outcome.message} {checked}", outcome.next_step, *outcome.notes]))
