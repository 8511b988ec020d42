import pytest

import tango_core
from tango_core.shops import locations
from tango_desktop import clients
from tango_desktop.tray.glance import Lookout
from tango_desktop.tray.message import Message
from tango_desktop.tray.news import News
from tests.calls import ask
from tests.desktop.tray import steps
from tests.records import order, shop_with


def count_stock(**stock):
    tango_core.import_files([steps.stock_file(**stock)])


def news():
    """From a tray that has just started, so only what is on disk is remembered."""
    return News().since_last_time(Lookout().glance())


def test_a_product_is_announced_once_each_time_it_runs_low():
    count_stock(Mug=50, Cap=1)
    assert news() == []
    for stock, announced in [(5, True), (5, False), (0, False), (30, False), (2, True)]:
        count_stock(Mug=stock, Cap=1)
        assert news() == [Message("1 product ran low in my-shop", "Mug")] * announced


def test_a_product_that_is_low_when_first_counted_did_not_run_low():
    tango_core.import_files([steps.saved("orders.csv", steps.ORDERS)])
    assert news() == []
    count_stock(Mug=50, Cap=1)
    assert news() == []
    count_stock(Mug=2, Cap=1, Hat=0)
    assert news() == [Message("1 product ran low in my-shop", "Mug")]


def test_the_first_orders_with_statuses_did_not_get_stuck():
    tango_core.import_files([steps.stock_file(Mug=50)], shop="mine", currency="USD")
    assert news() == []
    shop_with(order(1, "2026-03-01", status="pending"), order(2, "2026-03-09"))
    assert Lookout().glance().shop.stuck and news() == []


def test_the_icon_is_marked_until_the_low_products_have_been_seen():
    count_stock(Mug=50, Cap=1)
    assert News().needs_attention(Lookout().glance())
    News().mark_looked_at(Lookout().glance().shop)
    assert not News().needs_attention(Lookout().glance())
    count_stock(Mug=3, Cap=1)
    assert News().needs_attention(Lookout().glance())


def test_an_erased_entry_is_announced_once_and_disconnecting_is_not():
    count_stock(Mug=50)
    lookout = Lookout()
    assert clients.connect("claude-desktop").ok
    assert lookout.glance().claude.connected

    steps.claude_config().write_text("{}")
    assert News().needs_attention(lookout.glance())
    assert [message.heading for message in news()] == ["Claude Desktop is no longer connected"]
    assert news() == []

    clients.disconnect("claude-desktop")
    assert news() == []
    assert not News().needs_attention(lookout.glance())


@pytest.mark.parametrize("content", [b"", b"{", b"\xff", b'{"low": 3}'])
def test_a_damaged_memory_is_started_afresh(content):
    (locations.private_dir() / "tray.json").write_bytes(content)
    shop_with(order(1, "2026-03-01", status="pending"), order(2, "2026-03-02"))
    assert news() == []
    shop_with(order(3, "2026-03-09"))
    assert news() == [Message("1 order got stuck in mine", "1")]


def test_a_stuck_order_is_announced_once_and_marks_the_icon_until_it_is_escalated():
    shop_with(order(1, "2026-03-01", status="pending"), order(2, "2026-03-02"))
    assert news() == []
    shop_with(order(3, "2026-03-09"))
    assert (news(), news()) == ([Message("1 order got stuck in mine", "1")], [])
    assert News().needs_attention(Lookout().glance())
    ask("create_escalation", order_id="1")
    assert not News().needs_attention(Lookout().glance())
