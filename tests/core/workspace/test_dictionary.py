"""The shop's own words, in the dictionary's tools and in all the others."""

import pytest

import tango_core
from tango_core import NotAllowed
from tango_core.workspace.models.dictionary import NewTerm, TermQuery
from tests.calls import ask, notes
from tests.core.workspace.steps import column, filtered, refusal, where
from tests.records import line, order, product, shop_with

one_engine = pytest.mark.one_engine


@pytest.fixture(autouse=True)
def shop(engine):
    shop_with(
        product("T", stock=1, category="Shirts"),
        product("M", stock=2, category="Mugs", title="Mug, cobalt"),
        order(1, "2025-01-01", line("T", 2), customer="a", country="DE"),
        order(2, "2025-01-02", line("M", 3), customer="b", country="FR"),
    )
    for term, namespace, value in (
        ("tees", "category", "shirts"),
        ("the blue mug", "product", "M"),
        ("home", "country", "de"),
    ):
        ask("dictionary_add", term=term, namespace=namespace, value=value)


def meaning(term="tees", **arguments):
    [found] = ask("dictionary_resolve", term=term, **arguments)["meanings"]
    return found["value"], found["scope"]


def test_the_other_tools_take_the_words_and_echo_them():
    report = ask("sales_report", category="TEES", country="Home")
    assert (report["totals"]["units"], report["filters"]["category"]) == (2, "Shirts")
    assert "'TEES' was read as the category 'Shirts', from the shared dictionary." in report["notes"]
    assert ask("get_customers_by_country", country="home")["data"][0]["customerId"] == "a"
    assert [each["id"] for each in ask("find_orders", sku="the blue mug")["orders"]] == ["2"]
    updated = ask("update_products", products=[{"sku": "the blue mug", "stock": 8}])
    assert updated["edits"][0]["productId"] == "M" and "(Mug, cobalt)" in notes(updated)
    ordered = ask("create_purchase_order", lines=[{"sku": "the blue mug", "quantity": 1}])
    assert ordered["purchaseOrder"]["lines"][0]["sku"] == "M"


@one_engine
def test_filters_drafts_and_counts_take_them_too():
    assert column("sku", "order_lines", where("category", value="tees"), where("country", value="home")) == [
        "T"
    ]
    assert column("sku", "products", where("sku", "in", ["the blue mug", "T"])) == ["M", "T"]
    assert column("sku", "products", where("name", "not_equals", "the blue mug")) == ["T"]
    draft = ask("object_init", schema_name="order", values={"items": [{"sku": "the blue mug"}]})
    assert "was read as the product 'M'" in notes(draft)
    assert ask("object_get", object_id=draft["objectId"])["data"] == {"items": [{"sku": "M"}]}
    assert "was read as the category" in notes(ask("search_products", category="tees"))
    count = ask("event_start", schema_name="stock_count")["logId"]
    count = ask("event_append", log_id=count, events=[{"sku": "the blue mug", "quantity": 1}])["logId"]
    assert ask("event_read", log_id=count)["events"][0]["data"]["sku"] == "M"


@one_engine
def test_a_filter_follows_its_product_to_a_new_id():
    shop_with(order(3, "2025-01-03", line("S", 4)))
    ask("dictionary_add", term="socks", namespace="product", value="S")
    tip = filtered("order_lines", where("sku", value="socks"))
    shop_with(product("S", id="9001"))
    assert ask("filter_execute", filter_id=tip, columns=["product_id"])["rows"] == [{"product_id": "9001"}]


@one_engine
def test_a_read_only_user_changes_nobody_elses_words():
    guest = tango_core.open_shop(read_only=True, user="guest").workspace
    term = NewTerm(term="tees", namespace="category", value="Mugs")
    assert guest.dictionary_add(term).term.scope == "personal" and meaning() == ("Shirts", "shared")
    with pytest.raises(NotAllowed, match="only personal"):
        guest.dictionary_add(term.model_copy(update={"scope": "workspace", "workspace_id": "team"}))


@one_engine
def test_narrower_scopes_shadow_wider_ones(monkeypatch):
    monkeypatch.setenv("WORKSPACE_ID", "Outlet")
    ask("dictionary_add", term="tees", namespace="category", value="Mugs")
    assert (meaning(), meaning(workspace_id="other")) == (("Mugs", "workspace"), ("Shirts", "shared"))
    assert ask("list_all_products", category="tees")["products"][0]["sku"] == "M"
    ask("dictionary_add", term="tees", namespace="category", value="Shirts", scope="personal")
    assert meaning() == ("Shirts", "personal")
    colleague = tango_core.open_shop(user="colleague").workspace
    assert colleague.dictionary_resolve(TermQuery(term="tees")).meanings[0].scope == "workspace"
    ask("dictionary_remove", term="tees", namespace="category")
    assert "It is in the personal one" in refusal("dictionary_remove", term="tees", namespace="category")


@one_engine
def test_the_shops_own_names_come_first_and_a_lost_meaning_is_an_error():
    assert "already names" in refusal("dictionary_add", term="mugs", namespace="category", value="Shirts")
    assert "already names" in refusal("dictionary_add", term="France", namespace="country", value="DE")
    assert "It has: Mugs, Shirts" in refusal("dictionary_add", term="x", namespace="category", value="Hats")
    assert (
        ask("dictionary_resolve", term="tee").items() >= {"resolved": False, "suggestions": ["tees"]}.items()
    )
    shop_with(product("T", category="Tops"))
    assert "no longer has" in refusal("sales_report", category="tees")
    shop_with(product("G", category="Tees"))
    assert (
        meaning() == ("Tees", "shop")
        and ask("list_all_products", category="tees")["products"][0]["sku"] == "G"
    )
