"""From starting `tango` until the shop is open."""

import os
import sys
import threading

import pytest
from textual.events import Paste

from tango_core.shops.first_start import take_first_start
from tango_core.shops.settings import change_settings
from tango_desktop.dashboard import app
from tango_desktop.dashboard.app import Dashboard
from tests.desktop.dashboard.pilot import SMALL, Merchant, dashboard, settle
from tests.support import TANGO
from tests.terminal import terminal

pytestmark = pytest.mark.anyio
needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
HEAVY = {"sqlalchemy", "numpy", "pydantic", "pyarrow", "plotext", "babel", "typer", "mcp"}
# The real command, which lists its modules as it ends.
LISTING = """
import atexit, sys
from tango_desktop.cli import main
from tango_desktop.dashboard.app import Dashboard
atexit.register(lambda: open(sys.orig_argv[-1], "w").write(" ".join(sys.modules)))
del sys.argv[1:]
{}
main()
"""


def loaded_by_the_time_of(words, folder, first=""):
    with terminal([sys.executable, "-c", LISTING.format(first), folder / "modules"]) as screen:
        screen.wait_for(*words)
        screen.press("q")
        assert screen.exit_code() == 0
    return set((folder / "modules").read_text().split())


@pytest.fixture
def let_it_open(monkeypatch):
    """The shop does not open until this is called."""
    allowed, open_followed = threading.Event(), app.open_followed
    monkeypatch.setattr(app, "open_followed", lambda *given: allowed.wait(60) and open_followed(*given))
    yield allowed.set
    allowed.set()


@needs_a_terminal
@pytest.mark.parametrize("arguments", [[], ["--shop", "demo"]])
def test_the_first_paint_loads_nothing_heavy(home, arguments):
    never_open = f"Dashboard.look = lambda self: None; sys.argv += {arguments}"
    loaded = loaded_by_the_time_of(["Tango", "Restock", "Opening your shop"], home, never_open)
    assert not HEAVY & loaded
    screens = {name.rpartition(".")[2] for name in loaded if ".dashboard.screens." in name}
    assert screens == {"frame", "opening"}


@needs_a_terminal
def test_the_first_figures_wait_for_no_importer_or_command(home):
    take_first_start()
    loaded = loaded_by_the_time_of([r"\$\d"], home)
    assert "sqlalchemy" in loaded and not {"pyarrow", "typer", "mcp"} & loaded


@needs_a_terminal
def test_quitting_while_the_demo_is_made_spoils_nothing(home):
    fresh = os.environ | {"TANGO_DATA_DIR": str(home / "fresh")}
    for words in ("Opening your shop", "DEMO DATA|Welcome to Tango"):
        with terminal(TANGO, fresh) as screen:
            screen.wait_for(words)
            screen.press("\x11")
            assert screen.exit_code() == 0 and "Traceback" not in screen.text


@needs_a_terminal
def test_a_screen_that_is_left_alone_is_not_drawn_again():
    with terminal([*TANGO, "--shop", "demo"]) as screen:
        screen.wait_for("Best sellers")
        screen.press("3")
        screen.wait_for("Sold 30d")
        screen.wait_until_quiet()
        assert screen.process.poll() is None


@needs_a_terminal
def test_a_mistyped_shop_is_told_on_the_command_line():
    with terminal([*TANGO, "--shop", "dmeo"]) as screen:
        assert screen.exit_code() == 1 and "no shop called 'dmeo'" in screen.text


async def test_early_keys_choose_the_screen_or_do_nothing(let_it_open):
    change_settings(theme="tango-light")
    async with Dashboard().run_test(size=SMALL) as pilot:
        merchant = Merchant(pilot)
        assert pilot.app.theme == "tango-light"
        await pilot.press("4", "c", "x", "question_mark", "right", "ctrl+p", "escape", "enter", "3")
        assert "Opening your shop" in merchant.text
        assert {tab.name for tab in pilot.app.screen.query(".current")} == {"products"}
        let_it_open()
        await settle(pilot)
        assert "Sold 30d" in merchant.text and not merchant.told


async def test_a_file_dropped_early_waits_for_the_shop(let_it_open, home):
    (home / "orders.csv").write_text("order,date,product,quantity,price\n1,2026-03-01,Mug,1,5\n")
    async with Dashboard().run_test(size=SMALL) as pilot:
        pilot.app.post_message(Paste(str(home / "orders.csv")))
        await pilot.pause()
        let_it_open()
        await Merchant(pilot).sees("orders.csv")


async def test_an_unexpected_failure_to_open_leads_to_the_data_screen(monkeypatch, caplog):
    monkeypatch.setattr(app, "open_followed", lambda *_: 1 / 0)
    async with dashboard() as merchant:
        assert "cannot be opened" in merchant.lines[0] and "Backups" in merchant.text
        assert merchant.told.count("Something went wrong") == 1
    caplog.clear()
