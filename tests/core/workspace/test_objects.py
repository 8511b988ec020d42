"""Drafts: patching, checking and applying."""

import json

import pytest

import tango_core
from tango_core import NotAllowed
from tango_core.workspace.models.objects import NewObject, ObjectQuery
from tests.calls import ask, every_row, notes
from tests.core.workspace.steps import refusal, rows
from tests.records import line, order, product, shop_with

one_engine = pytest.mark.one_engine


def draft(schema, **values):
    return ask("object_init", schema_name=schema, values=values)["objectId"]


def errors(tip):
    return {each["path"]: each["message"] for each in ask("object_validate", object_id=tip)["errors"]}


def products():
    return rows("products", columns=["sku", "name", "price", "cost", "stock"])


def test_a_draft_is_applied_once_and_undone_whole():
    shop_with(product("A", stock=1, cost=2.5, supplier="North"), product("B", supplier="North"))
    tip = draft("Purchase order", lines=[{"sku": "a", "quantity": 4}, {"sku": "Article B", "quantity": 1}])
    assert ask("object_resolve", object_id=tip)["effect"] == (
        "Make a purchase order for 5 units from North, costing 10.00 USD and an unknown amount for "
        "1 product: 4 × Article A, 1 × Article B."
    )
    first, again = (ask("object_apply", object_id=tip) for _ in range(2))
    assert (first["applied"], again["applied"], again["changeId"]) == (True, False, first["changeId"])
    later = ask("object_patch", object_id=tip, operations=[{"op": "remove", "path": "/lines/1"}])["objectId"]
    assert "Undo that first" in refusal("object_apply", object_id=later)
    ask("undo_change", change_id=first["changeId"])
    assert ask("list_purchase_orders")["count"] == 0
    assert ask("object_apply", object_id=later)["summary"].endswith("for 4 units from North")


def test_a_new_product_outlives_an_import_with_what_was_entered_and_can_be_undone():
    shop_with(product("A"))
    before = products()
    applied = ask("object_apply", object_id=draft("product", sku="N", name="New", price=5, cost=2, stock=3))
    assert products() == [*before, {"sku": "N", "name": "New", "price": 5, "cost": 2, "stock": 3}]
    ask("undo_change", change_id=applied["changeId"])
    assert products() == before
    ask("object_apply", object_id=draft("product", sku="N", name="New", price=5, cost=2))
    shop_with(product("N", 6, title="Newer"))
    assert products()[1] == {"sku": "N", "name": "Newer", "price": 6, "cost": 2, "stock": None}


@one_engine
def test_a_new_product_hides_none_that_are_known_only_from_orders():
    shop_with(order(1, "2025-01-01", line("A")))
    ask("object_apply", object_id=draft("product", sku="N", name="New"))
    assert [each["sku"] for each in ask("list_all_products")["products"]] == ["A", "N"]


@one_engine
def test_drafts_are_checked_against_the_shop():
    shop_with(product("A", stock=1))
    assert errors(
        draft("purchase_order", lines=[{"sku": "A", "quantity": 1}, {"sku": "Z", "quantity": 1}])
    ).keys() == {"/lines/1/sku"}
    assert "listed twice" in errors(draft("purchase_order", lines=[{"sku": "A", "quantity": 1}] * 2))[""]
    assert (
        "insufficient stock"
        in errors(draft("order", customer_name="x", items=[{"sku": "A", "quantity": 2}]))[""]
    )
    assert "give its `name`" in errors(draft("product", sku="typo", cost=1))[""]
    assert "That SKU is Article A" in errors(draft("product", sku="A", name="Another"))[""]
    assert "`cost`" in errors(draft("product", sku="A", cost=1e15))[""]
    revision, invalid = tango_core.open_shop().revision(), draft("product", sku="A", cost="cheap")
    for tool in ("object_resolve", "object_apply"):
        assert "At '/cost'" in refusal(tool, object_id=invalid)
    priced = ask("object_apply", object_id=draft("order", customer_name="x", items=[{"sku": "A"}]))
    assert (priced["applied"], priced["result"]["persisted"], priced["result"]["receipt"]["totalAmount"]) == (
        False,
        False,
        10,
    )
    assert tango_core.open_shop().revision() == revision


@one_engine
def test_a_saved_order_is_placed_again_and_says_beforehand_what_it_will_do():
    shop_with(product("A", case_pack=6))
    tip = ask("object_init", schema_name="purchase_order", values={"reference": "December"})["objectId"]
    appending = {"op": "add", "path": "/lines/-", "value": {"sku": "A", "quantity": 5}}
    tip = ask("object_patch", object_id=tip, operations=[appending])["objectId"]
    assert "Not whole packs" in notes(ask("object_validate", object_id=tip))
    ask("object_apply", object_id=tip)
    ask("object_save", object_id=tip, name="usual")
    assert "'usual' still means" in notes(ask("object_patch", object_id="usual", values={"note": "x"}))
    assert "no `reference`" in notes(ask("object_from_saved", name="usual", alias="again"))
    assert ask("object_resolve", object_id="again")["effect"].startswith("Nothing: this repeats PO-0001")
    ask("object_patch", object_id="again", values={"reference": "January"})
    assert ask("object_apply", object_id="again")["summary"].startswith("Made PO-0002")


@one_engine
def test_an_order_that_a_reset_removed_can_be_placed_again():
    tip = draft("order", customer_name="x", items=[{"sku": "prod_001"}])
    ask("object_apply", object_id=tip)
    ask("reset_demo_state")
    assert ask("object_apply", object_id=tip)["applied"]


@one_engine
def test_cents_are_multiples_of_a_cent(configure):
    configure("schemas/bill.json", {"additionalProperties": {"multipleOf": 0.01}})
    assert errors(draft("bill", whole=19.99, broken=19.991)).keys() == {"/broken"}


@one_engine
def test_read_only_drafts_but_does_not_apply():
    workspace = tango_core.open_shop(read_only=True).workspace
    tip = workspace.object_init(
        NewObject(schema_name="product", values={"sku": "prod_001", "cost": 1})
    ).object_id
    assert workspace.object_resolve(ObjectQuery(object_id=tip)).effect.endswith("set cost to 1.0.")
    with pytest.raises(NotAllowed, match="read-only"):
        workspace.object_apply(ObjectQuery(object_id=tip))


@one_engine
@pytest.mark.parametrize(
    ("operation", "advice"),
    [
        ({"op": "replace", "path": "/lines/5", "value": 1}, "`operations.0` cannot replace"),
        ({"op": "add", "path": "/missing/0", "value": 1}, "cannot add"),
        ({"op": "add", "path": "/note/x", "value": 1}, "cannot add"),
        ({"op": "remove", "path": "/note/0"}, "cannot remove"),
        ({"op": "remove", "path": "/lines/-"}, "cannot remove"),
        ({"op": "add", "path": "lines", "value": 1}, "starts with a slash"),
        ({"op": "add", "path": "/a"}, "needs a `value`"),
        ({"op": "add", "path": "/lines/0", "value": json.loads("[" * 15 + "]" * 15)}, "at most 16 levels"),
    ],
)
def test_a_patch_that_fails_changes_nothing(operation, advice):
    ask("object_init", schema_name="purchase_order", values={"lines": [], "note": "x"}, alias="po")
    assert advice in refusal("object_patch", object_id="po", values={"note": "y"}, operations=[operation])
    assert ask("object_get", object_id="po")["data"] == {"lines": [], "note": "x"}


@one_engine
def test_a_users_schema_gives_errors_defaults_and_a_diff(configure):
    part = {"properties": {"size": {"enum": ["S", "M"]}, "gift": {"default": False}}}
    configure(
        "schemas/Gift Box.json",
        {
            "required": ["to"],
            "properties": {"parts": {"items": {"$ref": "#/$defs/part"}}},
            "$defs": {"part": part},
        },
    )
    first = draft("gift_box", parts=[{"size": "L"}], old=1)
    assert errors(first) == {
        "": "'to' is a required property",
        "/parts/0/size": "'L' is not one of ['S', 'M']",
    }
    tip = ask("object_patch", object_id=first, values={"to": "x", "old": None, "parts": [{"size": "S"}]})[
        "objectId"
    ]
    assert [tuple(each.values()) for each in ask("object_validate", object_id=tip)["diff"]] == [
        ("/parts/0/size", "changed", "L", "S"),
        ("/old", "removed", 1, None),
        ("/to", "added", None, "x"),
    ]
    assert ask("object_resolve", object_id=tip)["data"] == {
        "parts": [{"size": "S", "gift": False}],
        "to": "x",
    }
    assert "Only these can be applied" in refusal("object_apply", object_id=tip)


@one_engine
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"properties": {"a": {"type": "txt"}}}, "schemas/s.json, at `properties.a.type`"),
        (
            {"properties": {"a": {"$ref": "other.json"}}},
            "at `properties.a.$ref`: it must point into this file",
        ),
        ({"properties": {"a": {"pattern": "("}}}, "at `properties.a.pattern`"),
        ('{"type": ', "schemas/s.json: it is not JSON"),
    ],
)
def test_a_mistake_in_a_schema_names_the_file_and_key(content, message, configure):
    configure("schemas/s.json", content)
    assert message in refusal("object_init", schema_name="s")
    assert message in ask("object_about")["available"][-1]["description"]


@one_engine
def test_a_long_draft_comes_in_pages():
    lines = [{"sku": f"S{n}", "quantity": 0} for n in range(900)]
    tip = draft("purchase_order", lines=lines, note="short")
    whole, checked = ask("object_get", object_id=tip), ask("object_validate", object_id=tip)
    assert whole["data"]["note"] == "short" and "such as /lines" in notes(whole)
    assert every_row("object_get", "data", object_id=tip, path="/lines", limit=200) == lines
    assert checked["errorCount"] == 900 and len(json.dumps(checked)) <= 25_000
