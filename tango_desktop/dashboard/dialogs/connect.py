"""Connects a client, and tells how that went."""

from collections.abc import Callable
from functools import partial

from tango_core import BadRequest
from tango_core.domain.text import counted
from tango_desktop import clients
from tango_desktop.clients import ClientState, ConnectOptions, Outcome
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field, TickField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.server.toolsets import DEFAULT_TOOLSETS, TOOLSETS, choose_toolsets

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


def options_of(client: ClientState) -> ConnectOptions | None:
    return next((file.launch.options for file in client.files if file.launch), None)


def connect_form(client: ClientState, shops: list[str], then: Callable[[Outcome], object]) -> Form[Outcome]:
    now = options_of(client) or ConnectOptions()
    if now.url:
        # The form below would silently point it at this computer's shop instead.
        about = f"It stays connected to {now.url}. To use a shop on this computer, disconnect it first."
        again = partial(clients.connect, client.name)
        return Form(f"Connect {client.title}", [], again, "Check", then, about)
    ticked = choose_toolsets(now.toolsets)
    fields: list[Field] = [
        ChoiceField(
            "shop", "Shop", now.shop, choices={"": "Whichever is active"} | {name: name for name in shops}
        ),
        TickField("read_only", "Read-only", now.read_only, "It cannot change the shop"),
        *(TickField(name, name.capitalize(), name in ticked, _TOOLSETS.get(name, "")) for name in TOOLSETS),
    ]

    def connect(shop: str | None, read_only: bool, **toolsets: bool) -> Outcome:
        if not (chosen := tuple(name for name in TOOLSETS if toolsets[name])):
            raise BadRequest("Tick at least one toolset.")
        named = {DEFAULT_TOOLSETS: None, TOOLSETS: "all"}.get(chosen, ",".join(chosen))
        options = ConnectOptions(shop=shop, toolsets=named, read_only=read_only, config_dir=now.config_dir)
        return clients.connect(client.name, options)

    return Form(f"Connect {client.title}", fields, connect, "Connect", then)


def confirm_form(
    verb: str,
    client: ClientState,
    act: Callable[[str], Outcome],
    about: str,
    then: Callable[[Outcome], object],
) -> Form[Outcome]:
    return Form(f"{verb} {client.title}", [], partial(act, client.name), verb, then, about)


def outcome_notice(outcome: Outcome) -> Notice:
    checked = f"It starts and offers {counted(outcome.tool_count, 'tool')}." if outcome.tool_count else ""
    title = "Done" if outcome.ok else "That did not work"
    return Notice(title, [f"{outcome.message} {checked}", outcome.next_step, *outcome.notes])
