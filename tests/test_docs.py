"""The manual names everything there is, and its examples run."""

import re
import shlex
from typing import Any

import pytest
from pydantic import BaseModel, Field

from docs import declared, write_reference
from tango_desktop.server.tool import Tool
from tests.support import ROOT, tango_here

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]
}


def test_the_commands_and_options_that_the_manual_shows_exist():
    known = {
        name: {spelling for each in command.params for spelling in (*each.opts, *each.secondary_opts)}
        for name, command in declared.commands()
    }
    groups = {name for name, command in declared.commands() if hasattr(command, "commands")}
    for page, text in PAGES.items():
        for shown in re.findall(r"(?:^|`)(tango [a-z][^`#\n]*)", text, re.MULTILINE):
            name, *words = shown.split()
            while name in groups and words and words[0][0].islower():
                name += f" {words.pop(0)}"
            assert name in known, f"{page.name}: {shown}"
            assert set(re.findall(r" (--[a-z-]+)", shown)) <= known[name] | {"--help"}, (
                f"{page.name}: {shown}"
            )


def test_the_reference_is_current():
    if PAGES[ROOT / "docs" / "reference.md"] != write_reference.reference():
        pytest.fail(f"docs/reference.md is stale. Run `{write_reference.COMMAND}`.")


@pytest.mark.parametrize(
    "line",
    [
        "### `tango purchase receive`",
        "- `--date-order` (`dmy`, `mdy`)",
        "| `net_sales` | yes |",
        "### Shopify orders",
        "| `unit_price` | unit price,",
        "| `expire_after_days` | 30 |",
    ],
)
def test_the_reference_has_what_the_code_declares(line):
    assert f"\n{line}" in PAGES[ROOT / "docs" / "reference.md"]


def tool(name, arguments):
    return Tool(name, name, "Does it.", arguments, arguments, lambda _shop, query: query)


def test_the_reference_shows_untyped_and_nested_arguments():
    class Rule(BaseModel):
        value: Any = Field(description="Such as <b> or `a[0]`.")

    class Arguments(BaseModel):
        rule: Rule
        rules: list[Rule] = Field([], max_length=5)
        weights: dict[str, int] | None = None

    member = "  - `value` (any JSON; required): Such as \\<b> or `a[0]`."
    assert write_reference.reference({"one": [tool("match", Arguments)]}).splitlines()[-6:] == [
        "- `rule` (object; required)",
        member,
        "- `rules` (list ≤ 5, each object; default `[]`)",
        member,
        "- `weights` (object, each integer)",
        "- Reply: `rule`, `rules`, `weights`",
    ]


def test_the_reference_describes_a_shared_tool_or_argument_once():
    class Rows(BaseModel):
        limit: int = Field(description="Most rows.")

    class Words(BaseModel):
        limit: int = Field(9, description="Most words.")

    rows = [tool(f"rows_{number}", Rows) for number in range(write_reference.SHARED_FROM + 1)]
    words = [tool(f"words_{number}", Words) for number in range(write_reference.SHARED_FROM)]
    page = write_reference.reference({"one": rows, "two": [rows[0], *words]})
    assert [page.count(text) for text in ("### `rows_0`", "Most rows.", "Most words.")] == [1, 1, 1]
    assert page.count("): `limit` (required)\n") == len(rows)
    assert page.count("): `limit`<sup>2</sup>\n") == len(words)


def anchors(text):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text, flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                assert anchor in anchors(target.read_text(encoding="utf-8")), f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    "page", ["figures.md", "forecast.md", "orders.md", "planning.md", "tools.md", "views.md", "workspace.md"]
)
def test_the_examples_run_in_order_on_the_demo(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^tango (.*)", PAGES[ROOT / "docs" / page], re.MULTILINE)
    assert examples
    for example in examples:
        assert tango_here(*shlex.split(example, comments=True)).stdout


def test_the_python_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", PAGES[ROOT / "docs" / "architecture.md"], re.DOTALL)
    exec(example, scope := {})
    assert scope["report"].shop == "stall"
