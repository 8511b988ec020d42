"""The official MCP Inspector, started from the config that `tango connect` writes."""

import json
import subprocess

import pytest

from tango_desktop import activity
from tests.asking import ask
from tests.desktop.clients.scene import config_path, outside_program, write
from tests.examples import COMES_AFTER, EXAMPLE_CALLS


@pytest.fixture(scope="module")
def data_folder(tmp_path_factory):
    """Shared, so that the demo is made once."""
    return tmp_path_factory.mktemp("data")


@pytest.fixture
def inspect(home, data_folder, monkeypatch):
    program, environment = outside_program("mcp-inspector", home)
    monkeypatch.setenv("TANGO_DATA_DIR", str(data_folder))

    def inspecting(*words, client="claude-desktop"):
        write(client, "--toolsets", "all")
        command = [program, "--cli", "--config", config_path(client), "--server", "tango", "--format", "json"]
        done = subprocess.run(
            [*command, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env=environment,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return inspecting


@pytest.mark.parametrize(("era", "client"), [("legacy", "claude-code"), ("modern", "cursor")])
def test_it_lists_every_tool_and_finds_no_fault_in_a_schema(era, client, inspect):
    listed = inspect("--method", "tools/list", "--strict", "--protocol-era", era, client=client)
    assert {tool["name"] for tool in listed["result"]["tools"]} == set(EXAMPLE_CALLS)
    assert not listed.get("schemaFindings")


@pytest.mark.parametrize(
    ("tool", "era"), [*((tool, "legacy") for tool in EXAMPLE_CALLS), ("get_low_stock_alerts", "modern")]
)
def test_it_calls(tool, era, inspect):
    if earlier := COMES_AFTER.get(tool):
        ask(earlier, **EXAMPLE_CALLS[earlier])
    call = [
        "--method",
        "tools/call",
        "--tool-name",
        tool,
        "--tool-args-json",
        json.dumps(EXAMPLE_CALLS[tool]),
    ]
    result = inspect(*call, "--protocol-era", era)["result"]
    assert not result.get("isError")
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    [logged] = activity.recent(1)
    assert (logged.tool, logged.shop, logged.outcome) == (tool, "demo", "ok")
    assert "inspector" in logged.client
