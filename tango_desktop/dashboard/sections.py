"""The screens that have a tab in the top bar."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tango_desktop.dashboard.screens.page import Page

_NAMES = "overview sales products restock orders customers connections data views profit"
# Each with its key.
SECTIONS = dict(zip(_NAMES.split(), "1234567890", strict=True))


def page_of(section: str) -> "type[Page]":
    """Such as `screens.sales.SalesPage`. Each is imported when it is first opened."""
    module = import_module(f"tango_desktop.dashboard.screens.{section}")
    page: type[Page] = getattr(module, f"{section.capitalize()}Page")
    return page
