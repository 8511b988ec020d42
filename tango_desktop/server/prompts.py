"""The prompt `weekly_inventory_review`."""

import json

from mcp import types

WEEKLY_REVIEW = types.Prompt(
    name="weekly_inventory_review",
    title="Weekly inventory review",
    description="What runs out first, how sales are moving, and what to buy.",
    arguments=[
        types.PromptArgument(name="category", description="Review only this category.", required=False)
    ],
)


def weekly_review(category: str, can_plan: bool) -> str:
    tools = ["get_low_stock_alerts", "smart_restock_predictor", "analyze_sales_metrics"]
    if can_plan:
        tools.append("plan_purchases")
    if category:
        tools.insert(0, "list_all_products")
    arguments = json.dumps(
        {"category": category} if category else {}, ensure_ascii=False, separators=(",", ":")
    )
    return "\n".join(
        [
            "Review my shop's inventory for this week. Make these calls, following any `nextCursor`:",
            *(f"{number}. Call `{tool}` with {arguments}" for number, tool in enumerate(tools, 1)),
            "",
            "Then tell me which products run out earliest, what quantities to reorder, what is urgent and "
            "what can wait, and how sales are trending. Use only figures from the replies, and say what is "
            "unknown, including anything their `notes` warn of. End with the buy list: each product and its "
            "quantity, with the supplier, order-by date and cost where the replies give them. Create no "
            "purchase order unless I ask.",
        ]
    )
