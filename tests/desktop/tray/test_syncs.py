import threading
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

import tango_core
from tango_core.shops import attempts
from tango_desktop.tray.glance import Lookout
from tango_desktop.tray.news import News
from tango_desktop.tray.syncs import Schedule
from tests.desktop.tray.test_menu import item, texts
from tests.platforms.books import Books
from tests.platforms.linked_shops import link
from tests.platforms.woocommerce import FakeWooCommerce


@pytest.fixture
def fake(monkeypatch):
    with FakeWooCommerce(Books()) as fake:
        link(fake, then_sync=False)
        for name, secret in fake.environment.items():
            monkeypatch.setenv(name, secret)
        yield fake


def test_the_menu_shows_the_last_success_and_a_fault_is_told_once(fake):
    schedule, lookout = Schedule(threading.Event()), Lookout()
    assert "WooCommerce: not synced yet" in texts(lookout)
    with time_machine.travel(datetime.now(UTC), tick=False) as clock:
        assert schedule.run_due() == []
        last = f"synced {(at := fake.books.now.astimezone()).day} {at:%b %H:%M}"
        assert f"WooCommerce: {last}" in texts(lookout)
        fake.secrets, told = {"key": "ck_new", "secret": "cs_new"}, []
        for _ in range(2):
            clock.shift(timedelta(minutes=16))
            told += schedule.run_due()
    assert [message.heading for message in told] == ["mine could not sync with WooCommerce"]
    assert f"WooCommerce: sync failed, last {last}" in texts(lookout)
    assert News().needs_attention(lookout.glance())
    assert "does not accept the key" in item("WooCommerce").items[1].action().text


def test_sync_now_tells_what_came_and_quitting_is_no_fault(fake):
    (quitting := threading.Event()).set()
    assert Schedule(quitting).run_due() == [] and "WooCommerce: not synced yet" in texts()
    assert "Orders: 12 new" in item("WooCommerce").items[0].action().text


def test_the_menu_follows_a_running_sync_and_forgets_one_that_was_killed(fake, monkeypatch):
    monkeypatch.setattr(attempts, "_TELL_EVERY_SECONDS", 0)
    lookout, shown = Lookout(), []

    def look(log):
        if log.read["orders"] == 5 and not shown:
            shown.append(texts(lookout))
            with time_machine.travel(datetime.now(UTC) + timedelta(minutes=4)):
                shown.append(texts(lookout))

    tango_core.sync_shop(progress=look)
    assert (
        "WooCommerce: Reading orders: 5 of 12 orders" in shown[0]
        and "WooCommerce: not synced yet" in shown[1]
    )
    assert any(text.startswith("WooCommerce: synced") for text in texts(lookout))
