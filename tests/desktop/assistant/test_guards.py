import io

import pytest

from tango_desktop.assistant.guards import orders_named
from tests.calls import ask
from tests.desktop.assistant.scripted import calls, says
from tests.support import tango_here, tango_json


@pytest.mark.parametrize(
    ("question", "orders"),
    [
        ("Why is ORD_PICK_002 stuck?", "ord_pick_002"),
        ("where's #1042? Escalate 1042.", "1042"),
        ("has order 7 waited 120 hours, since 2026-03-01?", "7"),
        ("is C536379 late", "c536379"),
        ("orders 12 and 13", "12 13"),
        ("1042,1043 or #EU-7", "1042 1043 eu-7"),
        ("escalate 5 orders", ""),
        ("the top 100 in 2026, or March 2025, over $1042 or 1,500.00", ""),
        ("escalate whatever is stuck", ""),
    ],
)
def test_the_orders_that_a_question_names(question, orders):
    assert orders_named(question) == set(orders.split())


@pytest.mark.parametrize(
    ("question", "order", "outcome", "words"),
    [
        ("why is ord_pick_002 stuck?", "ord_pick_002", "ok", '"created":true'),
        ("why is ord_clean_001 stuck?", "ord_clean_001", "error", "blocked"),
        ("why is ord_clean_001 stuck?", "ord_pick_002", "refused", "only the order in the question"),
        ("escalate everything", "ord_pick_002", "refused", "exactly one"),
        ("escalate ord_pick_002 and ord_pack_003", "ord_pick_002", "refused", "exactly one"),
    ],
)
def test_only_the_one_order_asked_about_is_escalated(model, in_memory, question, order, outcome, words):
    model.will(calls("create_escalation", order_id=order), says("Done"))
    assert tango_json("ask", question, "--json")["calls"][0]["outcome"] == outcome
    assert words in model.results()[0]
    assert ask("create_escalation", order_id="ord_pick_002")["created"] == (outcome != "ok")


def test_read_only_offers_no_write(model, in_memory):
    model.will(calls("create_escalation", order_id="ord_pick_002"), says("Done"))
    tango_here("ask", "escalate ord_pick_002", "--read-only")
    assert "There is no tool" in model.results()[0]


@pytest.mark.parametrize(
    ("terminal", "typed", "runs"), [(True, "y\n", True), (True, "\n", False), (False, "y\n", False)]
)
def test_another_write_needs_a_yes_on_a_terminal(model, in_memory, monkeypatch, terminal, typed, runs):
    class Stream(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr("tests.support.io", type("io", (), {"StringIO": Stream}))
    monkeypatch.setattr("sys.stdin", Stream(typed))
    model.will(calls("reset_demo_state"), says("Done"))
    done = tango_here("ask", "start afresh")
    assert ("Allow it?" in done.stderr) == terminal
    assert ("Not run" in model.results()[0]) == ("changed nothing" in done.stdout) == (not runs)
    assert ("reset_demo_state" in tango_here("activity").stdout) == runs


def test_a_workspace_step_needs_no_yes_but_saving_a_name_does(model, in_memory):
    model.will(
        calls("filter_init", table="orders", alias="all"),
        calls("filter_save", filter_id="all", name="All"),
        says("Done"),
    )
    tango_here("ask", "save a view of all orders", "--toolsets", "filter")
    assert ["Not run" in result for result in model.results()] == [False, True]
