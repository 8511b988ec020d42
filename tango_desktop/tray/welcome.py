"""The first start: the tray offers the two steps that make Tango useful, and takes neither unasked."""

from collections.abc import Callable

from tango_core.shops.settings import DEMO
from tango_desktop.tray import actions
from tango_desktop.tray.desktops import Desktop
from tango_desktop.tray.glance import Glance
from tango_desktop.tray.menu import Action, Controls

LATER = "You can also do this later, from Tango's icon near the clock."


def offer_first_steps(
    glance: Glance, desktop: Desktop, controls: Controls, perform: Callable[[Action], None]
) -> None:
    if glance.shop_names == [DEMO] and desktop.ask(
        "Import your shop's export now?", f"Until you do, Tango answers from a demo shop. {LATER}"
    ):
        perform(controls.import_export)
    if not glance.claude.connected and desktop.ask(
        "Connect Tango to Claude now?", f"Claude can then answer questions about your shop. {LATER}"
    ):
        perform(lambda: actions.connect(glance.claude))
