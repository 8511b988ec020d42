"""The keys, read from the screen's own bindings."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.content import Content

from tango_desktop.dashboard.dialogs.notice import Notice

_EVERYWHERE = {
    "1 to 9, 0": "Go to a screen",
    "← →": "Go to a screen's other views",
    "tab": "Next table or control",
    "n": "Read all the notes on these figures",
    "w": "What is missing: costs, stock counts, lead times, fees",
    "t": "Light or dark theme",
    "ctrl+p": "Find any command",
    "q": "Quit",
}
_IN_A_TABLE = {
    "↑ ↓ j k": "Move. Also page up, page down, home and end",
    "enter": "Open the row. Or click it twice",
    "s S": "Sort by the next column, or reverse. Or click a heading",
    "x": "Export every row to CSV",
}


def help_for(bindings: Iterable[Binding]) -> Notice:
    own = {each.key_display or each.key: each.tooltip or each.description for each in bindings}
    groups = {"On this screen": own, "Everywhere": _EVERYWHERE, "In a table": _IN_A_TABLE}
    return Notice("Keys", [_listed(heading, keys) for heading, keys in groups.items() if keys])


def _listed(heading: str, keys: dict[str, str]) -> Content:
    lines = (Content.assemble((f"{key:>9}  ", "$text-primary"), meaning) for key, meaning in keys.items())
    return Content("\n").join([Content.styled(heading, "bold"), *lines])
