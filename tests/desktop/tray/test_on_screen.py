"""The real tray on a virtual desktop, used with the mouse and the keyboard."""

import shutil
import subprocess

import anyio
import pytest

import tango_core
from tango_core.shops import locations, registry
from tango_core.shops.first_start import take_first_start
from tango_desktop.tray.desktops import FOLDER_PICKER_TITLE
from tango_desktop.tray.icon import ORANGE
from tango_desktop.tray.login import starts_at_login
from tests.desktop.tray import steps
from tests.desktop.tray.screen import eventually, virtual_screen
from tests.support import TANGO, require, tango

ORANGE_PIXEL = tuple(bytes.fromhex(ORANGE[1:]))


@pytest.fixture
def screen(tmp_path):
    with virtual_screen(tmp_path) as screen:
        yield screen
    log = locations.data_dir() / "tray.log"
    assert not log.exists(), log.read_text()


def start_tray(screen, **options):
    take_first_start()
    tray = screen.start([*TANGO, "tray"], **options)
    eventually(lambda: screen.row("Quit"))
    return tray


def shows_the_dot(screen):
    return ORANGE_PIXEL in {colour for _, colour in screen.picture((0, 0, 32, 32)).getcolors(32 * 32)}


def test_a_click_connects_claude_and_quitting_leaves_its_server_running(screen):
    tray = screen.start([*TANGO, "tray"])
    steps.decline_the_welcome(screen)
    entry = steps.connect_with_a_click(screen)

    async def conversation():
        async with steps.claude(entry) as client:
            before = await client.call_tool("get_low_stock_alerts", {})
            eventually(lambda: screen.row("Last used by Claude,"))
            assert screen.row(f"{before.structured_content['alertCount']} products low on stock")
            screen.click("Quit")
            assert tray.wait(60) == 0
            return before, await client.call_tool("get_low_stock_alerts", {})

    before, after = anyio.run(conversation)
    assert before.structured_content["shop"] == "demo"
    assert after.structured_content == before.structured_content


def test_the_first_start_imports_through_the_picker_and_connects(screen):
    screen.start([*TANGO, "tray"])
    screen.answer("alt+y")
    screen.pick_file(steps.saved("March & more.csv", steps.ORDERS))
    screen.answer("Return")
    screen.answer("alt+y")
    screen.answer("Return")

    assert steps.ask(steps.claude_entry(), "analyze_sales_metrics")["netSales"] == 1231.5
    eventually(lambda: screen.row("Shop: my-shop"))
    screen.click("Switch shop", "demo")
    eventually(lambda: screen.row("Shop: demo"))
    assert registry.active_shop_name() == "demo"


def test_a_low_product_marks_the_icon_until_it_is_seen_and_a_picked_folder_is_watched(screen, home):
    tango_core.import_files([steps.stock_file(Mug=50, Cap=40)])
    start_tray(screen)
    assert screen.row("No low-stock alerts")
    assert not shows_the_dot(screen)

    tango_core.import_files([steps.saved("stock.csv", "sku,name,stock\nMUG,Mug <b>& \u202eco,2\n")])
    eventually(lambda: "Mug &lt;b&gt;&amp; co" in screen.notifications())
    eventually(lambda: shows_the_dot(screen))

    screen.click("1 product low on stock")
    screen.answer("Return")
    eventually(lambda: not shows_the_dot(screen))
    assert screen.notifications().count("summary: '1 product ran low in my-shop'") == 1

    (home / "Exports").mkdir()
    screen.click("Watch a folder")
    screen.pick_file(home / "Exports", FOLDER_PICKER_TITLE)
    eventually(lambda: screen.row("Watching Exports for my-shop"))
    steps.saved("Exports/orders.csv", steps.ORDERS)
    eventually(lambda: "Import orders.csv into my-shop?" in screen.notifications())
    eventually(lambda: shows_the_dot(screen))
    assert tango_core.open_shop().status().orders == 0
    screen.click("Import orders.csv into my-shop?", "Yes")
    eventually(lambda: "Imported orders.csv into my-shop" in screen.notifications())


def test_start_at_login_the_dashboard_and_a_second_tray(screen):
    require(shutil.which("xterm"), "needs xterm")
    (screen.folder / "xterm").symlink_to(shutil.which("xterm"))
    tray = start_tray(screen, env={"PATH": str(screen.folder)})

    screen.click("Start at login")
    eventually(lambda: (row := screen.row("Start at login")) and row.ticked)
    assert starts_at_login()

    screen.click("Open the dashboard")
    eventually(lambda: screen.windows("--class", "xterm"))

    second = screen.start([*TANGO, "tray"], stderr=subprocess.PIPE)
    assert "already running" in second.communicate()[1]
    assert "has quit" in tango("tray", "--quit").stdout
    assert tray.wait(60) == 0
    assert screen.windows("--class", "xterm")


@pytest.mark.parametrize(
    ("panel", "variables", "advice"),
    [
        (True, {"DISPLAY": ""}, "no desktop here"),
        (True, {"DBUS_SESSION_BUS_ADDRESS": "disabled:"}, "dbus-user-session"),
        (True, {"PYSTRAY_BACKEND": "xorg"}, "linux-tray extra"),
        (False, {}, "gnome-shell-extension-appindicator"),
    ],
)
def test_without_a_usable_tray_it_says_what_to_install_and_what_to_type(tmp_path, panel, variables, advice):
    with virtual_screen(tmp_path, panel) as screen, open("/dev/ptmx") as terminal:  # noqa: PTH123
        tray = screen.start([*TANGO, "tray"], variables, stdin=terminal, stderr=subprocess.PIPE)
        said = tray.communicate(timeout=60)[1]
    assert tray.returncode == 1
    assert advice in said
    assert "`tango connect`" in said
    assert "Traceback" not in said
