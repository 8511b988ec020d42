"""The smoke test. Its lists come from the source, so a new import, file, tool or command joins it unasked."""

import ast
import os
import shlex
import sys
from pathlib import Path

import anyio
import pytest
import typer
from anyio.from_thread import start_blocking_portal

from tango_desktop.cli.app import app
from tango_desktop.views import VIEWS
from tests.calls import Served
from tests.desktop.assistant.scripted import calls, says, scripted_model
from tests.desktop.tray.steps import claude
from tests.examples import EXAMPLE_CALLS, SHOP_TOOLSETS
from tests.packaging.commands import FILES, RUN_ELSEWHERE, RUNS, command_names
from tests.packaging.program import NEEDS_THE_BUILD, run
from tests.platforms.books import Books
from tests.platforms.shopify import FakeShopify
from tests.platforms.stripe import FakeStripe
from tests.platforms.woocommerce import FakeWooCommerce
from tests.serving_http import serving_http
from tests.support import ROOT, TANGO
from tests.terminal import terminal
from tests.workspace_examples import replay_examples

pytestmark = NEEDS_THE_BUILD
SOURCES = [
    path.relative_to(ROOT)
    for path in ROOT.glob("tango_*/**/*")
    if path.is_file() and "__pycache__" not in path.parts
]


def every_import():
    for path in (path for path in SOURCES if path.suffix == ".py"):
        if path.stem != "__main__" and "migrations" not in path.parts:
            yield ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from (f"{node.module}:{alias.name}" for alias in node.names)


@pytest.fixture
def without_python(home):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return variables | {"PATH": str(home)}


def test_whatever_loads_from_source_loads_in_the_build_and_so_do_the_migrations(program, without_python):
    # GTK needs its version chosen and a screen. The tests that click on the tray load it.
    wanted = " ".join(sorted({name for name in every_import() if not name.startswith("gi.")}))
    launcher = [sys.executable, ROOT / "packaging" / "launcher.py"]
    excused = {line.split()[0] for line in run(*launcher, "--self-check", typed=wanted).splitlines()}
    assert len(excused) < wanted.count(" ") / 20

    report = run(program, "--self-check", typed=f"{wanted} not_shipped", env=without_python)
    missing = [line for line in report.splitlines() if line.split()[0] not in excused]
    assert [line.split()[0] for line in missing] == ["duckdb", "not_shipped"], missing


def test_every_data_file_and_migration_is_shipped(program):
    files = [path for path in SOURCES if path.suffix != ".py" or "migrations" in path.parts]
    assert Path("tango_core/store/migrations/env.py") in files
    assert [path for path in files if not (program.parent / "_internal" / path).is_file()] == []


def test_every_tool_answers_as_it_does_from_source(program, without_python, home):
    toolsets = ",".join(SHOP_TOOLSETS)

    async def everything(command, *arguments):
        env = without_python if command == program else dict(os.environ)
        env = env | {"TANGO_DATA_DIR": str(home / Path(command).stem)}
        entry = {"command": str(command), "args": [*arguments, "serve", "--toolsets", toolsets], "env": env}
        async with claude(entry) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == set(EXAMPLE_CALLS)
            replies = {}
            # Writes come last and only have to succeed: they make up ids from the time.
            for tool in sorted(tools, key=lambda tool: not tool.annotations.read_only_hint):
                result = await client.call_tool(tool.name, EXAMPLE_CALLS[tool.name])
                assert not result.is_error, (tool.name, result.content)
                if tool.annotations.read_only_hint:
                    replies[tool.name] = without_times(result.structured_content)
            for resource in (await client.list_resources()).resources:
                assert (await client.read_resource(resource.uri)).contents
            for uri in (tool.meta["ui"]["resourceUri"] for tool in tools if tool.name in VIEWS):
                replies[uri] = (await client.read_resource(uri)).contents
            return tools, replies, (await client.list_prompts()).prompts

    assert anyio.run(everything, program) == anyio.run(everything, *TANGO)


def test_the_workspaces_examples_run(program, without_python):
    entry = {"command": str(program), "args": ["serve", "--toolsets", "all"], "env": without_python}
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(claude(entry)) as client:
        served = Served(portal, client)
        called = replay_examples(lambda tool, arguments: served.ask(tool, **arguments))
        assert called == {tool.name for tool in served.list_tools().tools} - EXAMPLE_CALLS.keys()


def without_times(value):
    """The two servers are not asked in the same second."""
    if isinstance(value, dict):
        return {name: without_times(each) for name, each in value.items() if not name.endswith(("At", "Of"))}
    return [without_times(each) for each in value] if isinstance(value, list) else value


def test_every_command_has_a_run():
    names = set(command_names(typer.main.get_command(app))) - set(RUN_ELSEWHERE)
    unused = [name for name in names if not any(f"{line} ".startswith(f"{name} ") for line, _ in RUNS)]
    assert unused == [], "add a line to tests/packaging/commands.py"


def test_every_command_works(program, without_python, home):
    for name, content in FILES.items():
        (home / name).write_bytes(content)
    for line, expected in RUNS:
        assert expected in run(program, *shlex.split(line), cwd=home, env=without_python), line


def test_ask_starts_its_own_server(program, without_python):
    with scripted_model() as model:
        model.will(calls("get_order", order_id="ord_pick_002"), says("It is stuck."))
        printed = run(program, "ask", "why?", "--endpoint", model.url, env=without_python)
    assert "It is stuck." in printed and "stuck_in_picking" in model.results()[0]


def test_it_serves_over_http(program, without_python):
    token = run(program, "token", "create", "anna", env=without_python).strip()
    with serving_http(command=[program], base_env=without_python) as server:
        for path in ("/mcp", "/sse"):
            with server.connect(token, path=path) as client:
                assert client.ask("get_shop_status")["products"] == 60


def test_a_shop_lives_on_postgresql(program, without_python, request):
    url = os.environ.get("TESTS_DATABASE_URL")
    if not url and sys.platform != "linux":
        pytest.skip("the tests start PostgreSQL only on Linux; set TESTS_DATABASE_URL")
    url = url or request.getfixturevalue("postgresql").new_address()
    env = without_python | {"TANGO_DATABASE_URL": url}
    assert "sandbox" in run(program, "demo", "--orders", "50", env=env)
    assert "Added 'team'" in run(program, "shop", "add", "team", typed=url, env=without_python)


def test_each_platform_syncs(program, without_python):
    for kind in (FakeShopify, FakeWooCommerce, FakeStripe):
        with kind(Books(orders=3, families=1)) as fake:
            # Stripe's refusal is read by a part of its SDK that nothing else loads.
            fake.forbidden, env = {"account"}, without_python | fake.environment
            assert "Orders: 3 new" in run(program, "link", fake.name, "--url", fake.url, env=env)
            if kind is FakeStripe:
                assert "Nothing new" in run(program, "sync", "stripe", env=env)
    assert "data stays" in run(program, "unlink", "stripe", env=without_python)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_dashboard_runs(program, without_python):
    with terminal([program], without_python) as screen:
        screen.skip_the_first_start()
        screen.wait_for("Net sales by day", r"\d products? to order", r"\$\d")
        for key, words in [("2", "Why it changed"), ("7", "Claude Desktop"), ("\x10", "Go to Sales")]:
            screen.press(key)
            screen.wait_for(words)
        screen.press("\x11")
        assert screen.exit_code() == 0
