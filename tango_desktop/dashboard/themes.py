"""Tango's colours. The theme last chosen is kept in the settings."""

import json
from contextlib import suppress

from textual.theme import Theme

from tango_core import TangoError
from tango_core.shops import locations

DARK = Theme(
    name="tango-dark",
    primary="#f5893d",
    secondary="#7aa2c8",
    accent="#f5893d",
    foreground="#e4e1dc",
    background="#16171b",
    surface="#16171b",
    panel="#272930",
    success="#5fbf7f",
    warning="#e5b94e",
    error="#ef6b64",
)
LIGHT = Theme(
    name="tango-light",
    primary="#d9600f",
    secondary="#35689a",
    accent="#d9600f",
    foreground="#26241f",
    background="#fbf9f5",
    surface="#fbf9f5",
    panel="#e9e4da",
    success="#2c9150",
    warning="#b07d00",
    error="#d13a32",
    dark=False,
)


def saved_theme() -> object:
    """The first paint needs it, and `read_settings` would load pydantic."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if not locations.in_memory():
            return json.loads((locations.data_dir() / locations.SETTINGS_FILE).read_bytes())["theme"]
    return None


def save_theme(name: str) -> None:
    """A folder that cannot be written only makes the choice a passing one."""
    from tango_core.shops.settings import change_settings

    with suppress(TangoError):
        change_settings(theme=name)
