"""The briefing, on a click and each morning."""

from datetime import datetime
from unittest.mock import Mock

import pytest

import tango_core
from tango_core import ShopBusy
from tango_core.shops import locations
from tango_desktop.tray import app
from tango_desktop.tray.morning import Mornings, set_morning_briefing
from tests.desktop.tray import steps
from tests.desktop.tray.test_menu import item
from tests.support import tango_here

MONDAY, TUESDAY = datetime(2026, 3, 2, 7), datetime(2026, 3, 3, 15)


@pytest.fixture
def wanted():
    tango_core.import_files([steps.saved("orders.csv", steps.ORDERS)])
    set_morning_briefing(True)


def test_a_click_shows_each_item_with_its_next_step():
    briefing, shown = tango_core.open_shop().briefing(), item("Today's briefing").action()
    assert shown.heading == briefing.headline and "demo data" in shown.text
    assert briefing.items and all(f"Next: {each.next_step}" in shown.text for each in briefing.items[:5])


def test_it_is_off_until_the_tick_or_the_command_turns_it_on():
    assert (item("Brief me").ticked, Mornings().due(MONDAY)) == (False, [])
    item("Brief me").action()
    assert item("Brief me").ticked
    tango_here("tray", "--no-morning-briefing")
    assert (item("Brief me").ticked, Mornings().due(MONDAY)) == (False, [])
    tango_here("tray", "--morning-briefing")
    [message] = Mornings().due(MONDAY)
    assert message.heading == "Today in demo" and "5 orders are stuck" in message.text


def test_it_comes_once_a_day_from_seven_also_across_restarts(wanted):
    times = MONDAY.replace(hour=6, minute=59), MONDAY, MONDAY.replace(hour=23), TUESDAY, TUESDAY
    assert [len(Mornings().due(now)) for now in times] == [0, 1, 0, 1, 0]


def test_a_busy_shop_is_tried_again_and_a_damaged_one_is_told_of_once(wanted, monkeypatch):
    mornings = Mornings()
    with monkeypatch.context() as patch:
        patch.setattr(tango_core, "open_shop", Mock(side_effect=ShopBusy))
        assert mornings.due(MONDAY) == []
    locations.shop_file("my-shop").write_text("not a database" * 500)
    assert [each.heading for each in mornings.due(MONDAY)] == ["There is no briefing today"]
    assert mornings.due(MONDAY) == []


def test_the_tray_briefs_after_its_syncs_even_if_one_fails(wanted, monkeypatch):
    desktop = Mock(on_main_thread=lambda work: work())
    tray = app.Tray(desktop)
    desktop.notify.side_effect = lambda *_: tray.quit()
    monkeypatch.setattr(app, "datetime", Mock(now=lambda: MONDAY))
    monkeypatch.setattr(app.Schedule, "run_due", Mock(side_effect=tango_core.BadRequest("No answer.")))
    tray._sync()
    _, heading, text = desktop.notify.call_args.args
    assert heading == "A sync failed" and text.startswith("No answer.\nToday in my-shop: ")
