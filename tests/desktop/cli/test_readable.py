"""Every command fits the window, leads with its answer, and cuts long lists."""

import re
import shlex
from datetime import datetime

import pytest
import typer
from rich.cells import cell_len

from tango_core import Buyer, Product, StockCount
from tango_desktop.cli.app import app
from tests.core.planning.shops import day
from tests.desktop.server.real_shops import FILES as REAL_FILES
from tests.packaging.commands import FILES, RUNS, command_names
from tests.records import line, order, shop_with
from tests.support import tango_here

pytestmark = pytest.mark.one_engine
LONG = "Hand-stitched vegetable-tanned Italian leather weekender with brass buckles and a waxed canvas lining"
SIZES = [f"EU {size}" for size in range(30, 54)]
QUESTIONS = [
    "status",
    "brief",
    "report sales --period last_30_days --compare previous_period --group-by product",
    "report sales --group-by day",
    "report sales --group-by customer",
    "report sales --group-by product --then-by month",
    "report sales --group-by product --then-by customer --sort-by units",
    "report profit --group-by product",
    "report change",
    "report inventory",
    "report inventory --show broken",
    "report customers",
    *(f"report customers --section {each}" for each in ("cohorts", "value", "lapsed", "bought_together")),
    "forecast",
    "plan",
    *(f"plan --show {each}" for each in ("lines", "cash", "overstock", "transfers")),
    "orders",
    "orders escalations",
    "shop merge",
    "undo --list",
]
# Breaking a path or a command would spoil it for copying.
_TO_COPY = re.compile(r" *(\S*`[^`]+`\S*|\S*[/\\]\S+|tango [^.]+)")


@pytest.fixture(params=[100, 80])
def width(request, monkeypatch):
    """A pipe has 100 without being told."""
    if request.param != 100:
        monkeypatch.setenv("COLUMNS", str(request.param))
    return request.param


def within(width, command):
    done = tango_here(*(shlex.split(command) if isinstance(command, str) else command))
    lines = (done.stdout + done.stderr).splitlines()
    assert [x for x in lines if cell_len(x) > width and not _TO_COPY.fullmatch(x)] == [], command
    return done.stdout


def with_long_names():
    facts = {
        "title": LONG,
        "handle": "bag",
        "option_names": ["Size"],
        "vendor": LONG,
        "price": 900,
        "cost": 5,
    }
    now = datetime.now()
    for at, size in enumerate(SIZES):
        stock = [StockCount(at % 2 * 5_000, now)]
        yield Product("table", now, sku=f"WEEKENDER-LEATHER-{at}", options=[size], stock=stock, **facts)
    for ago in range(1, 200):
        sold = [at % len(SIZES) for at in (ago, ago + 7)]
        lines = [line(f"WEEKENDER-LEATHER-{at}", 9, 123_456, f"{LONG} - {SIZES[at]}") for at in sold]
        buyer = Buyer(id=str(ago // 3), name=f"{'山田太郎' * 12} {ago // 3}")
        yield order(ago, f"{day(-ago)}T12:00", *lines, buyer=buyer, status="pending")


def test_every_command_fits(width, home, monkeypatch):
    monkeypatch.chdir(home)
    for name, content in FILES.items():
        (home / name).write_bytes(content.replace(b"Tasse", f"Tasse {LONG}".encode()))
    for command, expected in RUNS:
        if "--json" in command or command.startswith("call"):
            assert expected in tango_here(*shlex.split(command)).stdout, command
        else:
            assert expected in within(100 if command == "--help" else width, command), command


def test_every_help_fits():
    for name in ["", *command_names(typer.main.get_command(app))]:
        assert "Usage" in within(100, f"{name} --help")


@pytest.mark.parametrize("shop", ["demo", "long"])
def test_every_question_fits_and_leads_with_a_sentence(width, shop):
    if shop == "long":
        shop_with(*with_long_names())
    for command in QUESTIONS:
        lead = within(width, command).split("\n\n")[0]
        assert re.search(r"\.$", lead, re.MULTILINE) and "──" not in lead, command


def test_wrapped_names_keep_their_sizes_and_a_wide_grid_keeps_each_quantity_under_its_size(width):
    shop_with(*with_long_names())
    listed = within(width, "report --group-by product --all")
    assert all(size.split()[1] in listed.split() for size in SIZES)
    grid = re.findall(r"  Size (.+)\n  Stock(.+)", within(width, "plan"))
    assert len(grid) > 1 and all(len(sizes) == len(stock) for sizes, stock in grid)
    assert [x for _, stock in grid for x in stock.split()] == ["0", "5,000"] * (len(SIZES) // 2)
    for command in ("orders show 1", ["forecast", "--style", LONG], "purchase create WEEKENDER-LEATHER-1=5"):
        within(width, command)


@pytest.mark.parametrize(
    "files",
    [REAL_FILES["denim"], REAL_FILES["retail"], ["olist"], ["superstore/superstore.xls"]],
    ids=["denim", "retail", "olist", "superstore"],
)
def test_real_shops_fit_two_screens(real_files, files):
    assert len(within(100, ["import", *(real_files / name for name in files)]).splitlines()) <= 25
    for command in QUESTIONS:
        assert len(within(100, command).splitlines()) <= 100, command
