import json

import pytest

from tango_desktop.assistant.request_size import RESULT_CHARACTERS
from tests.desktop.assistant.scripted import KEY, call, calls, fails, says, sends
from tests.support import tango_here, tango_json

pytestmark = pytest.mark.usefixtures("in_memory")


def test_malformed_calls_go_back_to_the_model(model):
    broken = [
        call("get_shop_status", '{"a": '),
        call("get_shop_status", "[1]"),
        call("get_shop_state", "{}"),
        call("get_low_stock_alerts", '{"treshold": 3}'),
        {"id": "x", "function": None},
        7,
    ]
    model.will(sends(*broken), fails(400, "Failed to call a function.", "tool_use_failed"), says("Sorry"))
    transcript = tango_json("ask", "hello", "--json")
    assert [step["outcome"] for step in transcript["calls"]] == ["error"] * 7
    assert "not from your shop" in transcript["notes"][0]
    expected = ["JSON object", "JSON object", "get_shop_status", "treshold", "no tool", "no tool"]
    assert all(words in result for words, result in zip(expected, model.results(), strict=True))
    _, _, asked, *results, last = model.requests[-1]["messages"]
    assert "Failed to call a function" in last["content"]
    ids = [made["id"] for made in asked["tool_calls"]]
    assert ids == [result["tool_call_id"] for result in results] and len(set(ids)) == 6
    assert all(isinstance(json.loads(made["function"]["arguments"]), dict) for made in asked["tool_calls"])


def test_calls_without_an_id_or_with_an_object_for_text_run(model):
    loose = [call("get_shop_status", "", None), call("get_low_stock_alerts", {"threshold": 1}, None)]
    model.will(sends(*loose), says([{"type": "text", "text": "Fine"}], finish="length"))
    transcript = tango_json("ask", "hello", "--json")
    assert [step["outcome"] for step in transcript["calls"]] == ["ok", "ok"]
    assert transcript["answer"] == "Fine" and "cut short" in transcript["notes"][0]


def test_rounds_and_calls_are_limited(model):
    model.will(sends(*[call("nothing", "{}")] * 30), *[calls("nothing")] * 12)
    done = tango_here("ask", "hello", "--json", code=1)
    transcript = json.loads(done.stdout)
    assert len(model.requests) == 10 and "no answer in 10 rounds" in done.stderr
    assert transcript["answer"] is None and len(transcript["calls"]) == 8 + 9


def test_a_long_reply_loses_rows_and_says_so(model):
    model.will(calls("list_all_products"), says("Many"))
    whole = tango_json("ask", "hello", "--json")["calls"][0]["result"]
    [text] = model.results()
    sent = json.loads(text)
    assert len(text) <= RESULT_CHARACTERS and "shortened" in sent and "nextCursor" not in sent
    assert (sent["notes"], sent["totalMatches"]) == (whole["notes"], whole["totalMatches"])
    assert 0 < len(sent["products"]) < len(whole["products"])


def test_the_models_text_carries_no_escape_and_no_key(model, monkeypatch):
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    model.will(sends(call("\x1b[2J", "\x1b[2J")), says(f"\x1b[31mRed {KEY}"))
    printed = tango_here("ask", "hello").stdout
    assert "Red" in printed and "\x1b" not in printed and KEY not in printed


def test_save_remembers_the_endpoint_and_model(model, monkeypatch):
    monkeypatch.delenv("TANGO_LLM_URL")
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    model.will(says("One"), says("Two"))
    tango_here("ask", "hello", "--endpoint", model.url, "--model", "small", "--save")
    # Were saving broken, this key would send the next question to Groq.
    monkeypatch.delenv("GROQ_API_KEY")
    assert model.host in tango_here("ask", "hello").stderr
    assert model.requests[1]["model"] == "small" and model.keys == [None, None]
