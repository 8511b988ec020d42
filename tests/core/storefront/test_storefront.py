import json

import pytest
from mcp import MCPError, types

from tango_core import BadRequest, NotAllowed, OutOfStock
from tango_core.shops import registry
from tango_core.shops.shop_list import copy_shop
from tests.calls import ask, serving
from tests.records import line, order, product, shop_with


@pytest.fixture
def real_shop():
    return shop_with(
        product("MUG", 12, 20, cost=4.37, category="kitchen", vendor="Kilnworks"),
        product("CAP", 9, 5, category="hats"),
        product("PEN", 2, -3),
        product("PDF", 5),
        product("SECRET", 99, 7, status="draft", category="unreleased"),
        order(1, "2025-01-17", line("MUG"), line("GONE"), customer="Ada"),
    )


@pytest.fixture
def sandbox(real_shop):
    registry.use_shop(copy_shop("mine", None, sandbox=True))


def test_availability(real_shop):
    replies = [ask("check_availability", productId=sku) for sku in ("MUG", "CAP", "PEN", "PDF")]
    assert [(reply["status"], reply["quantity"]) for reply in replies] == [
        ("in_stock", 20),
        ("low_stock", 5),
        ("out_of_stock", 0),
        ("unknown", None),
    ]
    [found] = ask("search_products", query="article", category="Hats")["products"]
    assert ask("check_availability", productId=found["productId"])["name"] == "Article CAP"


def test_a_real_shop_takes_no_order(real_shop):
    with pytest.raises(NotAllowed, match="takes no real orders"):
        ask("place_order", productId="MUG", quantity=1)


def test_a_key_orders_once(sandbox):
    first, again = (ask("place_order", productId="MUG", quantity=3, idempotencyKey="k") for _ in range(2))
    assert (first["created"], first["totalAmount"], first["remainingStock"]) == (True, 36, 17)
    assert again == first | {"created": False}
    with pytest.raises(BadRequest, match="another order"):
        ask("place_order", productId="MUG", quantity=4, idempotencyKey="k")
    with pytest.raises(OutOfStock):
        ask("place_order", productId="MUG", quantity=18)
    assert ask("place_order", productId="MUG", quantity=17)["remainingStock"] == 0


@pytest.mark.one_engine
def test_served_alone_it_shows_no_cost_customer_sale_or_draft(sandbox):
    with serving("--toolsets", "storefront") as server:
        assert [resource.uri for resource in server.list_resources().resources] == ["catalog://products"]
        assert [prompt.name for prompt in server.list_prompts().prompts] == ["gift_finder"]
        with pytest.raises(MCPError):
            server.read_resource("tango://catalog")
        catalogue = json.loads(server.read_resource("catalog://products").contents[0].text)
        review = types.PromptReference(name="weekly_inventory_review")
        seen = [
            catalogue,
            server.ask("search_products"),
            server.ask("search_products", query="nothing like it"),
            server.ask("place_order", productId="MUG", quantity=1),
            server.refusal("place_order", productId="CAP", quantity=6),
            server.refusal("sales_report"),
            server.complete(review, {"name": "category", "value": ""}).completion.values,
        ]
        draft, absent = (server.refusal("check_availability", productId=sku) for sku in ("SECRET", "NONE"))
        gift = server.get_prompt("gift_finder", {"occasion": "birthday", "budget": "$20"})
    assert len(catalogue) == 4 and draft.replace("SECRET", "NONE") == absent
    private = "4.37", "Ada", "2025-01-17", "SECRET", "unreleased", "GONE", "Kilnworks"
    assert [word for word in private if word in json.dumps(seen)] == []
    assert '{"maxPrice":20.0}' in gift.messages[0].content.text
