"""A menu's rows as plain data, so that two can be compared: redrawing closes a menu that is open."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tango_desktop.tray.message import Message

Action = Callable[[], Message | None]


@dataclass(frozen=True)
class Item:
    """One with neither an action nor items of its own is a line of information."""

    text: str
    action: Action | None = field(default=None, compare=False)
    ticked: bool | None = None
    items: tuple["Item", ...] = ()
    # What its actions are about, so that the menu is redrawn when that changes and the text does not.
    about: object = None


SEPARATOR = Item("")
