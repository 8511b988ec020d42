"""The manual names everything there is, and its examples run."""

import re
import shlex

import pytest
import typer

from tango_desktop.cli.app import app
from tests.examples import EXAMPLE_CALLS
from tests.support import ROOT, tango_here

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
}
TOOLS = PAGES[ROOT / "docs" / "tools.md"]


def commands(group, prefix="tango"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}"


def test_every_command_and_tool_is_documented():
    manual = "".join(PAGES.values())
    assert [name for name in commands(typer.main.get_command(app)) if name not in manual] == []
    assert [name for name in EXAMPLE_CALLS if f"`{name}`" not in TOOLS] == []


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.mark.parametrize("example", re.findall(r"^tango (.*)", TOOLS, re.MULTILINE))
def test_the_tools_examples_run(example):
    assert tango_here(*shlex.split(example)).stdout


def test_the_python_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", PAGES[ROOT / "docs" / "architecture.md"], re.DOTALL)
    exec(example, scope := {})
    assert scope["report"].shop == "stall"
