"""The MCP Apps extension: which tool names which view, and the views as resources."""

from collections.abc import Callable, Collection
from typing import Any

from mcp import types
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, ResourceCsp
from mcp.server.context import ServerRequestContext

from tango_desktop.views import VIEWS

Context = ServerRequestContext[Any]
FOR_VIEWS_ONLY = {"ui": {"visibility": ["app"]}}
# Hosts differ in whether they read this from the list or from the content, and one warns without the lists.
_META = {
    "ui": {
        "csp": ResourceCsp(connect_domains=[], resource_domains=[]).model_dump(
            by_alias=True, exclude_none=True
        ),
        "prefersBorder": True,
    }
}


def shows_views(capabilities: types.ClientCapabilities | None) -> bool:
    """The SDK's `client_supports_apps` needs a request, which a handshake over HTTP does not outlast."""
    return EXTENSION_ID in ((capabilities and capabilities.extensions) or {})


class Views:
    def __init__(self, tools: Collection[str], session_shows_views: Callable[[Context], bool]) -> None:
        """Those of the `tools` on offer."""
        self._session_shows_views = session_shows_views
        self._may_order = "create_purchase_order" in tools
        self._uris = {tool: self._uri(tool) for tool in VIEWS if tool in tools}

    def _uri(self, tool: str) -> str:
        """Hosts cache a view by this, so one that cannot order has its own."""
        is_limited = tool == "plan_purchases" and not self._may_order
        return f"ui://tango/{tool}{'-read-only' if is_limited else ''}.html"

    def are_shown(self, context: Context) -> bool:
        return shows_views(context.session.client_capabilities) or self._session_shows_views(context)

    def meta_of(self, tool: str) -> dict[str, Any] | None:
        """For every client, as the SDK gives it. One without the extension ignores it."""
        return {"ui": {"resourceUri": self._uris[tool]}} if tool in self._uris else None

    def listed(self, context: Context) -> list[types.Resource]:
        """Not for a client that cannot show them, whose model might read half a megabyte of script."""
        if not self.are_shown(context):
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
