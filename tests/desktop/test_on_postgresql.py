"""The front ends, with TANGO_DATABASE_URL set."""

import os

import pytest

import tango_core
from tango_core.domain.addresses import database_address
from tango_core.shops import locations
from tango_core.shops.shop_list import invent_shop
from tango_desktop.tray.glance import Lookout
from tests.calls import ask
from tests.desktop.dashboard.pilot import dashboard, wait_for_questions
from tests.desktop.tray import steps
from tests.postgresql import PASSWORD
from tests.support import tango_here


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def name(postgresql, monkeypatch):
    monkeypatch.setenv("TANGO_DATABASE_URL", url := postgresql.new_address())
    invent_shop({"orders": 300, "products": 20})
    yield database_address(url).name
    wait_for_questions()


@pytest.mark.anyio
async def test_every_screen_of_the_dashboard_draws(name, caplog):
    async with dashboard() as merchant:
        for key, words in enumerate(["Best sellers", "Why it changed", "Stock", "", "", "", "", name], 1):
            await merchant.press(str(key))
            assert name in merchant.lines[0] and words in merchant.text and not merchant.told
    assert [each for each in caplog.records if each.levelname == "ERROR"] == []


def test_the_tray_notices_another_computers_change(name):
    lookout = Lookout()
    low = lookout.glance().shop.low
    ask("update_products", products=[{"sku": low[0].id, "stock": 500}])
    assert lookout.glance().shop.low == low[1:]


def test_a_client_reaches_that_shop_without_the_variable_or_its_password(name, monkeypatch):
    assert f"tango shop add {name}" in tango_here("connect", "claude-desktop", code=1).stderr
    assert not steps.claude_config().exists() and not locations.shop_file(name).parent.exists()
    tango_here("shop", "add", name, os.environ["TANGO_DATABASE_URL"])
    tango_here("connect", "claude-desktop")
    assert PASSWORD not in steps.claude_config().read_text() and tango_core.open_shop().name == name
    monkeypatch.delenv("TANGO_DATABASE_URL")
    assert steps.ask(steps.claude_entry(), "get_shop_status")["orders"] == 300
