"""The official MCP Inspector, started from the config that `tango connect` writes."""

import json
import subprocess
from itertools import takewhile
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

import pytest

from tango_desktop import activity
from tango_desktop.server.toolsets import TOOLSETS, tools_in
from tests.calls import ask
from tests.desktop.clients.scene import config_path, outside_program, write
from tests.examples import COMES_AFTER, EXAMPLE_CALLS
from tests.workspace_examples import replay_examples

# In milliseconds. The Inspector's own limit is too short for a busy machine.
PATIENCE = "--connect-timeout", "100000"
# mcpdo's main function, run for each line of arguments. Loading it takes ten times as long as a call.
MCPDO_FOR_EACH_LINE = """
import { createInterface } from "node:readline";
const { runMcp } = await import(process.argv[1]);
for await (const line of createInterface({ input: process.stdin })) {
    const limit = setTimeout(() => process.exit(1), 120_000);
    await runMcp(["node", "mcpdo", ...JSON.parse(line)]);
    clearTimeout(limit);
    console.log("\\nEND");
}
"""


def output_of(command, environment):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=environment, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def inspect(home, monkeypatch):
    """`mcp-inspector --cli`, which starts a server for each request."""
    program, environment = outside_program("mcp-inspector", home)
    monkeypatch.setenv("TANGO_DATA_DIR", str(home / "data"))

    def inspecting(*words, client="claude-desktop"):
        write(client, "--toolsets", "all")
        command = [program, "--cli", "--config", config_path(client), "--server", "tango", "--format", "json"]
        return output_of([*command, *PATIENCE, *words], environment)

    return inspecting


@pytest.fixture
def connected(home, monkeypatch):
    """The Inspector's `mcpdo`, which keeps one server for many requests."""
    program, environment = outside_program("mcpdo", home)
    monkeypatch.setenv("TANGO_DATA_DIR", str(home / "data"))
    write("claude-desktop", "--toolsets", "all")

    def do(*words):
        return output_of([program, "--format", "json", *words], environment)

    def request(*words):
        print(json.dumps(["--format", "json", "--connection", "tango", *words]), file=node.stdin, flush=True)
        return json.loads("".join(takewhile(lambda line: line != "END\n", node.stdout)))

    loop = ["node", "--input-type=module", "--eval", MCPDO_FOR_EACH_LINE, Path(program).resolve().as_uri()]
    # A socket's path is limited to about 100 bytes, which a test's own folder can exceed.
    with TemporaryDirectory() as folder:
        environment["MCP_INSPECTOR_DAEMON_DIR"] = folder
        try:
            do("--config", config_path("claude-desktop"), "connect", "tango", *PATIENCE)
            with subprocess.Popen(loop, stdin=PIPE, stdout=PIPE, encoding="utf-8", env=environment) as node:
                yield request
            assert node.returncode == 0
        finally:
            do("daemon", "stop")


def call_of(tool):
    return "--tool-name", tool, "--tool-args-json", json.dumps(EXAMPLE_CALLS[tool])


def check_answered(tool, result):
    assert not result.get("isError"), tool
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"], tool
    [logged] = activity.recent(1)
    assert (logged.tool, logged.shop, logged.outcome) == (tool, "demo", "ok")
    assert "inspector" in logged.client


@pytest.mark.parametrize(("era", "client"), [("legacy", "claude-code"), ("modern", "cursor")])
def test_it_lists_every_tool_and_finds_no_fault_in_a_schema(era, client, inspect):
    listed = inspect("--method", "tools/list", "--strict", "--protocol-era", era, client=client)
    assert {tool["name"] for tool in listed["result"]["tools"]} == {
        tool.name for tool in tools_in(list(TOOLSETS))
    }
    # In the workspace, a condition, patch or answer can hold any JSON, which no portable schema can say.
    for tool in listed["schemaFindings"]:
        assert tool["toolName"] not in EXAMPLE_CALLS
        assert {each["rule"] for each in tool["findings"]} == {"untyped-schema"}


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_it_calls_in_either_era(era, inspect):
    tool = "get_low_stock_alerts"
    check_answered(tool, inspect("--method", "tools/call", *call_of(tool), "--protocol-era", era)["result"])


@pytest.mark.xdist_group("inspector")
def test_it_calls_every_tool(connected):
    def call(tool, arguments):
        result = connected("tools/call", "--tool-name", tool, "--tool-args-json", json.dumps(arguments))
        check_answered(tool, result)
        return result["structuredContent"]

    replay_examples(call)
    for tool in EXAMPLE_CALLS:
        if earlier := COMES_AFTER.get(tool):
            ask(earlier, **EXAMPLE_CALLS[earlier])
        call(tool, EXAMPLE_CALLS[tool])
