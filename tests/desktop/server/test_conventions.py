"""What every tool must do, checked through a real server in both protocol eras."""

import json
import re
import subprocess
import sys
from datetime import datetime

import jsonschema
import pytest

import tango_core
from tango_core import Fulfilment
from tango_desktop.server.toolsets import tools_in
from tests.calls import ERAS, ask, every_row, serving
from tests.examples import EXAMPLE_CALLS, SHOP_TOOLSETS
from tests.records import line, order, product, shop_with
from tests.support import tango

LEAKS = re.compile(r"Traceback|SELECT |sqlite|pydantic|\.py\b|/tmp/|/dev/shm/|shop\.db")

SHOPPERS_TOOLS = {tool.name for tool in tools_in(["storefront"])}


def keys_in(part):
    if isinstance(part, dict):
        for key, value in part.items():
            yield key
            yield from keys_in(value)
    elif isinstance(part, list):
        for item in part:
            yield from keys_in(item)


def check_reply(tool, result):
    text, reply = result.content[0].text, result.structured_content
    assert not result.is_error, text
    assert len(result.content) == 1 and json.loads(text) == reply
    assert len(text) <= 25_000 and len(json.dumps(reply)) <= 25_000
    jsonschema.validate(reply, tool.output_schema)
    header = reply.get("meta", reply)
    assert {"shop", "currency", "asOf", "notes"} <= header.keys()
    assert not [key for key in keys_in({**reply, "filters": None}) if "_" in key]
    if "count" in header:
        assert (header["nextCursor"] is None) == (header["count"] == header["totalMatches"])


def test_every_tool_has_an_example():
    assert set(EXAMPLE_CALLS) == {tool.name for tool in tools_in(SHOP_TOOLSETS)}


@pytest.mark.parametrize("era", ERAS)
def test_every_tool_keeps_the_conventions(era):
    with serving("--toolsets", ",".join(SHOP_TOOLSETS), era=era) as server:
        for tool in server.list_tools().tools:
            assert tool.title and tool.description
            assert not {"$ref", "$defs", "anyOf", "oneOf", "format"} & set(keys_in(tool.input_schema))
            spelling = "[a-zA-Z]+" if tool.name in SHOPPERS_TOOLS else "[a-z_]+"
            assert all(re.fullmatch(spelling, name) for name in tool.input_schema["properties"])
            jsonschema.validate(EXAMPLE_CALLS[tool.name], tool.input_schema)

            before = tango_core.open_shop().revision()
            result = server.call_tool(tool.name, EXAMPLE_CALLS[tool.name])
            check_reply(tool, result)
            assert "demo data" in result.content[0].text
            assert tool.annotations.read_only_hint == (tango_core.open_shop().revision() == before), tool.name
            assert tool.annotations.open_world_hint is False

            refusal = server.refusal(tool.name, **EXAMPLE_CALLS[tool.name], catgory="tech")
            assert "Unknown argument `catgory`" in refusal and not LEAKS.search(refusal)


def test_the_default_toolsets_fit_a_clients_budget():
    with serving() as server:
        tools = server.list_tools().tools
    described = [[tool.name, tool.description, tool.input_schema] for tool in tools]
    assert len(tools) <= 40 and len(json.dumps(described)) <= 30_000


def test_replies_stay_small_when_a_shops_text_is_long():
    def long(word, number):
        return f"{word}{number} " + "жё漢 " * 60

    products = [
        product(
            f"S{n}",
            stock=1,
            cost=1,
            title=long("t", n),
            vendor=long("v", n),
            category=long("c", n),
            description="д" * 9000,
        )
        for n in range(150)
    ]
    orders = [
        order(
            n,
            f"{2020 + n % 5}-{1 + n % 12:02}-05",
            *(line(f"S{(n + k) % 150}") for k in range(3)),
            customer=long("k", n % 90),
            country="DE",
            status="pending" if n % 2 else "shipped",
        )
        for n in range(400)
    ]
    steps = [Fulfilment("picking", datetime(2024, 1, 2, n % 24), error=long("e", n)) for n in range(200)]
    lines = (line(f"S{n % 150}") for n in range(900))
    shop_with(*products, *orders, order("big", "2024-01-01", *lines, status="pending", fulfilments=steps))
    for_a_sandbox = "simulate_order_placement", "reset_demo_state", "place_order"
    calls = {
        name: {"order_id": "big"} if "order_id" in example else {}
        for name, example in EXAMPLE_CALLS.items()
        if name not in for_a_sandbox
    }
    every_product = [{"sku": f"S{n}", "quantity": 1} for n in range(150)]
    calls |= {
        "draft_product_copy": {"sku": "S1"},
        "find_orders": {"order_id": "big"},
        "list_flagged_orders": {"include_old": True, "limit": 1000},
        "search_products": {"limit": 1000},
        "check_availability": {"productId": "S1"},
        "get_customers_by_country": {"country": "DE"},
        "sales_report": {
            "group_by": "product",
            "limit": 1000,
            "from": "2023-01-01",
            "compare": "previous_year",
        },
        "explain_sales_change": {"from": "2023-01-01", "limit": 25},
        "customer_report": {"limit": 50},
        "get_top_selling_products": {"limit": 1000},
        "smart_restock_predictor": {"threshold": 5},
        "forecast_demand": {"limit": 1000},
        "plan_purchases": {"cover_days": 365, "budget": 100},
        "create_purchase_order": {
            "supplier": long("v", 0)[:200],
            "lines": every_product,
            "note": "漢" * 1000,
        },
        "list_purchase_orders": {"purchase_order_id": "1"},
        "receive_purchase_order": {"purchase_order_id": "1"},
        "update_products": {"products": [{"sku": each["sku"], "cost": 2} for each in every_product]},
    }
    with serving("--toolsets", ",".join(SHOP_TOOLSETS)) as server:
        for tool in server.list_tools().tools:
            if tool.name in calls:
                check_reply(tool, server.call_tool(tool.name, calls[tool.name]))
    assert len({row["id"] for row in every_row("list_all_products", "products")}) == 150
    assert len({row["id"] for row in every_row("find_orders", "orders", from_="2024-01-01")}) == 81


def test_wrong_calls_say_how_to_fix_them():
    with serving() as server:
        for tool, arguments, advice in [
            ("draft_product_copy", {"sku": "NOPE"}, "list_all_products"),
            ("draft_product_copy", {}, "`sku` is required"),
            ("sales_report", {"from": "11/01/2025"}, "YYYY-MM-DD"),
            ("sales_report", {"from": "2025-02-30"}, "real date"),
            ("sales_report", {"from": 20250101}, "YYYY-MM-DD"),
            ("sales_report", {"start": "2025-01-01"}, "This tool takes from, to"),
            ("sales_report", {"group_by": "colour"}, "'product_family'"),
            ("sales_report", {"cursor": "p1", "group_by": "day"}, "leave `cursor` out"),
            ("get_revenue_for_period", {"from": "2025-01-02", "to": "2025-01-02"}, "must be before `to`"),
            ("get_low_stock_alerts", {"threshold": 0}, "greater than or equal to 1"),
            ("get_low_stock_alerts", {"threshold": "5"}, "valid integer"),
            ("list_all_products", {"search": "x" * 10**6}, "at most 200 characters"),
            ("find_orders", {"customer_name": "  "}, "at least one of"),
            ("sales_repot", {}, "sales_report"),
        ]:
            refusal = server.refusal(tool, **arguments)
            assert advice in refusal and len(refusal) < 600 and not LEAKS.search(refusal)


def test_a_blank_filter_is_absent_and_no_match_is_a_success():
    blank = ask("list_all_products", category="  ")
    assert (blank["filters"]["category"], blank["count"]) == (None, 60)
    assert ask("list_all_products", category="no such")["count"] == 0


def test_toolsets_can_be_chosen():
    with serving("--toolsets", "analytics") as server:
        assert len(server.list_tools().tools) == 8
        assert "`reports` in `--toolsets`" in server.refusal("sales_report")
        assert server.list_prompts().prompts == []
    assert "Choose from core" in tango("serve", "--toolsets", "cor", code=1).stderr


def test_listing_tools_loads_nothing_heavy():
    listing = (
        "import sys; from tango_desktop.cli import app; from tango_desktop.server import protocol, toolsets;"
        "[protocol._described(tool) for tool in toolsets.tools_in(toolsets.choose_toolsets('all'))];"
        "print(*sorted({'sqlalchemy', 'numpy', 'babel', 'alembic', 'PIL', 'pystray'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True).stdout
        == "\n"
    )
