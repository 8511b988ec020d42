"""The workspace's toolsets through real servers."""

import json
import re

import jsonschema

import tango_core
from tango_desktop.http.tokens import create_token
from tango_desktop.server.toolsets import WORKSPACE_TOOLSETS
from tests.calls import ask, serving
from tests.serving_http import serving_http
from tests.support import tango_here
from tests.workspace_examples import replay_examples

ALL_SIX = "--toolsets", ",".join(WORKSPACE_TOOLSETS)


def schemas_in(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from schemas_in(inner)


def test_the_examples_call_every_tool_and_tell_each_built_in_story():
    with serving(*ALL_SIX) as server:
        tools = {tool.name: tool for tool in server.list_tools().tools}

        def call(name, arguments):
            jsonschema.validate(arguments, tools[name].input_schema)
            before = tango_core.open_shop().revision()
            # The client checks the reply against the output schema.
            reply = server.ask(name, **arguments)
            assert (tango_core.open_shop().revision() != before) == name.endswith("_apply")
            assert "demo data" in reply["notes"][0] and not [key for key in reply if "_" in key]
            return reply

        assert replay_examples(call) == tools.keys()
    for tool in tools.values():
        assert tool.title and all(re.fullmatch("[a-z_]+", name) for name in tool.input_schema["properties"])
        assert not {"$ref", "$defs", "anyOf", "oneOf", "format"} & {
            key for each in schemas_in(tool.input_schema) for key in each
        }

    shop = tango_core.open_shop()
    for _ in range(5):
        shop.undo()
    assert ask("get_shop_status").items() >= {"products": 60, "orders": 4000}.items()
    assert ask("check_availability", productId="prod_001")["quantity"] == 42
    assert ask("list_purchase_orders")["count"] == 0


def test_service_type_picks_a_toolset_whose_state_outlives_a_read_only_server(tmp_path):
    (tmp_path / "schemas").mkdir()
    (tmp_path / "schemas" / "memo.json").write_text('{"required": ["text"]}')
    revision = tango_core.open_shop().revision()
    with serving("--read-only", "--config-dir", str(tmp_path), env={"SERVICE_TYPE": "object"}) as server:
        assert {tool.name.partition("_")[0] for tool in server.list_tools().tools} == {"object", "middleware"}
        tip = server.ask("object_init", schema_name="memo", values={"text": "kept"})["objectId"]
        assert "read-only" in server.refusal("object_apply", object_id=tip)
    assert ask("object_get", object_id=tip)["data"] == {"text": "kept"}
    assert tango_core.open_shop().revision() == revision


def test_the_config_folder_comes_from_the_option_or_the_variable(tmp_path, monkeypatch):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "ads.csv").write_text("day,spend\n2025-01-01,5\n")
    assert "spend" in tango_here("call", "filter_init", '{"table": "ads"}', "--config-dir", tmp_path).stdout
    printed = tango_here("connect", "--print", "--config-dir", tmp_path).stdout
    assert json.dumps(str(tmp_path)) in printed
    monkeypatch.setenv("STATEFUL_MCP_CONFIG_DIR", str(tmp_path))
    assert ask("filter_init", table="ads")["fields"] == {"day": "date", "spend": "number"}
    assert "does not exist" in tango_here("serve", "--config-dir", tmp_path / "missing", code=1).stderr
    monkeypatch.setenv("SERVICE_TYPE", "filters")
    assert "Correct SERVICE_TYPE" in tango_here("serve", code=1).stderr


def test_two_tokens_count_the_stock_apart_and_one_merges():
    tokens = create_token("counter"), create_token("helper", read_only=True)
    with (
        serving_http("--toolsets", "event") as server,
        server.connect(tokens[0]) as first,
        server.connect(tokens[1]) as second,
    ):
        first.ask(
            "event_save",
            log_id=first.ask("event_start", schema_name="stock_count")["logId"],
            name="count",
            scope="shared",
        )
        for person, sku in ((first, "prod_001"), (second, "prod_002")):
            tip = person.ask(
                "event_append", log_id="count", alias="mine", events=[{"sku": sku, "quantity": 7}]
            )["logId"]
        assert "another `session_id`, token" in first.refusal("event_read", log_id=tip)
        assert "read-only" in second.refusal("event_apply", log_id="mine")
        second.ask("event_save", log_id="mine", name="second half", scope="shared")
        first.ask(
            "event_merge_commit",
            merge_id=first.ask("event_merge", target_id="mine", source_ids=["second half"])["mergeId"],
        )
        assert [each["after"] for each in first.ask("event_apply", log_id="mine")["result"]["edits"]] == [
            7,
            7,
        ]
        assert second.ask("event_read", log_id="mine")["totalMatches"] == 1
