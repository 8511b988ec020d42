"""From a new installation to three questions."""

import keyring
import pytest

import tango_core
from tango_core.shops import registry
from tango_core.shops.first_start import take_first_start
from tango_desktop.clients import client_states, find_client
from tango_desktop.errands import Errand, leave_errand
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.desktop.tray.steps import ORDERS, saved
from tests.platforms.linked_shops import HomeKeyring

pytestmark = pytest.mark.anyio


def connected():
    return [each.name for each in client_states() if each.connected]


async def test_files_then_a_client_on_a_yes_then_questions_about_that_shop():
    saved("orders.csv", ORDERS)
    find_client("cursor").config_files()[0].parent.mkdir(parents=True)
    async with dashboard(size=SMALL, welcomes=True) as merchant:
        await merchant.press("1", "escape", "1")
        await merchant.click("orders.csv")
        await merchant.press("enter", "enter")
        assert "Imported into my-shop" in merchant.text
        await merchant.press("enter")
        assert "Cursor" in merchant.text and "Claude" not in merchant.text
        await merchant.press("enter", "1", "escape")
        assert connected() == []
        await merchant.press("1", "enter")
        assert connected() == ["cursor"]
        await merchant.press("enter")
        assert "Ask them in Cursor" in merchant.text and "1 March 2026" in merchant.text
        await merchant.press("2")
        assert merchant.app.clipboard == 'How has "Cap" sold, day by day?'
        await merchant.press("escape")
        assert "my-shop" in merchant.lines[0]


async def test_every_step_can_be_skipped_and_only_the_palette_brings_it_back():
    async with dashboard(size=SMALL, welcomes=True) as merchant:
        for step in ("Welcome to Tango", "None was found", "the demo shop"):
            assert step in merchant.text
            await merchant.press("escape")
        assert "DEMO DATA" in merchant.lines[0] and (registry.shop_names(), connected()) == (["demo"], [])
    async with dashboard(size=SMALL, welcomes=True) as merchant:
        assert "Welcome to Tango" not in merchant.text and not take_first_start()
        await merchant.press("ctrl+p")
        await merchant.type("first st")
        await merchant.sees("a client and what to ask")
        await merchant.press("enter")
        await merchant.drop(str(saved("orders.csv", ORDERS)))
        await merchant.press("enter", "enter")
        assert "(2 of 3)" in merchant.text and registry.active_shop_name() == "my-shop"


async def test_the_trays_choice_of_a_link_opens_the_link(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())
    assert take_first_start()
    leave_errand(Errand(is_first_start=True))
    async with dashboard(size=SMALL, welcomes=True) as merchant:
        await merchant.sees("Link a platform")
        await merchant.press("escape")
        assert "Welcome to Tango" in merchant.text


def test_it_is_not_for_someone_who_has_a_shop():
    tango_core.import_files([saved("orders.csv", ORDERS)])
    registry.use_shop("demo")
    assert not take_first_start()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TANGO_DATABASE_URL", "postgresql://tango@127.0.0.1/shop"),
        ("SHOP_DB_PATH", "shop.db"),
        ("PROJECT_TANGO_PERSIST", "0"),
    ],
)
def test_nor_for_someone_whose_environment_has_chosen(monkeypatch, name, value):
    with monkeypatch.context() as patch:
        patch.setenv(name, value)
        assert not take_first_start()
    assert take_first_start()
