import shutil
from unittest.mock import Mock

import pytest

import tango_core
from tango_core.shops import locations, registry
from tango_desktop import activity
from tango_desktop.tray.glance import Lookout
from tango_desktop.tray.menu import build_menu
from tests.desktop.tray import steps


def menu(lookout=None):
    return build_menu((lookout or Lookout()).glance(), Mock())


def texts(lookout=None):
    return [item.text for item in menu(lookout)]


def item(text):
    return next(item for item in menu() if item.text.startswith(text))


@pytest.fixture
def shop():
    tango_core.import_files([steps.saved("orders.csv", steps.ORDERS)])


def test_it_shows_the_last_seven_days_of_orders_with_their_date(shop):
    assert texts()[:4] == [
        "Shop: my-shop",
        "Net sales 1,211.50 EUR, 2 orders, 7 days to 10 Mar 2026",
        "Stock levels are not known",
        "Stuck orders are not known",
    ]


def test_it_counts_the_demos_stuck_orders():
    assert texts()[3] == "5 stuck orders..."


def test_every_low_product_is_counted_however_many_there_are():
    tango_core.import_files([steps.stock_file(Plenty=6, **{f"Item{n}": n % 6 for n in range(1200)})])
    assert texts()[1:3] == ["No orders yet", "1,200 products low on stock..."]


def test_a_shop_with_only_cancelled_orders_has_no_sales():
    rows = "order_id,date,sku,quantity,unit_price,status\n1,2026-03-01,MUG,1,5.00,cancelled\n"
    tango_core.import_files([steps.saved("orders.csv", rows)])
    assert texts()[1] == "No orders yet"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: locations.shop_file("my-shop").write_text("not a database" * 500),
        lambda: shutil.rmtree(locations.shop_file("my-shop").parent),
        lambda: (locations.data_dir() / "settings.json").write_text("{"),
    ],
    ids=["damaged shop", "missing shop", "damaged settings"],
)
def test_a_shop_that_cannot_be_read_shows_no_figures_and_can_be_switched_from(shop, spoil):
    lookout = Lookout()
    lookout.glance()
    spoil()
    assert texts(lookout)[:2] == ["The shop cannot be read...", ""]

    item("Switch shop").items[0].action()
    assert texts(lookout)[0] == "Shop: demo (sandbox)"


def test_the_active_shop_is_ticked(shop):
    assert [(row.text, row.ticked) for row in item("Switch shop").items] == [
        ("demo", False),
        ("my-shop", True),
    ]


def test_clients_that_are_installed_come_first(shop, home):
    (home / ".gemini").mkdir()
    first, second, *_ = item("Connect to another client").items
    assert (first.text, second.text) == ("Gemini CLI", "Cursor (not found)")


def test_a_client_cannot_break_the_menu_with_its_name(shop):
    activity.record("two\nlines " + "x" * 500, "find_orders", "my-shop", 0.1, "ok")
    text = item("Last used by two lines").text
    assert len(text) < 60


def test_nothing_is_read_or_redrawn_until_something_changes(shop, monkeypatch):
    lookout = Lookout()
    first = menu(lookout)
    monkeypatch.setattr(tango_core, "open_shop", opened := Mock(wraps=tango_core.open_shop))
    assert menu(lookout) == menu(lookout) == first
    assert opened.call_count == 0

    tango_core.import_files([steps.stock_file(Mug=1)])
    assert texts(lookout)[2] == "1 product low on stock..."
    registry.use_shop("demo")
    assert texts(lookout)[0] == "Shop: demo (sandbox)"
    assert opened.call_count == 2
