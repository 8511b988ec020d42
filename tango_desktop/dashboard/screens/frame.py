"""What the app asks of any screen that fills the window. It can be imported before the shop's code."""

from collections.abc import Iterable

from textual.app import SystemCommand
from textual.screen import Screen

from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.workers import Steady


class Frame(Screen[None], Steady):
    AUTO_FOCUS = ""

    def follow(self, opened: OpenShop | None) -> None:
        """The shop has changed."""

    def show_if_updating(self) -> None:
        """Called twice a second."""

    def palette(self) -> Iterable[SystemCommand]:
        """Its own entries in the command palette."""
        return ()
