import hashlib

from tango_core.shops.locations import shop_file, shops_dir
from tests.calls import ask, serving
from tests.examples import EXAMPLE_CALLS, SHOP_TOOLSETS
from tests.records import order, product, shop_with

SQL_SHAPED = [
    "'; DROP TABLE orders; --",
    '" OR 1=1; DELETE FROM products; --',
    "%'); ATTACH 'x.db' AS x; --",
    "\x00",
]


def sha256(shop):
    return hashlib.sha256(shop_file(shop).read_bytes()).hexdigest()


def test_no_call_changes_the_file():
    ask("get_shop_status")
    before = sha256("demo")
    with serving("--read-only", "--toolsets", ",".join(SHOP_TOOLSETS)) as server:
        tools = server.list_tools().tools
        assert all(tool.annotations.read_only_hint for tool in tools)
        for tool in tools:
            server.ask(tool.name, **EXAMPLE_CALLS[tool.name])
            texts = [
                name for name, kind in tool.input_schema["properties"].items() if kind["type"] == "string"
            ]
            for name in texts:
                for text in SQL_SHAPED:
                    result = server.call_tool(tool.name, EXAMPLE_CALLS[tool.name] | {name: text})
                    assert "did not expect" not in result.content[0].text, (tool.name, name, text)
        for writer in EXAMPLE_CALLS.keys() - {tool.name for tool in tools}:
            assert "read-only" in server.refusal(writer, **EXAMPLE_CALLS[writer])
        assert server.ask("get_shop_status")["orders"] == 4000
    assert sha256("demo") == before


def test_it_makes_no_demo_on_disk():
    with serving("--read-only") as server:
        assert server.ask("get_shop_status")["products"] == 60
    assert not shops_dir().exists()


def test_it_sees_what_others_import():
    shop_with(product("A"), order(1, "2025-01-01"))
    with serving("--read-only") as server:
        assert server.ask("get_shop_status")["orders"] == 1
        shop_with(order(2, "2025-01-02"))
        assert server.ask("get_shop_status")["orders"] == 2
