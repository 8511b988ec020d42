"""Each reader is told only what it can do."""

import ast
import re
import shlex

import pytest
import typer.main

import tango_core
from tango_core import TangoError
from tango_core.domain import advice
from tango_core.domain.advice import Later, Step, read_by, worded
from tango_core.fulfillment.models import OneOrder
from tango_desktop.cli.app import app
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.sections import SECTIONS, page_of
from tango_desktop.display.readers import CommandLine, Screens
from tango_desktop.server.toolsets import TOOLSETS, tools_in
from tests.calls import ask
from tests.support import ROOT, tango_here

STEPS = {name: step for name, step in vars(advice).items() if isinstance(step, Step)}
TOOLS = {tool.name: tool for tool in tools_in(list(TOOLSETS))}
CORE = sorted((ROOT / "tango_core").rglob("*.py"))


def options_of(words):
    command = typer.main.get_command(app)
    for word in words:
        if hasattr(command, "commands") and not word.startswith("-"):
            command = command.commands[word]
    return {name for parameter in command.params for name in parameter.opts}


def assert_commands_exist(text):
    for command in re.findall(r"`tango ([^`{][^`]*)`", text):
        assert set(re.findall(r"--[a-z-]+", command)) <= options_of(command.split()), command


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_is_a_real_command_tool_and_key(step):
    assert step.command or (step.tool and step.key)
    assert_commands_exist(f"{step} {CommandLine().step(step)}")
    if names := re.findall(r"`(\w+)`", step.tool):
        tools = [TOOLS[names.pop(0)]] if names[0] in TOOLS else TOOLS.values()
        assert any(set(names) <= tool.arguments.model_fields.keys() for tool in tools)
    if step.key.isdigit():
        assert SECTIONS[step.screen] == step.key
    elif step.key:
        name = step.screen.title().replace(" ", "") + "Page"
        # Loading the sections loads the screens that they open.
        pages = {*map(page_of, SECTIONS), *Page.__subclasses__()}
        [page] = [page for page in pages if page.__name__ == name]
        assert (step.key, step.label) in {
            (key.key_display or key.key, key.description) for key in page.BINDINGS
        }


def test_every_command_that_the_core_names_exists():
    for path in CORE:
        assert_commands_exist(path.read_text("utf-8").replace("\n", "`"))


def test_no_constant_is_worded_before_it_has_a_reader():
    worders = {*STEPS, "argument", "option", "reply_field", "to_callers"}
    for path in CORE:
        text = path.read_text("utf-8")
        if "domain.advice import" in text:
            constants = [
                each for each in ast.parse(text).body if isinstance(each, ast.Assign | ast.AnnAssign)
            ]
            names = {node.id for each in constants for node in ast.walk(each) if isinstance(node, ast.Name)}
            assert not names & worders, path


def test_one_error_has_a_wording_for_each_reader():
    shop = tango_core.open_shop()
    for_a_model = "There is no order '99999999'. `find_orders` looks one up by customer, product or date."
    assert tango_here("orders", "show", "99999999", code=1).stderr.strip() == (
        "There is no order '99999999'. Search (/ on the dashboard's Orders screen) looks one up by customer."
    )
    assert tango_here("call", "get_order", '{"order_id": "99999999"}', code=1).stderr.strip() == for_a_model
    with pytest.raises(TangoError, match=re.escape(for_a_model)):
        shop.order(OneOrder(order_id="99999999"))
    with read_by(Screens()), pytest.raises(TangoError, match=r"Search \(/ on the Orders screen\) looks"):
        shop.order(OneOrder(order_id="99999999"))


def test_stored_text_is_worded_when_it_is_read():
    with read_by(Later()):
        stored = f"`My` shop: {advice.LINK.of('stripe')} with {advice.option('url')}."
    assert worded(stored) == "`My` shop: `tango link stripe` with `--url`."
    with read_by(Screens()):
        assert worded(stored) == "`My` shop: Link (l on the Data screen) with Address."


def test_a_merchants_own_backticks_stay():
    assert "'`cost` `lines`'" in tango_here("update", "`cost` `lines`", "--cost", 1, code=1).stderr


REFUSED = [
    "orders show ' '",
    "orders resolve 99999999 --note done",
    "orders flagged --limit 0",
    "orders thresholds --picking-hours -1 --max-age-days -1",
    "forecast --sku nothing-like-it",
    "orders show 99999999 --json",
    "forecast --service-level 7",
    "plan --budget -1 --cover-days 0",
    "purchase create MUG=1 --budget 5",
    "purchase create MUG=0@1 --expected-on soon",
    "purchase create --budget 0.01",
    "purchase create",
    "purchase receive ' '",
    "update SKU",
    "update ' ' --cost -1 --lead-time -1 --case-pack 0",
    "update SKU --cost 1 --clear cost",
    "update --supplier North --lead-time -1",
    "report --from 2026-02-01 --to 2026-01-01",
    "report --from 2026-02-01 --period last_month",
    "report --compare previous_year",
    "report --sort-by units",
    "report --group-by product --sort-by date",
    "report --group-by product --sort-by change",
    "report --group-by size --then-by size",
    "report --where 'units>=3'",
    "report --group-by month --then-by day --period last_month --compare previous_year",
    "report change --period last_month --compare-from 2026-01-01",
    "sync",
]
ANSWERED = [
    "status",
    "orders flagged",
    "plan --cover-days 1",
    "forecast",
    "report --group-by product --order asc --limit 2",
    "report --customer nobody",
    "report inventory --days 700",
    "report customers",
]


def assert_for_a_terminal(text, command):
    assert not set(re.findall(r"\w+", text)) & TOOLS.keys()
    assert_commands_exist(text)
    text = re.sub(r"`tango [^`]+`", "", text)
    assert not re.search(r"`\w*(_|[a-z][A-Z])\w*`", text)
    assert set(re.findall(r"--[a-z-]+", text)) <= options_of(command)


@pytest.mark.parametrize("line", REFUSED)
def test_a_commands_error_names_only_commands_and_its_options(line):
    command = shlex.split(line)
    error = tango_here(*command, code=1).stderr
    assert_for_a_terminal(error, command)
    assert "`" not in re.sub(r"`tango [^`]+`", "", error)


@pytest.mark.parametrize("line", ANSWERED)
def test_a_commands_notes_name_only_commands_and_its_options(line):
    command = shlex.split(line)
    notes = tango_here(*command).stdout.partition("Note: ")[2]
    assert notes
    assert_for_a_terminal(" ".join(notes.split()), command)


def test_a_model_is_told_the_tool_where_there_is_one():
    sku = ask("list_all_products", limit=1)["products"][0]["sku"]
    made = ask("create_purchase_order", lines=[{"sku": sku, "quantity": 1}])
    assert "`list_purchase_orders` with `export` gives a page" in " ".join(made["notes"])
    again = tango_here("purchase", "create", f"{sku}=2").stdout
    assert re.search(r"`tango purchase export PO-\d+` gives", " ".join(again.split()))
