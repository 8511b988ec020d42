"""The official conformance suite. Its other scenarios call its own sample tools, or features not offered."""

import re
import subprocess

import pytest

from tests.desktop.clients.scene import outside_program
from tests.desktop.http.stand_ins import adding_the_token

pytestmark = pytest.mark.xdist_group("http")
SCENARIOS = [
    "server-initialize",
    "ping",
    "completion-complete",
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]


def test_the_scenarios_that_apply_pass(server, token, home):
    program, environment = outside_program("conformance", home)
    with adding_the_token(server, token) as url:
        # One start of the suite for all of them costs far less than one each.
        command = [program, "server", "--url", f"{url}/mcp"]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=environment, cwd=home, timeout=300
        )
    passed = re.findall(r"([\w-]+): [1-9]\d* passed, 0 failed", done.stdout)
    assert [name for name in SCENARIOS if name not in passed] == [], done.stdout + done.stderr
