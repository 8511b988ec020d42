"""Tango's colours. The theme last chosen is kept in the settings."""

from contextlib import suppress

from textual.theme import Theme

from tango_core import TangoError
from tango_core.shops.settings import change_settings, read_settings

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
    with suppress(TangoError):
        return (read_settings().model_extra or {}).get("theme")
    return None


def save_theme(name: str) -> None:
    """A folder that cannot be written only makes the choice a passing one."""
    with suppress(TangoError):
        change_settings(theme=name)
