"""With emails off, no address reaches a model, whichever cell it was typed into."""

import json
import re

import pytest
from mcp.types import PromptReference

from tango_core import BadRequest, Buyer, TangoError
from tango_core.shops import locations
from tango_core.shops.settings import change_settings
from tests.calls import ask, every_row, serving
from tests.core.workspace.steps import column, where
from tests.examples import EXAMPLE_CALLS
from tests.records import line, order, product, shop_with
from tests.support import tango

pytestmark = pytest.mark.one_engine


@pytest.fixture(autouse=True)
def shop():
    ann = Buyer(name="Ann", email="a@example.com", city="ann.city@example.com", country="DE")
    bo = Buyer(name="Bo", email="b@example.com", city="bo.city@example.com", country="DE")
    shop_with(
        product(
            "sku@example.com", 10, stock=1, title="Mug for mug@example.com", category="cat@example.com",
            description="Write to\nhelp@example.com. " * 40, tags=["tag@example.com"],
        ),
        order("number@example.com", "2025-01-05", line("sku@example.com", 1, 10), buyer=ann),
        order("#2", "2025-01-06", line("sku@example.com", 3, 10), buyer=bo),
    )  # fmt: skip


def test_no_tool_shows_an_address():
    own = dict.fromkeys(("sku", "productId"), "sku@example.com") | {"order_id": "number@example.com"}
    seen = ""
    for tool, example in EXAMPLE_CALLS.items():
        for arguments in ({}, {name: own.get(name, value) for name, value in example.items()}):
            try:
                seen += json.dumps(ask(tool, **arguments))
            except TangoError as error:
                seen += str(error)
    assert seen.count("[email:") > 50
    assert not re.findall(r".{20}(?:@|example\W?com).{20}", seen)


def test_two_addresses_stay_two_rows_and_each_mask_filters():
    cities = column("city", "orders")
    assert len(set(cities)) == 2
    assert "@" not in "".join(cities)
    assert sorted(column("customer", "orders", where("city", value=city)) for city in cities) == [
        ["Ann"],
        ["Bo"],
    ]


def test_a_mask_is_an_id_in_another_process():
    (number,) = (
        each["id"] for each in ask("find_orders", status="delivered")["orders"] if each["id"] != "#2"
    )
    story = json.loads(tango("call", "get_order", json.dumps({"order_id": number})).stdout)
    assert number.startswith("[email:")
    assert story["order"]["id"] == number


def test_a_mask_that_was_miscopied_is_refused():
    with pytest.raises(BadRequest, match="Copy it whole"):
        ask("get_order", order_id=f"[email:{'x' * 45}]")


def test_resources_prompts_completions_and_errors_are_masked_too():
    review = PromptReference(name="weekly_inventory_review")
    with serving("--toolsets", "all") as served:
        (category,) = served.complete(review, {"name": "category", "value": ""}).completion.values
        assert served.ask("list_all_products", category=category)["count"] == 1
        texts = [
            category,
            served.read_resource("tango://catalog").contents[0].text,
            served.read_resource("catalog://products").contents[0].text,
            served.get_prompt(review.name, {"category": "cat@example.com"}).messages[0].content.text,
            served.refusal("get_order", order_id="nobody@example.com"),
        ]
    assert all("[email:" in text and "@" not in text for text in texts)


def test_a_registered_file_is_masked():
    (folder := locations.config_dir() / "tables").mkdir(parents=True)
    (folder / "list.csv").write_text("who,score\nann@example.com,1\nCakes @ Home,2\n")
    masked, name = column("who", "list")
    assert name == "Cakes @ Home"
    assert column("score", "list", where("who", value=masked)) == [1]


def test_pages_of_masks_stay_within_the_limit():
    skus = [f"{number}@example.com" for number in range(300)]
    shop_with(*(product(sku, title=sku, category=sku) for sku in skus), name="many")
    assert len({row["sku"] for row in every_row("list_all_products", "products", shop="many")}) == 300


def test_with_emails_on_nothing_is_masked():
    masked = column("city", "orders", where("customer", value="Ann"))[0]
    change_settings(show_emails=True)
    assert column("city", "orders", where("city", value=masked)) == ["ann.city@example.com"]
