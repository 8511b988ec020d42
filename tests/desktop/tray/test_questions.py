"""Files in the watched folder that do not plainly continue the shop."""

import pytest

import tango_core
from tango_core.shops import registry
from tango_desktop.errands import Errand, take_errand
from tango_desktop.tray import actions
from tango_desktop.tray.glance import Lookout
from tango_desktop.tray.news import News
from tango_desktop.tray.watched.choice import start_watching
from tango_desktop.tray.watched.record import record_file
from tests.desktop.tray import steps
from tests.desktop.tray.steps import ORDERS
from tests.desktop.tray.test_watched_folder import ONE_MORE, Watcher, answer, orders, questions

PRICE_LIST = "sku,name,price\nMUG,Mug,4.10\nCAP,Cap,90\n"
ANOTHER_SHOP = ORDERS.replace("MUG,Mug", "PEN,Pen").replace("CAP,Cap", "INK,Ink")


@pytest.fixture
def folder(home):
    (home / "Downloads").mkdir()
    start_watching(home / "Downloads")
    return home / "Downloads"


@pytest.fixture
def shop():
    tango_core.import_files([steps.saved("first.csv", ORDERS)])
    return tango_core.open_shop()


@pytest.mark.parametrize("text", [PRICE_LIST, ANOTHER_SHOP])
def test_a_declined_file_changes_nothing_and_is_never_asked_about_again(shop, folder, text):
    before = shop.revision()
    (folder / "new.csv").write_text(text)
    assert Watcher().headings() + Watcher().headings() == ["Import new.csv into my-shop?"]
    assert News().needs_attention(Lookout().glance())

    answer("No")
    (folder / "new (1).csv").write_text(text)
    assert Watcher().settle() == questions() == []
    assert not News().needs_attention(Lookout().glance())
    assert shop.revision() == before


def test_of_several_files_only_the_shops_own_go_in(shop, folder):
    for name, text in {"a.csv": PRICE_LIST, "b.csv": ORDERS + ONE_MORE, "c.csv": ANOTHER_SHOP}.items():
        (folder / name).write_text(text)
    assert Watcher().headings() == ["Imported 1 of 3 files into my-shop"]
    assert (orders(), len(questions())) == (4, 2)

    answer("Yes", "a.csv")
    assert Watcher().headings() == ["Imported a.csv into my-shop"]
    assert [item.text for item in questions()] == ["Import c.csv into my-shop?"]


def test_a_new_shop_is_made_only_by_a_yes_and_what_continues_it_follows(folder):
    (folder / "march.csv").write_text(ORDERS)
    (folder / "more.csv").write_text(ORDERS.split("\n")[0] + "\n" + ONE_MORE)
    (folder / "prices.csv").write_text(PRICE_LIST)
    Watcher().settle()
    assert (registry.shop_names(), len(questions())) == (["demo"], 3)

    answer("Yes", "march")
    Watcher().settle()
    assert (orders(), [item.text for item in questions()]) == (4, ["Import prices.csv into my-shop?"])


def test_a_yes_does_not_pass_to_a_file_that_has_changed(shop, folder):
    before = shop.revision()
    (folder / "new.csv").write_text(PRICE_LIST)
    Watcher().settle()
    answer("Yes")
    (folder / "new.csv").write_text(ANOTHER_SHOP)
    assert Watcher().headings() + Watcher().headings() == ["Import new.csv into my-shop?"]
    assert shop.revision() == before

    (folder / "new.csv").unlink()
    assert Watcher().settle() == questions() == []


def test_split_tables_are_one_question(folder):
    (folder / "orders.csv").write_text("order_id,date\n1,2026-03-01\n")
    (folder / "order_items.csv").write_text("order_id,sku,quantity,unit_price\n1,MUG,2,10\n")
    (folder / "prices.csv").write_text(PRICE_LIST)
    Watcher().settle()
    assert len(questions()) == 2
    answer("Yes", "order_items.csv")
    Watcher().settle()
    answer("Euros", "order_items.csv")
    Watcher().settle()
    assert (orders(), [item.text for item in questions()]) == (1, ["Import prices.csv into my-shop?"])


def test_a_file_is_asked_how_to_be_read_then_whether_and_restarts_lose_nothing(folder):
    (folder / "new.csv").write_text(steps.UNCLEAR)
    [news] = Watcher().settle()
    assert news.heading == "new.csv: What does the status '7' mean?" and "Mug" not in news.text
    assert any("Mug for (email)" in item.text for item in questions()[0].items)
    assert "example.com" not in record_file().read_text()
    for choice in ("A sale:", "No sale: cancelled", "Day first", "Yes", "Euros"):
        assert registry.shop_names() == ["demo"] and News().needs_attention(Lookout().glance())
        answer(choice)
        told = Watcher().headings()
    assert (told, questions()) == (["Imported new.csv into my-shop"], [])
    assert steps.sales_totals() == (10, "EUR", "2026-02-03")


def test_an_answer_on_dates_is_no_yes_to_another_shops_file(shop, folder):
    before = shop.revision()
    (folder / "new.csv").write_text(ANOTHER_SHOP.replace("2026-03-01", "01/03/2026"))
    Watcher().settle()
    answer("Day first")
    assert (Watcher().headings(), shop.revision()) == (["Import new.csv into my-shop?"], before)


def test_a_file_that_continues_the_shop_goes_in_once_it_can_be_read(shop, folder):
    (folder / "new.csv").write_text(ORDERS + ONE_MORE.replace("2026-03-11", "11/03/2026"))
    Watcher().settle()
    answer("Day first")
    assert (Watcher().headings(), orders()) == (["Imported new.csv into my-shop"], 4)


def test_columns_are_asked_in_the_dashboard_and_their_rows_are_not_kept(folder, monkeypatch):
    monkeypatch.setattr(actions, "open_in_terminal", lambda _: None)
    (folder / "new.csv").write_text(steps.GERMAN)
    assert Watcher().headings() == ["new.csv: Which column is which?"]
    assert "Tasse" not in record_file().read_text()
    answer("Answer in the dashboard")
    assert take_errand() == Errand((folder / "new.csv",), "my-shop")
    assert Watcher().settle() == questions() == []
