"""The MCP Apps extension: which tool names which view, and the views as resources."""

from collections.abc import Collection
from typing import Any

from mcp import types
from mcp.server.apps import APP_MIME_TYPE, ResourceCsp, client_supports_apps
from mcp.server.context import ServerRequestContext

from tango_desktop.views import VIEWS

# Hosts differ in whether they read this from the list or from the content, and one warns without the lists.
_META = {
    "ui": {
        "csp": ResourceCsp(connect_domains=[], resource_domains=[]).model_dump(
            by_alias=True, exclude_none=True
        ),
        "prefersBorder": True,
    }
}


class Views:
    def __init__(self, tools: Collection[str]) -> None:
        """Those of the `tools` on offer."""
        self._may_order = "create_purchase_order" in tools
        self._uris = {tool: self._uri(tool) for tool in VIEWS if tool in tools}

    def _uri(self, tool: str) -> str:
        """Hosts cache a view by this, so one that cannot order has its own."""
        is_limited = tool == "plan_purchases" and not self._may_order
        return f"ui://tango/{tool}{'-read-only' if is_limited else ''}.html"

    def meta_of(self, tool: str) -> dict[str, Any] | None:
        """For every client: over HTTP, one of the handshake era says what it supports only once."""
        return {"ui": {"resourceUri": self._uris[tool]}} if tool in self._uris else None

    def listed(self, context: ServerRequestContext[Any]) -> list[types.Resource]:
        """Not for a client that cannot show them, whose model might read half a megabyte of script."""
        if not client_supports_apps(context):
            return []
        return [
            types.Resource(
                uri=uri, name=f"{tool}_view", title=VIEWS[tool], mime_type=APP_MIME_TYPE, _meta=_META
            )
            for tool, uri in self._uris.items()
        ]

    def content(self, uri: str) -> types.TextResourceContents | None:
        from tango_desktop.views.pages import chat_page

        for tool, its_uri in self._uris.items():
            if its_uri == uri:
                page = chat_page(tool, self._may_order)
                return types.TextResourceContents(uri=uri, mime_type=APP_MIME_TYPE, text=page, _meta=_META)
        return None
