"""The first start: a shop, a client, and something to ask. The tray takes no step unasked."""

from collections.abc import Callable

import tango_core
from tango_core.shops.settings import DEMO
from tango_desktop.clients import ClientState, client_states
from tango_desktop.errands import Errand
from tango_desktop.tray import actions
from tango_desktop.tray.desktops import Desktop
from tango_desktop.tray.glance import ACTOR, CLAUDE
from tango_desktop.tray.items import Action
from tango_desktop.tray.message import Message
from tango_desktop.tray.picked import PickedFiles

_LATER = "You can also do this later, from Tango's icon near the clock."


class Welcome:
    def __init__(self, desktop: Desktop, picked: PickedFiles, perform: Callable[[Action], None]) -> None:
        self._desktop, self._picked, self._perform = desktop, picked, perform

    def offer_a_shop(self) -> None:
        if self._desktop.ask(
            "Welcome to Tango. Import your shop's files now?",
            "Tango reads a platform's exports and your own spreadsheets. With No, you can link Shopify, "
            "WooCommerce or Stripe instead, or look around a demo shop.",
        ) and (paths := self._desktop.choose_files()):
            self._picked.take(paths, self._offer_a_client)
        elif self._desktop.ask(
            "Link Shopify, WooCommerce or Stripe?",
            "The dashboard opens to ask for a key. Tango then keeps itself up to date, and changes nothing "
            "there. With No, it answers from a demo shop for now.",
        ):
            actions.open_dashboard(Errand(is_first_start=True))
        else:
            self._offer_a_client()

    def _offer_a_client(self) -> None:
        states = client_states()
        if not any(each.connected for each in states) and (client := self._wanted(states)):
            self._perform(lambda: actions.connect(client))
        self._perform(_suggestions)

    def _wanted(self, states: list[ClientState]) -> ClientState | None:
        found = [each for each in states if each.found]
        here = f"Found on this computer: {', '.join(each.title for each in found)}."
        for client in found or [each for each in states if each.name == CLAUDE]:
            if self._desktop.ask(
                f"Connect Tango to {client.title}?",
                f"{here if found else 'No AI client was found on this computer.'}\n\nOnce connected, "
                f"{client.title} can answer questions about your shop, and what it reads goes to its AI "
                f"provider. {_LATER}",
            ):
                return client
        return None


def _suggestions() -> Message:
    found = tango_core.open_shop(actor=ACTOR).first_questions()
    client = next((each.title for each in client_states() if each.connected), "a client, once connected,")
    shop = "the demo shop" if found.shop == DEMO else found.shop
    return Message(f"Ask {client} about {shop}", "\n\n".join(found.questions))
