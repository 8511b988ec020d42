"""The toolsets, a module each. Only those that a server offers are imported."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from tango_core import BadRequest
from tango_core.domain.text import clip

if TYPE_CHECKING:
    from tango_desktop.server.tool import Tool

DEFAULT_TOOLSETS = ("core", "reports", "analytics", "planning", "fulfillment")
STOREFRONT = "storefront"
WORKSPACE_TOOLSETS = ("filter", "object", "form", "event", "dictionary", "log")
TOOLSETS = (*DEFAULT_TOOLSETS, STOREFRONT, *WORKSPACE_TOOLSETS)


def choose_toolsets(text: str | None) -> list[str]:
    """From what was given as `--toolsets`."""
    names = (text or "").lower().replace(",", " ").split()
    for name in names:
        if name not in (*TOOLSETS, "all"):
            raise BadRequest(
                f"There is no toolset '{clip(name, 40)}'. Choose from {', '.join(TOOLSETS)} or all."
            )
    return [name for name in TOOLSETS if name in (names or DEFAULT_TOOLSETS) or "all" in names]


def toolsets_to_serve(text: str | None) -> list[str]:
    """`--toolsets` outranks SERVICE_TYPE."""
    try:
        return choose_toolsets(text or os.environ.get("SERVICE_TYPE"))
    except BadRequest as error:
        raise error if text else BadRequest(f"Correct SERVICE_TYPE. {error}") from None


def tools_in(toolsets: list[str]) -> list["Tool"]:
    """One that is in several of them comes once."""
    tools = (tool for name in toolsets for tool in import_module(f"{__name__}.{name}").TOOLS)
    return list({tool.name: tool for tool in tools}.values())
