"""Tools that only a view calls. A host keeps them from the model, so they take none of its context."""

from collections.abc import Collection

from tango_core.planning.models.pricing import Pricing, PricingQuery
from tango_desktop.server.tool import Tool

# By the tool whose view needs it.
_VIEW_TOOLS = {
    "plan_purchases": Tool(
        "price_buy_list",
        "Price the buy list",
        "What the buy list costs with the merchant's own quantities. Orders nothing.",
        PricingQuery,
        Pricing,
        lambda shop, query: shop.price_buy_list(query),
    ),
}


def view_tools_for(tools: Collection[str]) -> dict[str, Tool]:
    return {tool.name: tool for needed_by, tool in _VIEW_TOOLS.items() if needed_by in tools}
