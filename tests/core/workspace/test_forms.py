"""Forms: branches, stale answers, and the two built-in ones."""

from datetime import datetime
from decimal import Decimal

import pytest

from tango_core import Refund
from tests.calls import ask, notes
from tests.core.workspace.steps import refusal, rows
from tests.records import line, order, product, shop_with

pytestmark = pytest.mark.one_engine
SURVEY = [
    {"id": "kind", "text": "Kind?", "type": "choice", "options": ["Gift wrap", "plain"]},
    {
        "id": "boxes",
        "text": "Boxes?",
        "type": "integer",
        "minimum": 1,
        "when": {"question": "kind", "value": "gift wrap"},
    },
    {
        "id": "by",
        "text": "By?",
        "type": "date",
        "when": {"question": "boxes", "operator": "greater_than", "value": 5},
    },
    {"id": "note", "text": "Note?", "optional": True},
]


def answer(**answers):
    reply = ask("form_answer", form_id="f", answers=answers)
    return [each["id"] for each in reply["nextQuestions"]], reply["stale"]


def refused(**answers):
    return refusal("form_answer", form_id="f", answers=answers)


def test_answers_on_a_branch_that_was_left_turn_stale(configure):
    configure("forms/survey.json", {"questions": SURVEY})
    ask("form_init", form_name="survey", alias="f")
    assert "depends on the answer to `kind`" in refused(boxes=2)
    assert answer(kind="GIFT_WRAP", boxes="6") == (["by", "note"], [])
    assert "cannot be skipped" in refusal("form_skip", form_id="f", question_id="by")
    assert "Answer or skip: by, note" in refusal("form_resolve", form_id="f")
    answer(by="2027-01-02")
    assert ask("form_skip", form_id="f", question_id="note")["complete"]
    assert answer(kind="plain") == ([], ["boxes", "by"])
    assert (
        ask("form_resolve", form_id="f").items()
        >= {"answers": {"kind": "plain"}, "skipped": ["note"]}.items()
    )
    assert [each["id"] for each in ask("form_back", form_id="f")["nextQuestions"]] == ["kind"]
    assert answer(kind="gift wrap") == ([], [])
    assert ask("form_resolve", form_id="f")["answers"] == {
        "kind": "Gift wrap",
        "boxes": 6,
        "by": "2027-01-02",
    }
    for wrong, advice in (
        ({"boxes": 0}, "at least 1"),
        ({"boxes": 1.5}, "a whole number"),
        ({"by": "1/2/27"}, "YYYY-MM-DD"),
        ({"kind": "x"}, "one of: Gift wrap"),
        ({"box": 1}, "no question 'box'"),
        ({"note": " "}, "takes text"),
    ):
        assert advice in refused(**wrong)


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"id": "kind"}, "id"),
        ({"type": "colour"}, "type"),
        ({"type": "choice"}, "options"),
        ({"maximum": 0}, "minimum"),
        ({"optinal": True}, "optinal"),
        ({"when": {"question": "note", "value": "x"}}, "when.question"),
        ({"when": {"question": "kind", "value": "gift"}}, "when.value"),
        ({"when": {"question": "kind", "operator": "less_than", "value": 1}}, "when.operator"),
    ],
)
def test_a_mistake_in_a_form_names_the_file_and_key(change, key, configure):
    configure("forms/survey.json", {"questions": [SURVEY[0], SURVEY[1] | change, SURVEY[3]]})
    assert f"forms/survey.json, at `questions.1.{key}`" in refusal("form_init", form_name="survey")


def test_a_return_is_checked_against_its_order():
    refunded = {"total": Decimal(30), "refunds": [Refund(Decimal(5), datetime(2025, 1, 2))]}
    shop_with(
        order("#1", "2025-01-01", line("A", 2), line("B"), **refunded),
        order("#2", "2025-01-01", line("C")),
        order("#3", "2025-01-01", status="cancelled"),
    )
    ask("form_init", form_name="return_intake", alias="f")
    assert "There is no order" in refused(order="9") and "cancelled" in refused(order=3)
    assert "Answer `order` first" in refused(items=["A"])
    answer(order=1, reason="changed mind", resellable="yes", resolution="refund", note="None")
    assert "not on order #1" in refused(items=["C"]) and "Give the `quantity`" in refused(items=["A"])
    assert "has 2 units" in refused(items=[{"sku": "A", "quantity": 3}])
    assert "Only 25.00 USD" in refused(amount=25.01)
    assert answer(items=[{"sku": "a", "quantity": 2}, "Article B"], amount=25) == ([], [])
    assert [each["quantity"] for each in ask("form_resolve", form_id="f")["answers"]["items"]] == [2, 1]
    said = notes(ask("form_resolve", form_id="f"))
    assert "sold for 30.00 USD" in said and "5.00 USD of the order was refunded before" in said
    assert "Only supplier_setup" in refusal("form_apply", form_id="f")
    assert answer(order="2") == (["items", "amount"], [])


def test_a_return_mentions_an_earlier_credit_note_and_an_amount_above_the_items():
    shop_with(
        order("1", "2025-01-01", line("A", 3), line("A", -2), line("B", 1, 90), customer="c"),
        order("C1", "2025-01-02", line("A", -1), customer="c"),
    )
    ask("form_init", form_name="return_intake", alias="f")
    said = notes(
        ask(
            "form_answer",
            form_id="f",
            answers={"order": 1, "items": "A", "resolution": "refund", "amount": 50},
        )
    )
    assert "sold for 10.00 USD" in said
    assert "credited for such an item, on C1" in said and "The amount is more than that" in said


def test_a_new_supplier_replaces_the_old_ones_terms_or_says_which_stay():
    shop_with(product("A", case_pack=24, min_order=48, lead_time_days=30))
    ask("form_init", form_name="supplier_setup", alias="f")
    answer(supplier="Other", products=["A"], lead_time_days=9, sells_in_packs=False)
    ask("form_skip", form_id="f", question_id="min_order")
    assert "minimum order stays for Article A (48)" in notes(ask("form_resolve", form_id="f"))
    ask("form_apply", form_id="f")
    assert rows("products", columns=["case_pack", "lead_time_days"]) == [
        {"case_pack": 1, "lead_time_days": 9}
    ]


def test_a_supplier_is_set_up_as_one_change_without_the_stale_answers():
    shop_with(product("A"), product("B"))
    ask("form_init", form_name="supplier_setup", alias="f")
    answer(supplier="North", products=["A"], lead_time_days=9, sells_in_packs=True, case_pack=6, min_order=10)
    answer(sells_in_packs=False)
    ask("form_apply", form_id="f")
    columns = ["supplier", "lead_time_days", "case_pack", "min_order"]
    assert [list(row.values()) for row in rows("products", columns=columns)] == [
        ["North", 9, None, 10],
        [None] * 4,
    ]
    ask("undo_change")
    assert [list(row.values()) for row in rows("products", columns=columns)] == [[None] * 4] * 2
