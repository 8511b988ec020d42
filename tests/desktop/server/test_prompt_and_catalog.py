import json
import re

import pytest
from mcp import MCPError, types

from tests.calls import ERAS, serving
from tests.records import product, shop_with

REVIEW = "weekly_inventory_review"


def calls_in(prompt):
    [message] = prompt.messages
    return [
        (tool, json.loads(given))
        for tool, given in re.findall(r"`(\w+)` with (\{.*\})", message.content.text)
    ]


@pytest.mark.parametrize("era", ERAS)
def test_the_prompt_names_calls_that_work(era):
    with serving(era=era) as server:
        plain = calls_in(server.get_prompt(REVIEW, {"category": " "}))
        narrowed = calls_in(server.get_prompt(REVIEW, {"category": ' te"ch '}))
        assert plain == [
            ("get_low_stock_alerts", {}),
            ("smart_restock_predictor", {}),
            ("analyze_sales_metrics", {}),
            ("plan_purchases", {}),
        ]
        assert narrowed == [(tool, {"category": 'te"ch'}) for tool in ["list_all_products", *dict(plain)]]
        for tool, arguments in plain + narrowed:
            server.ask(tool, **arguments)

        typed = server.complete(types.PromptReference(name=REVIEW), {"name": "category", "value": "T"})
        assert typed.completion.values == ["tech"]
        with pytest.raises(MCPError, match="no such prompt"):
            server.get_prompt("other")


@pytest.mark.parametrize("era", ERAS)
def test_the_catalog_is_whole(era):
    shop_with(*(product(f"S{number}", description="word " * 200) for number in range(500)))
    with serving(era=era) as server:
        assert [(each.name, each.uri) for each in server.list_resources().resources] == [
            ("catalog", "tango://catalog")
        ]
        [content] = server.read_resource("tango://catalog").contents
    products = json.loads(content.text)
    assert content.mime_type == "application/json"
    assert len(products) == 500 and products[0]["description"] == "word " * 200


def test_the_investigation_names_calls_that_work():
    with serving() as server:
        calls = calls_in(server.get_prompt("investigate_order", {"order_id": "ord_pick_002"}))
        assert [server.ask(tool, **given)["flag"]["hoursOverdue"] for tool, given in calls] == [4] * 3
        with pytest.raises(MCPError, match="order_id"):
            server.get_prompt("investigate_order")
