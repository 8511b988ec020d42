"""The prompts. A user's words go into them as JSON, so they stay arguments."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from mcp import types

from tango_core import BadRequest
from tango_core.domain.replies import MAX_FILTER_LENGTH
from tango_core.domain.text import one_line


class Prompt(NamedTuple):
    listed: types.Prompt
    # It is offered wherever this tool is.
    needs: str
    # From the tools on offer, and its arguments by name.
    write: Callable[..., str]

    def text(self, offered: Collection[str], given: Mapping[str, str]) -> str:
        taken = {each.name: each for each in self.listed.arguments or []}
        values = {name: one_line(given.get(name, "")) for name in taken}
        if given.keys() - taken.keys() or any(len(value) > MAX_FILTER_LENGTH for value in values.values()):
            names = " and ".join(f"`{name}`" for name in taken)
            raise BadRequest(f"This prompt takes only {names}, of up to {MAX_FILTER_LENGTH} characters.")
        if missing := [name for name, value in values.items() if taken[name].required and not value]:
            raise BadRequest(f"This prompt needs `{missing[0]}`.")
        return self.write(offered, **values)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _weekly_review(offered: Collection[str], category: str) -> str:
    tools = ["get_low_stock_alerts", "smart_restock_predictor", "analyze_sales_metrics"]
    if "plan_purchases" in offered:
        tools.append("plan_purchases")
    if category:
        tools.insert(0, "list_all_products")
    arguments = _json({"category": category} if category else {})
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


def _investigation(offered: Collection[str], order_id: str) -> str:
    tools = "get_order", "get_payment_status", "get_fulfillment_status"
    ending = (
        "If it has a `flag` and no open escalation, escalate this order, and no other, with "
        "`create_escalation`. If it has no flag, say so and change nothing."
    )
    return "\n".join(
        [
            "Find out whether this order is stuck, and why. Make these calls:",
            *(
                f"{at}. Call `{tool}` with {_json({'order_id': order_id})}"
                for at, tool in enumerate(tools, 1)
            ),
            "",
            "Tell me the cause, how long it has waited against its threshold, the money at risk and the next "
            "step. Tango has applied the thresholds: go by `flag` and `diagnosis`, and pass on `notes`.",
            ending if "create_escalation" in offered else "Change nothing.",
        ]
    )


def _gift_finder(_offered: Collection[str], occasion: str, budget: str) -> str:
    # Anything but a plain amount, such as "20 to 30" or "1.000", is left to the model to read.
    amount = re.fullmatch(r"[$€£]?\s*([0-9]{1,9}(?:\.[0-9]{1,2})?)\s*[$€£]?", budget)
    wishes = {name: value for name, value in {"occasion": occasion, "budget": budget}.items() if value}
    return "\n".join(
        [
            f"Help me find a gift in this shop. What I have said so far: {_json(wishes)}",
            f"1. Call `search_products` with {_json({'maxPrice': float(amount[1])} if amount else {})}",
            "2. Narrow it by `query` or `category`, and check your picks with `check_availability`.",
            "",
            "Suggest up to three that suit the occasion, are within the budget and are not out of stock, "
            "each with its price and why it fits. Use only what the replies say. Order nothing unless I ask.",
        ]
    )


def _argument(name: str, description: str, required: bool = False) -> types.PromptArgument:
    return types.PromptArgument(name=name, description=description, required=required)


WEEKLY_REVIEW = "weekly_inventory_review"
PROMPTS = [
    Prompt(
        types.Prompt(
            name=WEEKLY_REVIEW,
            title="Weekly inventory review",
            description="What runs out first, how sales are moving, and what to buy.",
            arguments=[_argument("category", "Review only this category.")],
        ),
        "smart_restock_predictor",
        _weekly_review,
    ),
    Prompt(
        types.Prompt(
            name="investigate_order",
            title="Investigate an order",
            description="Whether an order is stuck, why, and what to do.",
            arguments=[_argument("order_id", "Its id or number, such as #1042.", required=True)],
        ),
        "get_order",
        _investigation,
    ),
    Prompt(
        types.Prompt(
            name="gift_finder",
            title="Find a gift",
            description="Gifts in stock for an occasion and a budget.",
            arguments=[_argument("occasion", "Such as a birthday."), _argument("budget", "Most to spend.")],
        ),
        "search_products",
        _gift_finder,
    ),
]
